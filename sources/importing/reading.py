"""What has been learnt from a file so far: its records, and what is wrong or in doubt."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Any

from sources.cells import Cell
from sources.models import Sheet
from sources.models.records import pack, unpack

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


@dataclass(slots=True, eq=False)
class Draft:
    """A record as its file gives it."""

    source: str
    kind: str
    record_id: str
    as_of: date
    sheet: Sheet
    row: str
    packed: bytes  # JSON, which takes a fifth of the memory that the cells would.
    client: str = ""
    account: str = ""
    instrument: str = ""
    valuation: "Draft | None" = None
    mismatch: str = ""
    pk: int | None = None

    @property
    def cells(self) -> dict[str, Cell]:
        return unpack(json.loads(self.packed), self.sheet)

    @property
    def key(self) -> tuple[str, str, date]:
        return self.source, self.record_id, self.as_of

    @property
    def place(self) -> str:
        return place_of(self.sheet.name, self.row)

    def add(self, cells: Iterable[Cell]) -> None:
        self.packed = to_json(json.loads(self.packed) + pack(cells))


ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def to_json(packed: list[list[Any]]) -> bytes:
    return ENCODER.encode(packed).encode()


def place_of(sheet: str, row: str) -> str:
    if not row.isdigit():
        return row or "The file"
    return f"Sheet “{sheet}”, row {row}" if sheet else f"Row {row}"


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 80 else text[:79] + '…'}”"


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


@lru_cache(maxsize=8192)
def id_part(text: str) -> str:
    """Text as part of a record id. A hash keeps apart texts that would otherwise read the same."""
    text = " ".join(text.upper().split())
    if re.fullmatch(r"[A-Z0-9._-]{1,40}", text):
        return text
    stem = "-".join(re.findall(r"[A-Z0-9]+", text))[:30].rstrip("-")
    return f"{stem}-{hashlib.sha256(text.encode()).hexdigest()[:8].upper()}".lstrip("-")


class Reading:
    def __init__(self, file_name: str, options: Options) -> None:
        self.file_name, self.options = file_name, options
        self.drafts: list[Draft] = []
        self.problems: list[str] = []
        self.questions: dict[str, Question] = {}
        self.assumptions: dict[str, None] = {}
        self.tables: list[dict[str, Any]] = []  # How each was read, for the preview.
        self.client_name = ""  # Whose file its titles say that it is.
        self.roles: Counter[str] = Counter()
        self.other_rows: list[tuple[str, str, str]] = []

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
