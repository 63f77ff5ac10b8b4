"""One field of one document: its value, where it came from, and whether that still holds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from documents.actors import Actor
from documents.blueprints.schema import (
    ABSENCES,
    Derived,
    FieldSpec,
    Negotiated,
    Section,
    Sourced,
    Table,
)
from documents.contents import choosing, clauses, derived, slots, staleness, tables
from documents.contents.memory import Memory, remembered
from documents.models.fields import Field, Subject
from sources.cells import BLANK, display
from sources.kinds import Kind
from sources.models import Record
from sources.vocabulary import ValueType, type_of

if TYPE_CHECKING:
    from documents.contents import Contents

WITHHELD = "withheld"
PROSE = ("wording", "statement")
BY_IMPORT = "An admin’s import, or a form"
ON_THE_CLIENTS_PAGE = "You, on the client’s page"
SUPPLIERS = {
    Kind.CLIENT: ON_THE_CLIENTS_PAGE,
    Kind.RESPONSE: "You, from the client’s fact-find",
    Kind.WORDING: "Compliance, in the wording library",
}


def stored_display(contents: "Contents", field: Field, spec: FieldSpec | None) -> str:
    """A field's stored value, or a past one, as people read it."""
    if field.record and not contents.library.owns(field.record):
        return WITHHELD
    if field.rows is not None:
        return tables.summary(field.rows)
    if isinstance(spec, Negotiated) and field.value in spec.options:
        return spec.options[field.value]
    return display(field.value or None, type_of(field.meaning), field.unit)


@dataclass(eq=False)
class Entry:
    contents: "Contents"
    section: Section
    spec: FieldSpec
    subject: Subject | None
    stored: Field  # Unsaved until the field is first filled.

    @property
    def memory(self) -> Memory:
        return self.contents.memory

    @property
    def key(self) -> str:
        return self.stored.key

    @property
    def title(self) -> str:
        if self.subject is None:
            return self.spec.label
        whose = self.subject.label if self.subject.kind == "person" else self.subject.reference
        return f"{self.spec.label} ({whose})"

    @property
    def required(self) -> bool:
        return self.spec.required

    @remembered
    def shown(self) -> bool:
        contents, spec = self.contents, self.spec
        # What was frozen stays printed, whatever has since become of its record.
        if printed := contents.document.printed:
            return self.key in printed
        if not (contents.shows(self.section, self.subject) and contents.shows(spec, self.subject)):
            return False
        if isinstance(spec, Derived):
            return all(
                any(entry.shown for entry in contents.resolve(key, self.subject))
                for key in spec.inputs
            )
        if isinstance(spec, Sourced) and spec.then:
            return slots.cited_last_time(self) is not None
        if isinstance(spec, Sourced) and spec.paired_with:
            return slots.paired_id(self) not in ("", *self.clauses_beside)
        return True

    @property
    def clauses_beside(self) -> list[str]:
        """The ids of the wording that was chosen in this same section, which is printed once."""
        return [
            other.record.record_id
            for other in self.contents.entries.values()
            if other.section is self.section
            and other.subject is self.subject
            and other.stored.meaning == "wording"
            and isinstance(other.spec, Sourced)
            and other.spec.is_chosen
            and other.record
            and other.shown
        ]

    # The value

    @remembered
    def result(self) -> "derived.Result | None":
        return derived.compute(self, self.spec) if isinstance(self.spec, Derived) else None

    @remembered
    def inputs(self) -> list["Entry"]:
        keys = self.spec.inputs if isinstance(self.spec, Derived) else []
        return [
            each for key in keys for each in self.contents.resolve(key, self.subject) if each.shown
        ]

    @remembered
    def filled(self) -> bool:
        return not self.result.why_blank if self.result else not self.stored.is_blank

    @property
    def value(self) -> str | None:
        """A plain decimal, an ISO date, an option or text. An attested absence has none."""
        if self.result:
            return self.result.value
        return None if self.absence else self.stored.value or None

    @property
    def type(self) -> ValueType:
        return self.result.type if self.result else type_of(self.stored.meaning)

    @property
    def is_figure(self) -> bool:
        return self.type in ("money", "percent") or self.stored.rows is not None

    @property
    def unit(self) -> str:
        return self.result.unit if self.result else self.stored.unit

    @property
    def absence(self) -> str:
        attested = self.stored.meaning == "absence"
        return next(
            (key for key, words in ABSENCES.items() if attested and words == self.stored.value), ""
        )

    @property
    def is_prose(self) -> bool:
        """Wording and statements, whose text may refer to other fields."""
        return self.stored.meaning in PROSE

    @remembered
    def withheld(self) -> bool:
        """Whether it rests on a record that has turned out to be another client's."""
        foreign = self.record is not None and not self.contents.library.owns(self.record)
        return foreign or any(each.withheld for each in self.inputs)

    @remembered
    def display(self) -> str:
        if self.withheld:
            return WITHHELD
        if not self.filled:
            return BLANK
        if self.result:
            return self.result.display
        if self.is_prose:
            return clauses.expand(self, self.stored.value)
        return self.as_cited

    @property
    def as_cited(self) -> str:
        return stored_display(self.contents, self.stored, self.spec)

    @remembered
    def grid(self) -> "tables.Grid | None":
        if self.withheld:
            return None
        if isinstance(self.spec, Table) and self.stored.rows is not None:
            return tables.grid(self.spec, self.stored.rows)
        return self.result.grid if self.result else None

    # Where it came from

    @remembered
    def record(self) -> Record | None:
        return self.stored.record

    @remembered
    def cited_records(self) -> list[Record]:
        if self.record is None:
            return []
        return [self.record, *(tables.cited_records(self, self.record) if self.stored.rows else [])]

    @remembered
    def valuation_id(self) -> int | None:
        """The valuation that it is read from, unless it looks back to last time's."""
        if self.record is None or not (
            isinstance(self.spec, Sourced | Table) and self.spec.follows_valuation
        ):
            return None
        return self.record.pk if self.record.kind == Kind.VALUATION else self.record.valuation_id

    @property
    def citation(self) -> str:
        if self.record is None:
            return ""
        if self.withheld:
            return WITHHELD
        return " · ".join(
            [self.record.source.label, self.record.record_id, self.stored.cell or "every position"]
        )

    @property
    def unusual(self) -> bool:
        """Whether it cites a cell that its slot accepts, but not the usual one."""
        spec, record = self.spec, self.record
        usual_kind = isinstance(spec, Sourced) and record and record.kind == spec.record[0]
        return bool(
            usual_kind
            and isinstance(spec, Sourced)
            and not self.absence
            and self.stored.meaning != spec.meanings[0]
        )

    @remembered
    def broken(self) -> str:
        """Why the stored value no longer holds, or nothing while it does."""
        return staleness.why_broken(self)

    @remembered
    def newer(self) -> "slots.Choice | None":
        """The newest record that fits and has succeeded the cited one."""
        return choosing.newer(self)

    @property
    def newer_wording(self) -> "slots.Choice | None":
        return self.newer if self.stored.meaning == "wording" else None

    @property
    def unclassified(self) -> bool:
        rows = self.stored.rows or []
        return any(not row["cash"] and "asset_class" not in row["cells"] for row in rows)

    @property
    def newly_classified(self) -> bool:
        choice = choosing.same_again(self) if self.unclassified else None
        return bool(choice and slots.read(self, choice).rows != self.stored.rows)

    @property
    def source_in_words(self) -> str:
        if self.record is None or self.withheld:
            return (
                "Worked out"
                if self.result
                else "Chosen from a list"
                if self.record is None
                else WITHHELD
            )
        whose = (
            self.record.author if self.record.kind == Kind.STATEMENT else self.record.source.label
        )
        return f"{whose}, {self.record.as_of.day} {self.record.as_of:%b %Y}"

    # What can be done about it

    def preview(self, choice: "slots.Choice") -> str:
        """What the field would show if it cited this."""
        if choice.cell is None:
            total = choice.record.cell_meaning("total_value")
            return total.display if total else choice.record.record_id
        is_prose = choice.cell.meaning in PROSE
        return clauses.expand(self, choice.cell.display) if is_prose else choice.cell.display

    @remembered
    def best(self) -> "slots.Choice | str":
        """What filling from the sources would cite, or why it would leave this blank."""
        return choosing.best(self)

    @property
    def fillable(self) -> bool:
        return self.shown and not self.filled and isinstance(self.best, slots.Choice)

    @remembered
    def why_blank(self) -> str:
        if self.filled:
            return ""
        if self.result:
            return self.result.why_blank
        if isinstance(self.best, str):
            return self.best
        return "A record fits, and filling from the sources will cite it."

    @property
    def was_cleared(self) -> bool:
        return self.stored.is_blank and self.stored.chosen_by in (
            Field.Chooser.PERSON,
            Field.Chooser.ASSISTANT,
        )

    @property
    def takes_statement(self) -> bool:
        return (
            isinstance(self.spec, Sourced)
            and self.spec.record[0] == Kind.STATEMENT
            and not self.section.regulated
        )

    @property
    def absences(self) -> dict[str, str]:
        return (
            {key: ABSENCES[key] for key in self.spec.absent}
            if isinstance(self.spec, Sourced)
            else {}
        )

    @property
    def supplier(self) -> str:
        spec = self.spec
        if isinstance(spec, Sourced) and not spec.is_chosen:
            return SUPPLIERS.get(spec.record[0], BY_IMPORT)
        return BY_IMPORT if isinstance(spec, Table) else "You"

    @property
    def person_may_clear(self) -> bool:
        return not (self.section.regulated and self.required)

    def may_be_cleared_by(self, by: Actor) -> bool:
        return not self.section.regulated if by.assistant else self.person_may_clear
