"""A blueprint filled for an invented client, by the same rules and renderer as a real letter."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import cast

from django.contrib.auth import get_user_model
from django.utils import timezone

from documents.actors import Actor, Reason
from documents.authoring.beginning import bare_letter
from documents.authoring.invented import A_YEAR, INVENTED, InventedClient, example_of
from documents.blueprints.schema import Blueprint
from documents.choices import Copy
from documents.contents import Contents, Entry
from documents.contents.library import Library
from documents.contents.negotiated import SelectionEntry
from documents.contents.rows import Choice, FieldRow, Previous
from documents.models import Document, Field
from documents.models.background import StoredBackground
from documents.output import pdf
from documents.rendering import printout
from documents.rules import scope
from documents.rules.changes import Edit
from documents.rules.freezing import Frozen
from sources.kinds import KINDS, Kind
from sources.models import Record


@dataclass(frozen=True)
class Case:
    """Which of a blueprint's sentences to try."""

    single: bool = False
    reviewed_before: bool = False
    options: Mapping[str, str] = field(default_factory=dict)


class NoBackground(StoredBackground):
    """That of a document which was never stored. Its review of last year is invented too."""

    last_year: Contents | None = None
    given_letterhead: dict[str, str] | None = None

    def previous_fields(self) -> dict[str, FieldRow]:
        entries = self.last_year.entries if self.last_year else {}
        return {key: entry.stored for key, entry in entries.items()}

    def letterhead(self) -> dict[str, str]:
        return self.given_letterhead or super().letterhead()


class InventedContents(Contents):
    def __init__(self, blueprint: Blueprint, invented: InventedClient, as_at: date) -> None:
        self.invented = invented
        document = Document(
            reference=f"DOC-{blueprint.prefix}-EXAMPLE",
            blueprint_id="",
            client=invented.client,
            adviser=get_user_model()(first_name="Alex", last_name="Example"),
            as_at=as_at,
        )
        self.unstored = NoBackground(document, 0, None)
        super().__init__(document, blueprint, [], lambda key: Field(key=key), self.unstored)
        subjects = scope.lacking(self)
        super().__init__(document, blueprint, subjects, lambda key: Field(key=key), self.unstored)

    def open_library(self) -> Library:
        return self.invented.library(self.document)

    def fill(self, options: Mapping[str, str]) -> None:
        """Each choice can bring in more fields, so this goes on until none is new."""
        edit = Edit(self, Actor(self.document.adviser), Reason.INITIAL_POPULATION)
        for _ in self.entries:
            before = len(edit.staged)
            for entry in self.entries.values():
                edit.fill(entry)
                if entry.offered and not entry.filled and entry.is_advisers:
                    self.decide(edit, entry, options.get(entry.spec.key, ""))
            if len(edit.staged) == before:
                return

    def decide(self, edit: Edit, entry: Entry, option: str) -> None:
        """What an adviser would have to do."""
        spec = entry.spec
        if spec.choices:
            edit.choose(entry, option if option in spec.choices else next(iter(spec.choices)))
        elif isinstance(entry, SelectionEntry):
            edit.choose(
                entry, "".join(each.reference for each in entry.selectable[: entry.required])
            )
        elif not entry.takes_statement:
            if not spec.head and (fitting := entry.candidates()):
                edit.cite(entry, fitting[0])
        elif spec.usual_meaning == "statement":
            self.attest(edit, entry, f"[The adviser’s words: {spec.label}]")
        elif spec.usual_meaning.startswith("stated_") and entry.shown:
            self.attest(edit, entry, example_of(spec.usual_meaning, self.document.as_at))

    def attest(self, edit: Edit, entry: Entry, said: object) -> None:
        meaning, document = entry.spec.usual_meaning, self.document
        record = self.invented.record(
            Kind.STATEMENT, {meaning: said}, client=document.client, author=document.adviser
        )
        edit.cite(entry, Choice(record, record.cells[meaning]))


def preview(blueprint: Blueprint, case: Case, letterhead: dict[str, str] | None = None) -> Contents:
    today, repeats = timezone.localdate(), blueprint.repeats
    is_a_couple = not (case.single or repeats.isdisjoint({"person", "account"}))
    invented = InventedClient(today, people=1 + is_a_couple, accounts=1 + ("account" in repeats))
    firms = [name for name, kind in KINDS.items() if kind.is_cited_by_anyone]
    facts = [
        (spec.kinds[0], spec.usual_meaning)
        for spec in blueprint.fields.values()
        if spec.usual_meaning and spec.kinds[0] in KINDS and KINDS[spec.kinds[0]].own
    ]
    invented.add_the_firms(Record.objects.current().readable().filter(kind__in=firms), facts)
    contents = InventedContents(blueprint, invented, today)
    contents.unstored.given_letterhead = letterhead
    if case.reviewed_before and blueprint.looks_back:
        contents.unstored.last_year = last_year = InventedContents(
            blueprint, invented, today - A_YEAR
        )
        contents.unstored.previous = Previous(0, "", today - A_YEAR, 0)
        last_year.fill(case.options)
    contents.fill(case.options)
    return contents


def letterhead_pages(letterhead: dict[str, str]) -> list[bytes]:
    """Pictures of a short letter's PDF, with this letterhead."""
    work = bare_letter({"format": 2, "id": "example", "title": "An example letter", "prefix": "EX"})
    work.change(work.parts[1], title="Your letterhead", text=INVENTED["letter"])
    contents = preview(Blueprint.model_validate(work.data()), Case(), letterhead)
    shown = {"reference": contents.document.reference, "version": 1, "printout": printout(contents)}
    now = timezone.now()
    approval = pdf.Approval(cast(Frozen, shown), "0" * 64, now, "nobody", now)
    return pdf.pictures_of(pdf.typeset(approval, Copy.CLIENT)[0])
