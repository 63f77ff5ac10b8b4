"""Findings about the advice itself. They know fields by the keys that our blueprints give them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import wraps

from documents.contents import Contents, Entry
from documents.contents.rows import SubjectRow
from documents.findings import Check, Doubt
from documents.findings.thresholds import threshold


def checks_advice(contents: Contents) -> bool:
    """The firm's switch for other blueprints never reaches a version that is already submitted."""
    if contents.blueprint.advice or not threshold(contents, "CITEBOUND_ADVICE_FINDINGS_EVERYWHERE"):
        return contents.blueprint.advice
    return not contents.document.printed or contents.background.advice_was_checked()


def about_advice(check: Check) -> Check:
    @wraps(check)
    def checked(contents: Contents) -> Iterable[Doubt]:
        return check(contents) if checks_advice(contents) else ()

    return checked


def given(contents: Contents, key: str, subject: SubjectRow | None) -> list[Entry]:
    """The printed fields that a key means from here, less those that have no value."""
    return [e for e in contents.resolve(key, subject) if e.shown and e.value and not e.withheld]


def number(entry: Entry) -> Decimal:
    return entry.operand.figure if entry.operand else Decimal(0)


@dataclass(frozen=True)
class Recommendation:
    contents: Contents
    subject: SubjectRow

    def __str__(self) -> str:
        return f"{self.subject.label} ({self.subject.reference})"

    def all(self, *keys: str) -> list[Entry]:
        return [each for key in keys for each in given(self.contents, key, self.subject)]

    def one(self, *keys: str) -> Entry | None:
        return next(iter(self.all(*keys)), None)

    def blank(self, *keys: str) -> list[Entry]:
        entries = (each for key in keys for each in self.contents.resolve(key, self.subject))
        return [each for each in entries if each.shown and not each.is_known]

    def plans(self, *keys: str) -> list[SubjectRow]:
        return [each for key in keys for each in self.contents.selected_in(key, self.subject)]

    def name_of(self, plan: SubjectRow | None) -> str:
        library = self.contents.library
        account = library.account_of(plan)
        return library.circle.name_of(account) if account else "a plan"

    @property
    def action(self) -> str:
        return next((each.value or "" for each in self.all("action")), "")

    def persons(self, people: set[int]) -> set[int | None]:
        """These people, with a household taken as those of its members whom the letter covers."""
        if self.contents.document.client_id not in people:
            return set(people)
        covered = {each.client_id for each in self.contents.subjects_of("person")}
        return covered or set(people)

    @property
    def owners(self) -> set[int | None]:
        return self.persons(self.contents.people_of(self.subject))


def recommendations(contents: Contents) -> Iterator[Recommendation]:
    return (Recommendation(contents, each) for each in contents.subjects_of("recommendation"))
