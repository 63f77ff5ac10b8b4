"""Which cells fit a field, and which of them a rule would take."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from documents.blueprints.schema import Negotiated, Sourced, Table
from documents.contents import clauses, tables
from documents.models.fields import Field
from sources.cells import Cell
from sources.models import Kind, Record
from sources.vocabulary import MEANINGS

if TYPE_CHECKING:
    from documents.contents import Entry

PERIOD_KINDS = (Kind.COST, Kind.MOVEMENT)
# Sources repeat these on each of a client's accounts, or each line of costs.
REPEATED = (
    "name",
    "address",
    "account_label",
    "period_start",
    "period_end",
    "base_value",
    "base_method",
)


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


# Fit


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
        if (
            cell.meaning == "absence"
            and record.value_of("topic") == entry.key
            and cell.value in entry.absences.values()
        ):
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
    if record.kind == Kind.STATEMENT and record.account_id != account_id:
        return "That statement is about another account."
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


# Candidates


def choices_in(entry: "Entry", records: list[Record]) -> list[Choice]:
    spec = entry.spec
    if isinstance(spec, Sourced):
        choices = [
            Choice(r, cell)
            for r in records
            for cell in r.cells.values()
            if cell.meaning in spec.meanings
        ]
    else:
        choices = [Choice(record, None) for record in records]
    return [choice for choice in choices if not misfit(entry, choice)]


def candidates(entry: "Entry", valuations: list[Record] | None = None) -> list[Choice]:
    """All that fits, newest first. Positions come from the chosen or the newest valuations."""
    spec, library = entry.spec, entry.contents.library
    if not isinstance(spec, Sourced | Table):
        return []
    if isinstance(spec, Sourced) and spec.then:
        return choices_in(entry, list(filter(None, [cited_last_time(entry)])))
    records: list[Record] = []
    for kind in spec.record if isinstance(spec, Sourced) else [Kind.VALUATION]:
        if kind == Kind.POSITION:
            records += [
                p for v in valuations or valuations_for(entry) for p in library.positions(v)
            ]
        else:
            records += (
                valuations if kind == Kind.VALUATION and valuations else library.of_kind(kind)
            )
    return choices_in(entry, records)


def chosen_valuation_id(entry: "Entry") -> int | None:
    """The valuation that the total cites or, failing that, the first field to cite one."""
    cited = [
        e for e in entry.contents.entries.values() if e.subject is entry.subject and e.valuation_id
    ]
    usable = [e for e in cited if e.record and not e.record.withdrawn and not e.withheld]
    return (
        min(usable, key=lambda e: e.stored.meaning != "total_value").valuation_id
        if usable
        else None
    )


def valuations_for(entry: "Entry") -> list[Record]:
    library, chosen = entry.contents.library, chosen_valuation_id(entry)
    if found := [
        valuation for valuation in library.of_kind(Kind.VALUATION) if valuation.pk == chosen
    ]:
        return found
    newest = [v for account in library.open_accounts for v in library.newest_valuations(account.pk)]
    return [valuation for valuation in newest if not wrong_owner(entry, valuation)]


def best(entry: "Entry", valuation: Record | None = None) -> Choice | str:
    """The one choice that a rule can make, or why it cannot make one."""
    spec = entry.spec
    if not isinstance(spec, Sourced | Table):
        return "No option has been chosen."
    if isinstance(spec, Sourced) and spec.is_chosen:
        return (
            "The adviser has not written it yet."
            if entry.takes_statement
            else "No clause has been chosen."
        )
    valuations = [valuation] if valuation else valuations_for(entry) if spec.follows_account else []
    if spec.follows_valuation and not valuations:
        return "There is no valuation on or before the as-at date."
    if len(valuations) > 1 and (spec.follows_valuation or entry.subject is None):
        return f"{len(valuations)} valuations fit equally. Choose which one to use."
    choices = candidates(entry, valuations)
    if valuations and entry.subject is None:
        choices = [each for each in choices if each.record.account_id == valuations[0].account_id]
    if not choices:
        return (
            f"No record fits. It takes {wanted(spec)}."
            if isinstance(spec, Sourced)
            else "No valuation fits."
        )
    if not spec.follows_valuation and not (
        choices := [each for each in choices if is_current(entry, each.record)]
    ):
        return "The records that fit are dated after the as-at date, or are for an earlier period."
    top = max(rank(entry, each) for each in choices)
    first, *tied = (each for each in choices if rank(entry, each) == top)
    agree = len({each.cell and each.cell.value for each in (first, *tied)}) == 1
    if tied and not (agree and first.cell and first.cell.meaning in REPEATED):
        return f"{len(tied) + 1} records fit equally. Choose one."
    return first


def rank(entry: "Entry", choice: Choice) -> tuple[int, date]:
    usual = (
        entry.spec.meanings.index(choice.cell.meaning)
        if isinstance(entry.spec, Sourced) and choice.cell
        else 0
    )
    return -usual, choice.record.as_of


def is_current(entry: "Entry", record: Record) -> bool:
    # Wording has its own effective dates, and a name does not depend on the day it was imported.
    if record.kind in (Kind.WORDING, Kind.CLIENT):
        return True
    contents = entry.contents
    if record.kind not in PERIOD_KINDS:
        return record.as_of <= contents.document.as_at
    # Last year's cost must not stand in for a line that this year lacks.
    last_time = contents.previous_fields.get(entry.key)
    if (
        last_time
        and last_time.record
        and last_time.record.kind == record.kind
        and record.as_of <= last_time.record.as_of
    ):
        return False
    dates = [
        r.as_of for r in contents.library.of_kind(record.kind) if r.account_id == record.account_id
    ]
    return record.as_of == max(
        (day for day in dates if day <= contents.document.as_at), default=None
    )


def prefers(entry: "Entry", record: Record) -> bool:
    """Among records that share an id: whether this is the one that the field would mean."""
    if isinstance(entry.spec, Sourced) and (entry.spec.then or record.kind == Kind.WORDING):
        return bool(choices_in(entry, [record]))
    chosen = chosen_valuation_id(entry)
    return chosen is not None and chosen in (record.pk, record.valuation_id)


def moves_with(entry: "Entry", valuation: Record) -> bool:
    spec = entry.spec
    if not (isinstance(spec, Sourced | Table) and spec.follows_account) or wrong_owner(
        entry, valuation
    ):
        return False
    # In a document about one account, moving to another takes its name and charges along.
    elsewhere = entry.subject is None and not (
        entry.record and entry.record.account_id == valuation.account_id
    )
    return spec.follows_valuation or elsewhere


def same_again(entry: "Entry") -> Choice | None:
    """The cited cell as it reads now, if it still fits."""
    record = entry.record
    if record is None or record.withdrawn or entry.withheld:
        return None
    choice = Choice(record, record.cells.get(entry.stored.cell))
    return None if misfit(entry, choice) else choice


def newer(entry: "Entry") -> Choice | None:
    record, spec = entry.record, entry.spec
    if (
        record is None
        or record.kind in (Kind.STATEMENT, Kind.POSITION, Kind.CLIENT)
        or (isinstance(spec, Sourced) and spec.then)
    ):
        return None
    for choice in candidates(entry):
        other = choice.record
        same_thing = (
            other.record_id == record.record_id
            if record.kind == Kind.WORDING
            else owner_of(other) == owner_of(record)
        )
        same_meaning = (choice.cell.meaning if choice.cell else "") == entry.stored.meaning
        if (
            same_thing
            and same_meaning
            and other.kind == record.kind
            and other.as_of > record.as_of
            and is_current(entry, other)
        ):
            return choice
    return None
