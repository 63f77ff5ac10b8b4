"""Records from the rows of every kind of table but holdings."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache

from sources.cells import Cell, pack
from sources.importing.columns.column import NO_MEANING, Column, meaning_of
from sources.importing.columns.labels import labelled
from sources.importing.dialogue import quoted
from sources.importing.formats.tables import Row
from sources.importing.headers import LABELS, says, words
from sources.importing.records.lines import Line, TableReader
from sources.importing.records.owners import account_line, one_client
from sources.importing.records.plain_records import (
    date_of_record,
    own_facts,
    plain_record,
    records_with_lines,
)
from sources.importing.values import is_figure
from sources.kinds import KINDS, Kind, id_part
from sources.vocabulary import OBJECTIVES, label_of, type_of

ANSWERS = KINDS[Kind.RESPONSE].meanings
# The columns that are about a row's first owner alone.
PERSONAL = (
    "record_id",
    "client",
    "name",
    "first_name",
    "last_name",
    "address",
    "household",
    "household_name",
    "",
)
COSTS = [
    meaning
    for meaning in KINDS[Kind.COST].readable_columns
    if type_of(meaning) == "money" and meaning not in ("amount", "adviser_cost")
]


@lru_cache(maxsize=8192)
def instrument_id(code: str, holding: str) -> str:
    return (
        KINDS[Kind.INSTRUMENT].record_id(part=id_part(code or holding)) if code or holding else ""
    )


def overflows(reader: TableReader, row: Row) -> bool:
    return any(row.cells[reader.columns[-1].index + 1 :])


def read_rows(reader: TableReader) -> None:
    dialogue, table = reader.dialogue, reader.table
    rows = []
    for row in table.rows:
        filled = row.filled
        said = reader.said_roles.of(table, row)
        if said in ("record", "position") or (table.format == "json" and not said):
            rows.append(row)
        elif said:
            dialogue.account_for(said, table.place(row), filled)
            for found in labelled(row, titles=True) if said == "title" else ():
                reader.titles.setdefault(found.meaning, found)
        elif LABELS.get(words(filled[0])) == "total_value" and filled[0] != reader.text(
            row, "category"
        ):
            dialogue.account_for("total", table.place(row), filled)
        elif len(filled) == 1 or (len(filled) == 2 and filled[0].endswith(":")):
            dialogue.account_for("title", table.place(row), filled)
            for found in labelled(row, titles=False):
                reader.titles.setdefault(found.meaning, found)
        elif overflows(reader, row):
            dialogue.problem(
                f"{table.place(row)} has more cells than the header. Put quotation marks round "
                "any value that holds the separator."
            )
        else:
            rows.append(row)
    if rows:
        dialogue.roles["facts" if KINDS[reader.kind].own else reader.kind] += len(rows)
    if KINDS[reader.kind].lines:
        records_with_lines(reader, rows)
        return
    for row in rows:
        BUILDERS.get(reader.kind, plain_record)(reader, row)


def client(reader: TableReader, row: Row) -> None:
    account = reader.whose(row).account
    one_owner(reader, reader.read(row, account))
    if reader.text(row, "second_client"):
        columns = [
            replace(column, meaning=column.meaning.removeprefix("second_"))
            for column in reader.columns
            if column.meaning not in PERSONAL
        ]
        one_owner(reader, reader.read(row, account, columns), is_second=True)


def one_owner(reader: TableReader, line: Line, *, is_second: bool = False) -> None:
    row, account = line.row, line.account
    values, place = line.values, reader.table.place(row)
    parts = [values[part] for part in ("first_name", "last_name") if part in values]
    if "name" not in values and parts:
        values["name"] = name = " ".join(parts)
        described = {"meaning": "name", "note": "the first and last names, joined"}
        line.packed.append(["full_name", name, name, described])
    stated = values.get("client") or reader.title("client")
    if not stated and not reader.dialogue.options.client:
        owners = [owner.reference for owner in reader.parties.owners_of(account)]
        stated = values.get("record_id", "") if "name" in values else ";".join(owners)
    references = reader.parties.note(place, stated, account, values, declares=True)
    if not references:
        reader.dialogue.problem(f"{place} has no client reference.")
    as_of = reader.date_of(line, "as_of")
    if len(references) > 1:
        # A joint account's name is not the name of either owner.
        line.packed = [c for c in line.packed if c[2] is None or c[2] != values.get("name")]
        values.pop("record_id", None)
    for reference in references:
        reader.parties.clients[reference].household_asked |= (
            "household" in reader.by_meaning and not is_second
        )
        for named in (reader.parties.clients[reference], reader.parties.accounts.get(account)):
            if named:
                named.as_of = max(named.as_of, as_of)
        record_id = KINDS[Kind.CLIENT].record_id(client=reference, account=account)[:120]
        reader.draft(line, record_id, as_of, client=reference, account=account)


def valuation(reader: TableReader, row: Row) -> None:
    line = account_line(reader, row)
    as_of = reader.date_of(line, "valuation_date")
    record_id = KINDS[Kind.VALUATION].record_id(account=line.account, as_of=as_of)
    draft = reader.draft(line, record_id, as_of, account=line.account)
    if "valuation_date" not in line.values:
        draft.add([date_cell(reader, as_of)])


def date_cell(reader: TableReader, as_of: date) -> Cell:
    found = reader.titles.get("as_of") or reader.titles.get("created")
    day = as_of.isoformat()
    if found and not reader.dialogue.options.as_of:
        cell = reader.labelled_cell(found, "valuation_date", "")
        if cell.value == day:
            return Cell("valuation_date", cell.raw, day, "valuation_date", place=cell.place)
    note = (
        "the date given at import"
        if as_of == reader.dialogue.options.as_of
        else "the date of its rows"
    )
    return Cell("valuation_date", "", day, "valuation_date", note=note)


def our_fee(reader: TableReader, line: Line) -> list[Cell]:
    """The part of the ongoing service costs that the file says was the adviser's."""
    if "adviser_cost" in line.values or "service_ongoing" not in line.values:
        return []
    if "amount" in reader.by_meaning:
        ours = [line.values["service_ongoing"]] * says(line.values.get("category", ""), "our_fee")
    else:
        columns = [c for c in reader.columns if c.meaning == "service_ongoing"]
        named = [c for c in columns if says(c.name, "our_fee")]
        read = (reader.value(c, c.cell(line.row), line.row, line.account)[0] for c in named)
        ours = [value for value in read if value is not None]
    if not ours:
        return []
    cell = Cell.typed("adviser_cost", sum(map(Decimal, ours)), line.units["service_ongoing"])
    return [replace(cell, raw="", note="what the file names as the adviser’s")]


def draft_cost(reader: TableReader, line: Line, part: str) -> None:
    line.packed += pack(our_fee(reader, line))
    record_id = KINDS[Kind.COST].record_id(account=line.account, part=part)
    reader.draft(line, record_id, date_of_record(reader, line), account=line.account)


def recast(reader: TableReader, row: Row, generic: str, meaning: str) -> list[Column]:
    """The columns, with the one that holds this row's answer or amount given its meaning."""
    return [
        reader.alone(column, meaning, reader.text(row, generic))
        if column.meaning == generic
        else column
        for column in reader.columns
    ]


def cost(reader: TableReader, row: Row) -> None:
    if "amount" not in reader.by_meaning:
        line = account_line(reader, row)
        basis = line.values.get("cost_basis")
        draft_cost(reader, line, "" if basis is None else id_part(basis))
        return
    category = reader.text(row, "category")
    key = f"category:{category[:100]}"
    meaning = meaning_of(category, COSTS) or reader.dialogue.ask(
        key,
        f"{reader.table.place(row)}: which kind of cost is {quoted(category)}?",
        {meaning: label_of(meaning) for meaning in COSTS} | {NO_MEANING: "None of these"},
        reader.saved.get(key, ""),
    )
    columns = [
        replace(column, meaning=meaning)
        if column.meaning == "amount" and meaning in COSTS
        else column
        for column in reader.columns
    ]
    draft_cost(reader, account_line(reader, row, columns), id_part(category))


def response(reader: TableReader, row: Row) -> None:
    """A row for each answer, or a row for each client. Either way, a record for each answer."""
    answers = [column for column in reader.columns if column.meaning in ANSWERS]
    shared = [column for column in reader.columns if column not in answers]
    if "answer" in reader.by_meaning:
        question = reader.text(row, "question")
        meaning = meaning_of(question, ANSWERS)
        if type_of(meaning) in ("money", "number") and not is_figure(reader.text(row, "answer")):
            meaning = "answer"  # Such as a band of income. It is kept, and fills no field.
        if meaning == OBJECTIVES[0] and "record_id" not in reader.by_meaning:
            meaning = next_objective(reader, row)
        if not meaning:
            key = f"category:{question[:100]}"
            meaning = reader.dialogue.ask(
                key,
                f"What does the question {quoted(question)} ask for?",
                {meaning: label_of(meaning) for meaning in ANSWERS} | {"answer": "Something else"},
                reader.saved.get(key, "answer"),
            )
        groups = {
            (meaning if meaning in ANSWERS else question): recast(reader, row, "answer", meaning)
        }
    else:
        groups = {
            meaning: [*shared, *(column for column in answers if column.meaning == meaning)]
            for meaning in dict.fromkeys(column.meaning for column in answers)
            if reader.text(row, meaning)
        }
    for topic, columns in groups.items():
        line = reader.read(row, "", columns)
        if not (client := one_client(reader, line, "gave this answer")):
            continue
        if len(groups) > 1 and "record_id" in line.values:
            line.values["record_id"] += f"-{id_part(topic)}"
        record_id = KINDS[Kind.RESPONSE].record_id(client=client, part=id_part(topic))
        reader.draft(line, record_id, reader.date_of(line, "as_of"), client=client)


def next_objective(reader: TableReader, row: Row) -> str:
    """A client's objectives may each have a row, under one and the same question."""
    asked = reader.text(row, "client"), reader.text(row, "as_of")
    count: int = reader.objectives[asked] + 1
    reader.objectives[asked] = count
    if count > len(OBJECTIVES):
        place = reader.table.place(row)
        reader.dialogue.problem(f"{place}: a client can have {len(OBJECTIVES)} objectives at most.")
    return OBJECTIVES[min(count, len(OBJECTIVES)) - 1]


def instrument(reader: TableReader, row: Row) -> None:
    line = reader.read(row, "")
    record_id = instrument_id(line.values.get("code", ""), line.values.get("holding", ""))
    if not record_id:
        reader.dialogue.problem(f"{reader.table.place(row)} names no instrument.")
    reader.draft(line, record_id, reader.date_of(line, "as_of"))


def wording(reader: TableReader, row: Row) -> None:
    line = reader.read(row, "")
    for meaning in {"record_id", "wording"} - line.values.keys():
        reader.dialogue.problem(f"{reader.table.place(row)} has no {label_of(meaning).lower()}.")
    reader.draft(line, "", reader.date_of(line, "approved"))


# The kinds whose rows take more reading than `plain_record` gives them.
BUILDERS: dict[str, Callable[[TableReader, Row], None]] = {
    Kind.CLIENT: client,
    Kind.VALUATION: valuation,
    Kind.COST: cost,
    Kind.RESPONSE: response,
    Kind.INSTRUMENT: instrument,
    Kind.WORDING: wording,
    **{name: own_facts for name, kind in KINDS.items() if kind.own},
}
