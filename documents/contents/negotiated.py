"""The two kinds of field that cite nothing: a choice of option, and a choice of accounts."""

import re
from decimal import Decimal

from documents.blueprints.schema import Negotiated, Selection
from documents.contents.entries import Entry
from documents.contents.memory import remembered
from documents.contents.rows import Choice, SubjectRow
from documents.contents.values import Operand
from sources.models import Record

PENSION = r"\b(pensions?|sipp|ssas|gpp|ppp?|stakeholder|drawdown|retirement|section 32)\b"


class NegotiatedEntry(Entry):
    """A choice from the blueprint's closed list."""

    spec: Negotiated

    def misfit(self, choice: Choice) -> str:
        return "It takes one of its options."

    @property
    def operand(self) -> Operand | None:
        number = self.spec.numbers.get(self.stored.value)
        return None if number is None else Operand(Decimal(number), "number", "")


class SelectionEntry(Entry):
    """Some of the document's accounts. Its value is their references, one to a line."""

    spec: Selection

    def misfit(self, choice: Choice) -> str:
        return "It takes some of this document’s accounts."

    def pick(self, valuation: Record | None = None) -> Choice | str:
        return "No plan has been chosen."

    @property
    def references(self) -> list[str]:
        return self.stored.value.split("\n") if self.stored.value else []

    @remembered
    def selected(self) -> list[SubjectRow]:
        covered = self.contents.subjects_of("account") if self.offered else []
        return [each for each in covered if each.reference in self.references]

    @property
    def selectable(self) -> list[SubjectRow]:
        """The plans of whoever the recommendation is for, and any that it holds already."""
        contents, subject = self.contents, self.subject
        theirs = {contents.document.client_id, *(contents.people_of(subject) if subject else ())}
        return [
            each
            for each in contents.subjects_of("account")
            if contents.people_of(each) & theirs or each in self.selected
        ]

    def lapsed(self) -> str:
        covered = {each.reference for each in self.contents.subjects_of("account")}
        is_whole = covered.issuperset(self.references)
        return "" if is_whole else "It holds a plan that this document no longer covers."

    def answers_to(self, option: str) -> bool:
        """Whether one of the plans is of this kind, such as "ISA"."""
        wrappers = map(self.contents.library.wrapper_of, self.selected)
        return any(is_of_kind(each, option) for each in wrappers)


def is_of_kind(wrapper: str, kind: str) -> bool:
    pattern = PENSION if kind.casefold() == "pension" else rf"\b{re.escape(kind)}\b"
    return bool(re.search(pattern, wrapper, re.IGNORECASE))
