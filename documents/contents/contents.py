from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from documents.blueprints.schema import Blueprint, FieldSpec, Section
from documents.contents.derived import DerivedEntry
from documents.contents.entries import Entry
from documents.contents.memory import remembered
from documents.contents.negotiated import NegotiatedEntry, SelectionEntry
from documents.contents.outline import Outline
from documents.contents.rows import (
    AttestationRow,
    Background,
    DocumentRow,
    Fault,
    FieldRow,
    SubjectRow,
)
from documents.contents.sourced import SourcedEntry
from documents.contents.tables import LinesEntry, TableEntry
from sources.kinds import KINDS, Kind
from sources.models import Clipping, Paper, Record, Setting

ENTRY_CLASSES: dict[str, type[Entry]] = {
    "sourced": SourcedEntry,
    "table": TableEntry,
    "negotiated": NegotiatedEntry,
    "selection": SelectionEntry,
    "derived": DerivedEntry,
}


def entry_class(spec: FieldSpec) -> type[Entry]:
    has_lines = spec.kind == "table" and not spec.follows_valuation
    return LinesEntry if has_lines else ENTRY_CLASSES[spec.kind]


@dataclass
class Block:
    """A section, or one repetition of it."""

    section: Section
    subject: SubjectRow | None
    entries: list[Entry]

    @property
    def first_key(self) -> str:
        return self.entries[0].key if self.entries else ""

    @property
    def name(self) -> str:
        """The block's title on the adviser's page."""
        name = self.section.name or self.section.title
        if self.subject is None:
            return name
        if self.subject.kind != "recommendation":
            return f"{name}: {self.subject.label}"
        step = "" if name == "Recommendation" else f": {name[:1].lower()}{name[1:]}"
        return f"{self.subject.label} ({self.subject.reference}){step}"


class Contents(Outline[Entry]):
    """A blueprint's fields, laid out for a document's subjects and joined to what they cite."""

    def __init__(
        self,
        document: DocumentRow,
        blueprint: Blueprint,
        subjects: Sequence[SubjectRow],
        row_for: Callable[[str], FieldRow],
        background: Background,
    ) -> None:
        super().__init__(document, blueprint, subjects, background)
        # Read once, so that submitting freezes by the same thresholds that it checked by.
        self.in_force = Setting.objects.in_force()
        self.blocks: list[Block] = []
        for section, subject in self.layout():
            entries = []
            for spec in section.fields:
                key = f"{spec.key}@{subject.reference}" if subject else spec.key
                entries.append(entry_class(spec)(self, section, spec, subject, row_for(key)))
            self.blocks.append(Block(section, subject, entries))
        self.entries = {entry.key: entry for block in self.blocks for entry in block.entries}

    def layout(self) -> list[tuple[Section, SubjectRow | None]]:
        """Neighbouring sections that repeat alike stay together for each subject."""
        runs: list[list[Section]] = []
        for section in self.blueprint.sections:
            if runs and runs[-1][0].repeat == section.repeat:
                runs[-1].append(section)
            else:
                runs.append([section])
        return [
            (section, subject)
            for run in runs
            for subject in (self.subjects_of(run[0].repeat) if run[0].repeat else [None])  # type: ignore[list-item]
            for section in run
        ]

    @remembered
    def shown(self) -> list[Entry]:
        """The entries that will be printed."""
        return [entry for entry in self.entries.values() if entry.shown]

    @remembered
    def for_client(self) -> list[Entry]:
        """Those that are not for the file alone. The assistant is told of no others."""
        return [entry for entry in self.shown if not entry.section.file_only]

    @remembered
    def fillable(self) -> list[Entry]:
        return [
            entry for entry in self.entries.values() if entry.fillable and not entry.was_cleared
        ]

    @remembered
    def blank(self) -> list[Entry]:
        return [entry for entry in self.shown if not entry.filled]

    @remembered
    def required_blank(self) -> list[Entry]:
        gone = self.gone  # Nothing can be filled for those, and a finding says to drop them.
        return [entry for entry in self.blank if entry.required and entry.subject not in gone]

    @remembered
    def broken(self) -> list[Entry]:
        return [entry for entry in self.shown if entry.broken]

    @remembered
    def faults(self) -> list[Fault]:
        """All that is printed and no longer holds: citations, then the names in headings."""
        faults = [Fault(e.key, e.title, e.stored.record_id, e.broken) for e in self.broken]
        for entry in self.entries.values() if self.document.printed else ():
            if (choice := entry.overlooked) and choice.cell:
                now_says = f"It was blank, and {choice.record} now says {choice.cell.display}."
                faults.append(Fault(entry.key, entry.title, choice.record.pk, now_says))
        frozen = self.background.frozen_names() if self.document.printed else {}
        now = self.names() if frozen else {}
        withheld = {e.subject.reference for e in self.broken if e.withheld and e.subject}
        for key, was in frozen.items():
            kind, _, reference = key.partition("@")
            if now.get(key) != was and reference not in withheld:
                title = f"The name of {reference}" if reference else "The date of the last review"
                change = f"is now “{now[key]}”" if key in now else "is no longer this client’s"
                printed = f"It was printed as “{was}”, and" if key in now else f"That {kind}"
                faults.append(Fault(key, title, None, f"{printed} {change}."))
        omitted = [key for key in now if key not in frozen and "@" in key]
        for key in (*omitted, *self.wrongly_omitted()):
            kind, _, reference = key.partition("@")
            faults.append(
                Fault(key, reference, None, f"This {kind} is the client’s, and was left out.")
            )
        return faults

    def wrongly_omitted(self) -> Iterator[str]:
        """The accounts that were thought to be another client's when a version was issued."""
        moment = self.background.moment
        for each in self.missing_subjects if moment else []:
            arrival = each.account and self.library.circle.arrival(each.account)
            if moment and arrival and not arrival.since and arrival.at > moment:
                yield f"{each.kind}@{each.reference}"

    @remembered
    def out_of_date(self) -> list[Entry]:
        """What taking the new values would change."""
        return [
            entry
            for entry in self.shown
            if (entry.broken and not entry.awaits_its_writer)
            or entry.newer_wording
            or entry.newly_classified
            or entry.has_changed
            or entry.replacement
        ]

    @remembered
    def cited_records(self) -> list[Record]:
        """Every record that is printed from, a table's positions and their instruments too."""
        return list(
            {record.pk: record for entry in self.shown for record in entry.cited_records}.values()
        )

    @remembered
    def clippings(self) -> list[Clipping]:
        """Every spot behind the records that are printed from, since findings read the rest too."""
        return [each for r in self.cited_records for each in self.library.clippings(r) if each]

    @property
    def papers(self) -> list[Paper]:
        return list(dict.fromkeys(each.paper for each in self.clippings))

    @remembered
    def attestations(self) -> list[AttestationRow]:
        return self.background.attestations()

    def attestation_of(self, statement: Record) -> AttestationRow | None:
        covering = (each for each in self.attestations if statement.pk in each.values.values())
        return max(covering, key=lambda each: each.edition, default=None)

    def is_signers(self, statement: Record) -> bool:
        """Whether the adviser who signs wrote this statement, or has attested it since."""
        attestation = self.attestation_of(statement)
        return self.document.adviser_id in (statement.author_id, attestation and attestation.by_id)

    def lacking(self) -> dict[str, list[str]]:
        """The required blanks, by who can supply them."""
        found = defaultdict(list)
        for kind in self.kinds_lacking:
            found[KINDS[Kind.CLIENT].supplier].append(f"At least one {kind}")
        for entry in self.required_blank:
            found[entry.supplier].append(entry.title)
        return dict(found)
