"""An adviser's own words. They become records with a named author, and no tool writes one."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from django.utils import timezone

from documents import guards
from documents.actors import Actor, Reason
from documents.blueprints.schema import ABSENCES, Sourced
from documents.changes import Change, Changes
from documents.contents import Entry
from documents.editing import require_fit
from documents.refusals import Code, Refused
from sources.cells import Cell
from sources.installed import STATEMENTS
from sources.kinds import Kind
from sources.models import Record
from sources.vocabulary import type_of

if TYPE_CHECKING:
    from documents.models import Document

PYTHON_TYPES: dict[str, type] = {"text": str, "date": date}


def write_statements(
    document: "Document", values: Mapping[str, str | date | Decimal], *, by: Actor
) -> list[Change]:
    """Attest a statement for each field key, and cite it there."""
    with guards.drafting(document, by, "write_statements", writes_records=True) as contents:
        guards.require_person(by)
        changes = Changes(contents, by, Reason.ADVISER_REQUEST)
        for key, value in values.items():
            entry = guards.require_declared(contents, key)
            spec = entry.spec
            if not (isinstance(spec, Sourced) and entry.takes_statement):
                code = (
                    Code.FREE_TEXT_INTO_REGULATED_SECTION
                    if entry.section.regulated
                    else Code.FREE_TEXT_INTO_SOURCED_FIELD
                )
                raise Refused(code, f"{entry.title} does not take a statement.", [key])
            type = type_of(spec.meanings[0])
            if not isinstance(value, PYTHON_TYPES.get(type, Decimal)) or not str(value).strip():
                raise Refused(
                    Code.VALUE_NOT_IN_ALLOWED_SET,
                    f"{entry.title} takes a value of type {type}.",
                    [key],
                )
            cell = Cell.typed(spec.meanings[0], value, contents.currency_of(entry.subject))
            if cell.value != entry.stored.value or entry.broken:
                attest(changes, entry, spec.where["topic"], cell)
        return changes.save("statements_written")


def attest_absence(
    document: "Document", field_key: str, absence: str, *, by: Actor
) -> list[Change]:
    """Attest "none held" or "not available", where the blueprint allows it."""
    with guards.drafting(document, by, "attest_absence", writes_records=True) as contents:
        guards.require_person(by)
        entry = guards.require_declared(contents, field_key)
        if absence not in entry.absences:
            raise Refused(
                Code.VALUE_NOT_IN_ALLOWED_SET, f"{entry.title} needs a record.", [entry.key]
            )
        changes = Changes(contents, by, Reason.NOT_APPLICABLE)
        if entry.absence != absence or entry.broken:
            attest(changes, entry, "absence", Cell.typed("absence", ABSENCES[absence]))
        return changes.save("absence_attested")


def attest(changes: Changes, entry: Entry, topic: str, cell: Cell) -> None:
    document, subject = changes.contents.document, entry.subject
    number = f"{document.edition + 1}.{len(changes.before) + 1}"
    written_for = {"topic": topic, "document": document.reference, "field": entry.key}
    record = Record.objects.enter(
        source_id=STATEMENTS,
        record_id=f"ST-{document.reference.removeprefix('DOC-')}-{number}",
        as_of=timezone.localdate(),
        kind=Kind.STATEMENT,
        client_id=subject.client_id if subject and subject.kind == "person" else document.client_id,
        account_id=subject.account_id if subject else None,
        cells=[cell, *(Cell.typed(meaning, text) for meaning, text in written_for.items())],
        by=changes.by.user,
    )
    changes.cite(entry, require_fit(entry, record, cell.name))
