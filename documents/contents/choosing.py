"""The cells that fit a field, and which of them a rule would take."""

from datetime import date
from typing import TYPE_CHECKING

from documents.blueprints.schema import Sourced, Table
from documents.contents.slots import Choice, cited_last_time, misfit, owner_of, wanted, wrong_owner
from sources.kinds import Kind
from sources.models import Record
from sources.vocabulary import label_of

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
            "The adviser has not written it."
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
        return nothing_fits(spec) if isinstance(spec, Sourced) else "No valuation fits."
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


def nothing_fits(spec: Sourced) -> str:
    if spec.then or spec.paired_with:
        return f"No record fits. It takes {wanted(spec)}."
    if spec.record_id:
        return f"No record fits: there is no {spec.record_id} in effect."
    if spec.where:
        return f"No record fits: none is for “{' and '.join(spec.where.values())}”."
    return f"No record fits: none gives the {label_of(spec.meanings[0]).lower()}."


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
