"""A file whose rows are no records, such as the review register, read by its own column names."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from django.conf import settings

from sources.importing.dialogue import Dialogue, Options, listed
from sources.importing.formats.files import read_tables
from sources.importing.formats.finding import Finder
from sources.importing.formats.tables import Heading, read_heading
from sources.importing.limits import Unreadable
from sources.importing.values import date_orders, decimal_marks, read_date, read_figure


class PlainRow(NamedTuple):
    place: str
    cells: dict[str, str]  # Those that are not blank, by the name of their column.
    units: dict[str, str]  # As the headings give them.


class PlainFile:
    """`columns` gives the headings that each may have. The first is needed, with one other."""

    def __init__(self, data: bytes, file_name: str, columns: Mapping[str, str]) -> None:
        self.names = {each: name for name, said in columns.items() for each in said.split(", ")}
        self.key = next(iter(columns))
        self.unread: dict[str, None] = {}  # The headings of the columns that were passed over.
        self.rows = list(self.read(data, file_name))
        texts = [cell for row in self.rows for name, cell in row.cells.items() if name != self.key]
        orders, marks = (found(texts).keys() - {"?"} for found in (date_orders, decimal_marks))
        if len(orders) > 1 or len(marks) > 1:
            what = (
                "dates both day first and month first" if len(orders) > 1 else "decimals two ways"
            )
            raise Unreadable(f"The file writes {what}. Write them all one way.")
        self.order = next(iter(orders), settings.CITEBOUND_DATE_ORDER)
        self.mark = next(iter(marks), ".")

    def read(self, data: bytes, file_name: str) -> Iterator[PlainRow]:
        dialogue, has_a_header = Dialogue(Options()), False
        try:
            tables, _ = read_tables(data, file_name, Finder(dialogue, []), dialogue)
        except Unreadable as error:
            raise Unreadable(str(error) or "Save the file as xlsx, or as CSV UTF-8.") from None
        if dialogue.problems:
            raise Unreadable(dialogue.problems[0])
        headings: dict[str, dict[int, Heading]] = {}  # By sheet.
        for table in tables:
            for row in (*table.above, table.header, *table.rows):
                read = dict(enumerate(map(read_heading, row.cells)))
                known = {n: each for n, each in read.items() if each.phrase in self.names}
                named = [self.names[each.phrase] for each in known.values()]
                if self.key in named and len(named) > 1:
                    if len(set(named)) < len(named):
                        said = listed([row.cells[n] for n in known])
                        raise Unreadable(f"Two of these columns mean the same: {said}. Remove one.")
                    headings[table.sheet], has_a_header = known, True
                    self.unread |= {
                        c: None for n, c in enumerate(row.cells) if c and n not in known
                    }
                elif (columns := headings.get(table.sheet)) and row.filled:
                    there = {
                        n: h for n, h in columns.items() if n < len(row.cells) and row.cells[n]
                    }
                    yield PlainRow(
                        table.place(row),
                        {self.names[each.phrase]: row.cells[n] for n, each in there.items()},
                        {self.names[each.phrase]: each.unit for each in there.values()},
                    )
        if not has_a_header:
            raise Unreadable("No row of headings was found. Use those of the blank spreadsheet.")

    def date(self, raw: str) -> date | None:
        found = read_date(raw, self.order)
        return date.fromisoformat(found) if found else None

    def figure(self, raw: str) -> tuple[Decimal | None, str]:
        value, unit = read_figure(raw, self.mark)
        return Decimal(value) if value else None, unit
