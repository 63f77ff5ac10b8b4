"""What the importer was told about a file, and what it has to say or ask in return."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sources.importing.limits import Unreadable, check_cell
from sources.importing.values import CURRENCIES

MOST_PROBLEMS = 50
MOST_ROWS_LISTED = 200


@dataclass(frozen=True)
class Options:
    source: str = ""
    layout: str = ""
    client: str = ""
    account: str = ""
    as_of: date | None = None
    currency: str = ""
    accept_mismatch: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"as_of": self.as_of and self.as_of.isoformat()}

    def check(self) -> None:
        for text in (*vars(self).values(), *self.answers, *self.answers.values()):
            if isinstance(text, str):
                check_cell(text, "An option")
        if self.currency and self.currency not in CURRENCIES:
            raise Unreadable(f"{quoted(self.currency)} is not a currency code such as GBP.")

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Options":
        as_of = date.fromisoformat(stored["as_of"]) if stored.get("as_of") else None
        return cls(**{**stored, "as_of": as_of})


@dataclass
class Question:
    key: str  # With no choices, this names the option that answers it.
    text: str
    choices: dict[str, str]
    answer: str = ""

    def __str__(self) -> str:
        if not self.choices:
            reason = " REASON" if self.key == "accept_mismatch" else ""
            return f"{self.text} Give --{self.key.replace('_', '-')}{reason}."
        choices = "; ".join(
            key if key == label else f"{key} ({label})" for key, label in self.choices.items()
        )
        return f"{self.text} Give --answer '{self.key}=…' with one of: {choices}."


def place_of(sheet: str, row: str) -> str:
    if not row.isdigit():
        return row or "The file"
    return f"Sheet “{sheet}”, row {row}" if sheet else f"Row {row}"


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 80 else text[:79] + '…'}”"


def listed(names: Iterable[str], most: int = 8, between: str = ", ") -> str:
    names = list(names)
    return between.join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


@dataclass
class Dialogue:
    """Each stage takes a copy of the last one's, adds to it, and returns it with its result."""

    options: Options
    problems: list[str] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    assumptions: dict[str, None] = field(default_factory=dict)
    roles: Counter[str] = field(default_factory=Counter)  # How many rows were read as each thing.
    other_rows: list[tuple[str, str, str]] = field(default_factory=list)

    def continued(self) -> "Dialogue":
        return deepcopy(self)

    @contextmanager
    def until_unreadable(self) -> Iterator[None]:
        """Leave the block when the file proves unreadable, with the cause as a problem."""
        try:
            yield
        except Unreadable as error:
            self.problem(str(error))

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions.values() if not question.answer]

    @property
    def stuck(self) -> bool:
        return bool(self.problems or self.open_questions)

    def problem(self, text: str) -> None:
        if len(self.problems) < MOST_PROBLEMS and text not in self.problems:
            self.problems.append(text)
        elif len(self.problems) == MOST_PROBLEMS:
            self.problems.append("There may be more. These are the first that were found.")

    def ask(self, key: str, text: str, choices: Mapping[str, str], saved: str = "") -> str:
        """The answer, if it has been given now or was `saved` in a layout."""
        answer = self.options.answers.get(key, saved)
        answer = answer if answer in choices else ""
        if answer or len(self.open_questions) < MOST_PROBLEMS:
            self.questions.setdefault(key, Question(key, text, dict(choices), answer))
        return answer

    def need(self, option: str, text: str) -> None:
        self.questions.setdefault(option, Question(option, text, {}))

    def assume(self, text: str) -> None:
        if len(self.assumptions) < MOST_PROBLEMS:
            self.assumptions[text] = None

    def account_for(self, role: str, place: str, cells: Iterable[str]) -> None:
        """Note a row that is no record of its own."""
        self.roles[role] += 1
        if len(self.other_rows) < MOST_ROWS_LISTED:
            self.other_rows.append((place, role, " · ".join(filter(None, cells))[:200]))
