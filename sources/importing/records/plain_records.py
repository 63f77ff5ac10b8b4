"""Records of the kinds that need no more than their entry in the table of kinds."""

from dataclasses import replace
from datetime import date

from sources.cells import Cell, on_line, pack, same_value, unpack
from sources.doubts import faults_in
from sources.importing.columns.column import Column
from sources.importing.dialogue import quoted
from sources.importing.formats.tables import Row
from sources.importing.records.draft_records import Draft
from sources.importing.records.lines import Line, TableReader
from sources.importing.records.owners import account_line, one_client
from sources.kinds import KINDS, id_part
from sources.vocabulary import OWN, label_of


def date_of_record(reader: TableReader, line: Line) -> date:
    as_of = reader.date_of(line, KINDS[reader.kind].dated_by, "as_of", "approved")
    if as_of != date.min and line.values.get("period_start", "") > as_of.isoformat():
        place = reader.table.place(line.row)
        reader.dialogue.problem(f"{place}: the period ends before it starts.")
    return as_of


def plain_record(reader: TableReader, row: Row) -> None:
    """One record from one row."""
    one_record(reader, row, reader.columns)


def own_facts(reader: TableReader, row: Row) -> None:
    """A record for each fact in the row, so that each can be given again on its own."""
    shared = [column for column in reader.columns if not OWN.fullmatch(column.meaning)]
    for meaning in filter(OWN.fullmatch, reader.by_meaning):
        if reader.text(row, meaning):
            its = [column for column in reader.columns if column.meaning == meaning]
            one_record(reader, row, [*shared, *its], meaning)


def one_record(reader: TableReader, row: Row, columns: list[Column], fact: str = "") -> None:
    about, client = KINDS[reader.kind].about, ""
    is_an_accounts = about == "account"
    line = account_line(reader, row, columns) if is_an_accounts else reader.read(row, "", columns)
    if fact and fact not in line.values:
        return  # A cell that reads as no value must not blank the fact that is held.
    if about == "person" and not (client := one_client(reader, line, "is this about")):
        return
    check(reader, draft_of(reader, line, client, fact and id_part(fact)))


def draft_of(reader: TableReader, line: Line, client: str = "", part: str = "") -> Draft:
    kind, as_of = KINDS[reader.kind], date_of_record(reader, line)
    part = part or kind.part_from(line.values)
    record_id = kind.record_id(client=client, account=line.account, as_of=as_of, part=part)
    return reader.draft(line, record_id, as_of, client=client, account=line.account)


def check(reader: TableReader, draft: Draft) -> None:
    for fault in faults_in(KINDS[reader.kind], draft.cells.values()):
        reader.dialogue.problem(f"{draft.place}: {fault}")


def records_with_lines(reader: TableReader, rows: list[Row]) -> None:
    """One record from all the rows that give its name. A row with no name continues the last."""
    kind = KINDS[reader.kind]
    groups: dict[str, list[Line]] = {}
    part = ""
    for row in rows:
        line = reader.read(row, "")
        part = kind.part_from(line.values) if kind.meanings[0] in line.values else part
        groups.setdefault(part, []).append(line)
    for lines in groups.values():
        whole, own = dict[str, Cell](), list[Cell]()
        for number, line in enumerate(lines, 1):
            for cell in unpack(line.packed, reader.origin.columns).values():
                if cell.meaning not in (*kind.meanings, "record_id", "approved"):
                    place = f"{reader.table.place(line.row)}, {cell.place}".removesuffix(", ")
                    own.append(on_line(replace(cell, place=place), number))
                elif cell.value is not None:
                    first = whole.setdefault(cell.meaning, cell)
                    if not same_value(first.value, cell.value, cell.type):
                        reader.dialogue.problem(
                            f"{reader.table.place(line.row)}: {label_of(cell.meaning).lower()} "
                            f"{quoted(cell.display)} differs from {quoted(first.display)} above."
                        )
        values = {meaning: cell.value or "" for meaning, cell in whole.items()}
        joined = Line(lines[0].row, "", pack([*whole.values(), *own]), values)
        check(reader, draft_of(reader, joined))
