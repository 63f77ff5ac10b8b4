from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.utils.functional import cached_property

from documents.blueprints.schema import Conditional, Section
from documents.contents.entries import ON_THE_CLIENTS_PAGE, Entry
from documents.contents.library import Library
from documents.contents.memory import Memory, forget, remembered
from documents.models.fields import Field, Subject
from sources.models import Record

if TYPE_CHECKING:
    from documents.models import Document


def by_key(fields: QuerySet[Field]) -> dict[str, Field]:
    """Many fields cite one record, which is then read and unpacked once."""
    found = {field.key: field for field in fields}
    cited = Record.objects.readable().filter(pk__in=fields.order_by().values("record"))
    records = {record.pk: record for record in cited}
    for field in found.values():
        if field.record_id in records:
            field.record = records[field.record_id]
    return found


@dataclass
class Block:
    """A section, or one repetition of it."""

    section: Section
    subject: Subject | None
    entries: list[Entry]

    @property
    def name(self) -> str:
        """Its title on the adviser's page."""
        name = self.section.name or self.section.title
        if self.subject is None:
            return name
        return (
            f"{name}: {self.subject.label}"
            if self.subject.kind != "recommendation"
            else f"{self.subject.label} ({self.subject.reference})"
        )


class Contents:
    """A blueprint's fields, laid out for a document's subjects and joined to what they cite."""

    def __init__(self, document: "Document") -> None:
        self.document = document
        self.blueprint = document.blueprint.spec
        self.library = Library(self)
        self.subjects = list(document.subjects.all()) if self.blueprint.repeats else []
        for each in self.subjects:
            each.label = self.library.label_of(each)
        self.memory: Memory = []

        stored = by_key(document.fields.all())
        self.blocks: list[Block] = []
        for section, subject in self.layout():
            entries = []
            for spec in section.fields:
                key = f"{spec.key}@{subject.reference}" if subject else spec.key
                field = stored.get(key) or Field(document=document, key=key)
                entries.append(Entry(self, section, spec, subject, field))
            self.blocks.append(Block(section, subject, entries))
        self.entries = {entry.key: entry for block in self.blocks for entry in block.entries}

    def layout(self) -> list[tuple[Section, Subject | None]]:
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

    def forget(self) -> None:
        """Drop what was worked out from the fields, after one of them has changed."""
        forget(self.memory)

    def subjects_of(self, kind: str) -> list[Subject]:
        return [
            subject for subject in self.subjects if subject.kind == kind and not subject.left_out
        ]

    @property
    def missing_subjects(self) -> list[Subject]:
        """The client's people and open accounts that are neither covered nor left out."""
        known = {(subject.kind, subject.reference) for subject in self.subjects}
        library, document = self.library, self.document
        wanted = [
            Subject(
                document=document,
                kind="person",
                reference=person.reference,
                label=str(person),
                client=person,
            )
            for person in library.people.values()
            if not person.is_household
        ] + [
            Subject(
                document=document,
                kind="account",
                reference=account.reference,
                label=library.describe(account),
                account=account,
            )
            for account in library.open_accounts
        ]
        return [
            s
            for s in wanted
            if s.kind in self.blueprint.repeats and (s.kind, s.reference) not in known
        ]

    @property
    def kinds_lacking(self) -> list[str]:
        """What the blueprint needs at least one of, and the document has none of."""
        return sorted(kind for kind in self.blueprint.needs if not self.subjects_of(kind))

    def currency_of(self, subject: Subject | None) -> str:
        accounts = self.library.accounts
        account = accounts.get(subject.account_id or 0) if subject else None
        return next((each.currency for each in (account, *accounts.values()) if each), "GBP")

    def resolve(self, key: str, subject: Subject | None) -> list[Entry]:
        """The fields that a key means when it is read from a section about `subject`."""
        if key in self.entries:
            return [self.entries[key]]
        repeat = self.blueprint.repeat_of.get(key)
        if repeat is None:
            return []
        subjects = self.subjects_of(repeat)
        if subject and subject.kind == repeat:
            subjects = [subject]
        elif subject and (subject.client_id or subject.account_id):
            people = self.people_of(subject)
            subjects = [each for each in subjects if self.people_of(each) & people]
        return [self.entries[f"{key}@{each.reference}"] for each in subjects]

    def people_of(self, subject: Subject) -> set[int]:
        if subject.account_id:
            return self.library.owners.get(subject.account_id, set())
        return {subject.client_id} if subject.client_id else set(self.library.people)

    def shows(self, part: Conditional, subject: Subject | None) -> bool:
        def chosen(key: str, options: list[str]) -> bool:
            return any(entry.stored.value in options for entry in self.resolve(key, subject))

        return all(chosen(*each) for each in part.when.items()) and not any(
            chosen(*each) for each in part.unless.items()
        )

    @cached_property
    def previous_fields(self) -> dict[str, Field]:
        """The fields of the review that this one follows, as they were last issued."""
        if not (previous := self.document.previous):
            return {}
        issued = (
            previous.reviews.filter(issue__isnull=False).order_by("-pk").values("submitted_at")[:1]
        )
        rows = Field.history.filter(document=previous, history_date__lte=issued)
        return by_key(rows.order_by("history_id"))

    @remembered
    def shown(self) -> list[Entry]:
        """The entries that will be printed."""
        return [entry for entry in self.entries.values() if entry.shown]

    @remembered
    def blank(self) -> list[Entry]:
        return [entry for entry in self.shown if not entry.filled]

    @remembered
    def required_blank(self) -> list[Entry]:
        return [entry for entry in self.blank if entry.required]

    @remembered
    def broken(self) -> list[Entry]:
        return [entry for entry in self.shown if entry.broken]

    @remembered
    def out_of_date(self) -> list[Entry]:
        """What taking the new values would change."""
        return [
            entry
            for entry in self.shown
            if entry.broken or entry.newer_wording or entry.newly_classified
        ]

    @remembered
    def cited_records(self) -> list[Record]:
        """Every record that is printed from, a table's positions and their instruments too."""
        return list(
            {record.pk: record for entry in self.shown for record in entry.cited_records}.values()
        )

    def lacking(self) -> dict[str, list[str]]:
        """The required blanks, by who can supply them."""
        found = defaultdict(list)
        for kind in self.kinds_lacking:
            found[ON_THE_CLIENTS_PAGE].append(f"At least one {kind}")
        for entry in self.required_blank:
            found[entry.supplier].append(entry.title)
        return dict(found)
