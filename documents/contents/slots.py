"""Whether a cell fits a field's slot, and the citation that it then makes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from documents.blueprints.schema import Negotiated, Sourced, Table
from documents.contents import clauses, tables
from documents.models.fields import Field
from sources.cells import Cell
from sources.kinds import Kind
from sources.models import Record
from sources.vocabulary import MEANINGS

if TYPE_CHECKING:
    from documents.contents import Entry


@dataclass(frozen=True)
class Choice:
    record: Record
    cell: Cell | None  # A table cites its whole valuation.


def owner_of(record: Record) -> str:
    return f"{record.client_id or ''}/{record.account_id or ''}"


def read(entry: "Entry", choice: Choice) -> Field:
    """The citation of a choice, with its value as the record has it now."""
    record, cell = choice.record, choice.cell
    field = Field(record=record, record_version=record.version, owner=owner_of(record))
    if isinstance(entry.spec, Table):
        field.rows = tables.read(entry, entry.spec, record)
    elif cell:
        field.cell, field.meaning, field.value, field.unit = (
            cell.name,
            cell.meaning,
            cell.value or "",
            cell.unit,
        )
    return field


def content(field: Field) -> tuple[Any, ...]:
    """What makes two citations the same. A record's version does not, while the cell agrees."""
    return (
        field.record_id,
        field.owner,
        field.cell,
        field.meaning,
        field.value,
        field.unit,
        field.rows,
    )


def misfit(entry: "Entry", choice: Choice) -> str:
    """Why a cell of this client's does not fit the field's slot, or nothing when it does."""
    spec, record, cell = entry.spec, choice.record, choice.cell
    if isinstance(spec, Table):
        return (
            "It takes a valuation."
            if record.kind != Kind.VALUATION or cell
            else wrong_owner(entry, record)
        )
    if not isinstance(spec, Sourced) or cell is None:
        return (
            "It takes one of its options."
            if isinstance(spec, Negotiated)
            else "It takes no such citation."
        )
    if record.kind == Kind.STATEMENT:
        if record.value_of("document") != entry.contents.document.reference:
            return (
                "That statement was written for another document. The adviser must attest it again."
            )
        if record.value_of("field") != entry.key:
            return "That statement was written for another field. The adviser must attest it again."
        if cell.meaning == "absence" and cell.value in entry.absences.values():
            return ""
    if record.kind not in spec.record or cell.meaning not in spec.meanings:
        return f"It takes {wanted(spec)}."
    if cell.value is None or not cell.value.strip():
        return "That cell is empty."
    if cell.type == "money" and not cell.unit:
        return "That amount has no currency."
    if not meets_conditions(entry, spec, record):
        return f"It takes {wanted(spec)}."
    if record.kind in (Kind.WORDING, Kind.STATEMENT) and (
        problem := clauses.misfit(entry, record, cell.value)
    ):
        return problem
    return "" if record.kind == Kind.WORDING else wrong_owner(entry, record)


def wanted(spec: Sourced) -> str:
    if spec.then:
        return "the record that the previous review cited"
    if spec.paired_with:
        return "the drawback that is paired with the chosen clause"
    conditions = [f"{MEANINGS[m].label.lower()} “{text}”" for m, text in spec.where.items()]
    conditions += [f"the id {spec.record_id}"] if spec.record_id else []
    conditions += [MEANINGS[m].label.lower() for m in spec.having]
    record = (
        f"a {' or '.join(spec.record)} "
        f"record{' with ' if conditions else ''}{' and '.join(conditions)}"
    )
    return f"the {MEANINGS[spec.meanings[0]].label.lower()} in {record}"


def meets_conditions(entry: "Entry", spec: Sourced, record: Record) -> bool:
    if spec.then:
        return record == cited_last_time(entry)
    if spec.paired_with:
        return record.record_id == paired_id(entry)
    return (
        spec.record_id in ("", record.record_id)
        and all(record.value_of(meaning) for meaning in spec.having)
        and all(
            (record.value_of(m) or "").casefold() == text.casefold()
            for m, text in spec.where.items()
        )
    )


def wrong_owner(entry: "Entry", record: Record) -> str:
    """The owner comes from the document, never from an argument."""
    spec, subject, contents = entry.spec, entry.subject, entry.contents
    account_id = subject.account_id if subject else None
    if isinstance(spec, Table) or (isinstance(spec, Sourced) and spec.follows_account):
        if account_id:
            fits = record.account_id == account_id
        else:
            fits = record.account_id in contents.library.accounts and not any(
                each.left_out and each.account_id == record.account_id for each in contents.subjects
            )
        return "" if fits else "That record is about another account."
    if isinstance(spec, Sourced) and spec.about == "anyone":
        people = contents.people_of(subject) if subject else set(contents.library.people)
    else:
        people = (
            {subject.client_id or 0}
            if subject and subject.kind == "person"
            else {contents.document.client_id}
        )
    return "" if record.client_id in people else "That record is about someone else."


def cited_last_time(entry: "Entry") -> Record | None:
    then = entry.spec.then if isinstance(entry.spec, Sourced) else ""
    field = entry.contents.previous_fields.get(entry.key.replace(entry.spec.key, then, 1))
    record = field.record if field else None
    usable = (
        record
        and record.kind != Kind.STATEMENT
        and not record.withdrawn
        and entry.contents.library.owns(record)
    )
    return record if usable else None


def paired_id(entry: "Entry") -> str:
    key = entry.spec.paired_with if isinstance(entry.spec, Sourced) else ""
    clause = entry.contents.resolve(key, entry.subject)[0]
    return (
        (clause.record.value_of("paired_drawback") or "") if clause.record and clause.shown else ""
    )
