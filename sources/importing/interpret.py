"""From a file's tables to draft records."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from sources.cells import Cell
from sources.importing.cells import TableReader
from sources.importing.columns import Column, assign_meanings, name_columns, recognise
from sources.importing.costs import add_cost_totals
from sources.importing.currencies import link_currencies
from sources.importing.describing import describe_tables
from sources.importing.files import read_tables
from sources.importing.headers import KIND_MEANINGS
from sources.importing.holdings import Book, HoldingsReader
from sources.importing.labels import ROW_ROLES, Labelled, labelled
from sources.importing.limits import Unreadable, check_cell
from sources.importing.notation import Notation
from sources.importing.parties import Parties
from sources.importing.reading import Draft, Reading, listed, quoted
from sources.importing.rows import read_rows
from sources.importing.tables import Table
from sources.importing.valuations import settle_valuations
from sources.importing.values import CURRENCIES, is_figure
from sources.models import Client, Kind, Layout, Sheet, Source
from sources.models.registry import FIRM_RECORDS, STATEMENTS

USUAL_SOURCES = {
    "response": "advice-factfind",
    "wording": "disclosure-library",
    "instrument": FIRM_RECORDS,
    "client": FIRM_RECORDS,
}
KINDS = {
    "position": "Holdings",
    "valuation": "Valuations",
    "charge": "Charges",
    "cost": "Costs",
    "movement": "Returns and money in and out",
    "response": "Fact-finds",
    "client": "Clients and accounts",
    "instrument": "Asset classes",
    "wording": "Wording",
}


@dataclass
class Contents:
    parties: Parties
    complete: list[Draft]  # The valuations whose positions the file lists in full.


def interpret(data: bytes, reading: Reading) -> Contents:
    check_options(reading)
    tables, envelope = read_tables(data, reading)
    parties = Parties(reading, trusted="_source_id" in envelope)
    source = reading.options.source or envelope.get("_source_id", "")
    if envelope.get("_source_id", source) != source:
        raise Unreadable(
            f"The file’s _source_id is {quoted(envelope['_source_id'])}, not {quoted(source)}."
        )
    notation, layouts = Notation(reading), list(Layout.objects.order_by("-saved"))
    readers, titles = [], dict[str, Labelled]()
    for number, table in enumerate(tables, 1):
        titles = titles | read_titles(table, notation, first=number == 1)
        if reader := prepare(
            table, number, source, layouts, notation, parties, alone=len(tables) == 1
        ):
            reader.titles |= titles
            readers.append(reader)
    if not readers and not reading.stuck:
        raise Unreadable(
            "No table of records was found. A table needs a header row and a row under it."
        )
    if reading.stuck:
        reading.tables = describe_tables(readers)
        return Contents(parties, [])
    book: Book = {}
    for reader in sorted(
        readers, key=lambda each: (each.kind != "client", each.kind != "valuation")
    ):
        for column in reader.columns:
            notation.settle(reader.table, column, reader.saved)
        link_currencies(reader)
        if column_of_accounts := reader.by_meaning.get("account"):
            parties.look_up(column_of_accounts.texts(reader.table))
        if reader.kind == Kind.POSITION:
            HoldingsReader(reader, book).read()
        else:
            read_rows(reader)
    complete = settle_valuations(book, reading)
    add_cost_totals(reading)
    reading.tables = describe_tables(readers)
    parties.check()
    name_new_clients(parties, reading)
    if not reading.drafts and not reading.stuck:
        raise Unreadable("The file has a header and no records under it.")
    return Contents(parties, complete)


def check_options(reading: Reading) -> None:
    options = reading.options
    for text in (*vars(options).values(), *options.answers, *options.answers.values()):
        if isinstance(text, str):
            check_cell(text, "An option")
    if options.currency and options.currency not in CURRENCIES:
        raise Unreadable(f"{quoted(options.currency)} is not a currency code such as GBP.")
    if options.client and not Client.objects.filter(reference=options.client).exists():
        raise Unreadable(f"Unknown client {quoted(options.client)}. Add the client first.")
    if options.layout and not Layout.objects.filter(name=options.layout).exists():
        raise Unreadable(f"There is no saved layout called {quoted(options.layout)}.")


def read_titles(table: Table, notation: Notation, *, first: bool) -> dict[str, Labelled]:
    titles: dict[str, Labelled] = {}
    for row in table.above:
        found = list(labelled(row, titles=table.format != "json"))
        for each in found:
            titles.setdefault(each.meaning, each)
            notation.observe_labelled(each.raw)
        if table.format != "json":
            role = next(filter(None, (ROW_ROLES.get(each.meaning) for each in found)), "note")
            notation.reading.account_for(role, table.place(row), row.cells)
        elif first and row.label == "_as_of" and row.cells[1] and not found:
            notation.reading.problem(f"_as_of: {quoted(row.cells[1])} is not a date.")
    if "name" in titles:
        notation.reading.client_name = titles["name"].raw
    # A platform's own number for a client means nothing here.
    if "client" in titles and not Client.objects.filter(reference=titles["client"].raw).exists():
        del titles["client"]
    return titles


def find_layout(columns: list[Column], layouts: list[Layout], name: str) -> Layout | None:
    """The one named, or else the one whose headers are most like these."""
    names = {column.name for column in columns}

    def likeness(layout: Layout) -> float:
        return len(names & set(layout.headers)) / len(names | set(layout.headers))

    if name:
        return next(layout for layout in layouts if layout.name == name)
    best = max(layouts, key=likeness, default=None)
    return best if best and likeness(best) >= 0.6 else None


def prepare(
    table: Table,
    number: int,
    source_id: str,
    layouts: list[Layout],
    notation: Notation,
    parties: Parties,
    *,
    alone: bool,
) -> TableReader | None:
    reading, columns = notation.reading, name_columns(table)
    if not columns:
        return None
    place = table.place(table.header)
    kind = recognise(columns, table.named_kind)
    if table.format == "json":
        nested = table.named_kind == "client" and kind == "valuation"  # Accounts with their totals.
        kind = kind if nested else table.named_kind or kind
    layout = find_layout(columns, layouts, reading.options.layout)
    if layout and (alone or kind in ("", layout.kind)):
        kind = layout.kind
        reading.assume(f"The saved layout {quoted(layout.name)} was used.")
    else:
        layout = None
    has_figures = any(is_figure(cell) for row in table.rows[:20] for cell in row.filled)
    key = f"kind:{number}"
    if (
        key in reading.options.answers
        or (not kind and has_figures)
        or (alone and kind in ("", "transactions"))
    ):
        names = listed(quoted(column.name) for column in columns)
        question = f"{place}: what does the table with columns {names} hold?"
        if kind == "transactions":
            question += " It looks like transactions, which cannot be imported."
        kind = reading.ask(key, question, KINDS | {"skip": "Nothing to import"})
    if kind == Kind.STATEMENT or source_id == STATEMENTS:
        raise Unreadable(
            "Statements cannot be imported. An adviser writes each one in its document."
        )
    if table.format != "json":
        reading.account_for("header", place, table.header.cells)
    if kind not in KIND_MEANINGS:
        notation.observe(table, columns)
        reading.roles["ignored"] += len(table.rows)
        what = "lists transactions, and" if kind == "transactions" else "was not recognised, and"
        reading.assume(f"{place}: this table {what} its {len(table.rows):,} rows were left out.")
        return None
    source_id = source_id or (
        layout.source_id if layout else USUAL_SOURCES.get(kind, "custodian-extract")
    )
    source = Source.objects.filter(id=source_id).first()
    if not source:
        known = listed(Source.objects.exclude(id=STATEMENTS).values_list("id", flat=True))
        raise Unreadable(f"Unknown source {quoted(source_id)}. The sources are {known}.")
    for needed in {kind, "valuation" if kind == "position" else kind} - set(source.kinds):
        reading.problem(f"{place}: {source.id} is not authoritative for {needed} records.")
    saved: Mapping[str, str] = layout.answers if layout else {}
    assign_meanings(columns, kind, table, saved, reading)
    notation.observe(table, columns)
    reader = TableReader(table, kind, source.id, columns, saved, notation, parties)
    reader.number, reader.layout = number, layout.name if layout else ""
    value = reader.by_meaning.get("value") or reader.by_meaning.get("total_value")
    if value and value.heading.date:
        reader.titles["as_of"] = Labelled("as_of", value.name, value.heading.date, table.header)
    return reader


def name_new_clients(parties: Parties, reading: Reading) -> None:
    """A client that arrives in some other table still needs a record of their name."""
    recorded = {draft.client for draft in reading.drafts if draft.kind == Kind.CLIENT}
    sheet = Sheet(file_name=reading.file_name, kind=Kind.CLIENT)
    for reference in parties.new_clients:
        details = parties.clients[reference].details
        if "is_household" in details:
            details.setdefault("name", reference)
        if reference not in recorded and "name" in details:
            as_of = min(draft.as_of for draft in reading.drafts[:1]) if reading.drafts else date.min
            draft = Draft(
                FIRM_RECORDS, Kind.CLIENT, reference, as_of, sheet, "", b"[]", client=reference
            )
            draft.add(
                [
                    Cell(
                        "name",
                        details["name"],
                        details["name"],
                        "name",
                        place=parties.clients[reference].place,
                    )
                ]
            )
            if address := parties.clients[reference].address:
                note = "the address of its members" if "is_household" in details else ""
                draft.add([Cell("address", address, address, "address", note=note)])
            reading.drafts.append(draft)
