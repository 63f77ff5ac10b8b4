"""Finding the tables in a grid of cells, under titles and among notes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from typing import NamedTuple

from sources.importing.dialogue import place_of
from sources.importing.headers import KNOWN, LABELS, SCALE_WORDS, kind_called, words
from sources.importing.values import BLANKS, find_date, is_figure, unit_named, whole_date
from sources.vocabulary import MEANINGS

OWN_NAMES = {name: {words(name), words(meaning.label)} for name, meaning in MEANINGS.items()}
RECOGNISED = KNOWN.union(*OWN_NAMES.values())


class Row(NamedTuple):
    label: str  # A row number, or a JSON path.
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass
class Table:
    sheet: str
    header: Row
    rows: list[Row] = field(default_factory=list)
    above: list[Row] = field(default_factory=list)
    named_kind: str = ""  # What its sheet's name or JSON key says that it holds.
    format: str = ""  # "json", "xlsx", "xls" or the delimiter.

    def drain(self) -> Iterator[Row]:
        """Each row once, letting go of it, so that rows and records are never all held at once."""
        waiting, self.rows = self.rows[::-1], self.rows[:10]
        while waiting:
            yield waiting.pop()

    def place(self, row: Row) -> str:
        return place_of(self.sheet, row.label)


class Heading(NamedTuple):
    """A column's name, taken apart: "Value (£000) at 30/06/2026"."""

    phrase: str
    unit: str = ""
    scale: int = 0
    date: str = ""


def read_heading(text: str) -> Heading:
    if words(text) in RECOGNISED:
        return Heading(words(text))
    day = found[0] if (found := find_date(text[:200])) else ""
    text = re.sub(r"\bp\.a\.?", "", text.replace(day, "").replace("GBp", "GBX"))
    text = re.sub(r"\b(US|CA?|AU?|NZ|HK|S)\$", lambda m: f" {unit_named(m[0])} ", text)
    kept, unit, scale = [], "", 0
    for word in words(text).split():
        if named := unit_named(word):
            # "GBP pence" is pence and "$ CAD" is Canadian, in either order.
            unit = unit if unit in ("GBX", "fraction") or (unit and named == "$") else named
        elif word in SCALE_WORDS:
            scale = SCALE_WORDS[word]
        else:
            kept.append(word)
    while kept and kept[-1] in ("in", "at", "as", "of", "on", "a", "am", "per", "zum"):
        if " ".join(kept) in RECOGNISED:  # "Money in".
            break
        kept.pop()
    return Heading(" ".join(kept), unit, scale, day)


def recognised(row: Row) -> int:
    """How many of its cells name a column, unless the row is plainly data."""
    filled = row.filled
    if any(whole_date(cell) for cell in filled) or sum(map(is_figure, filled)) > len(filled) // 8:
        return 0
    names = [cell for cell in filled if not cell.endswith(":")]
    return sum(read_heading(cell).phrase in RECOGNISED for cell in names)


def all_words(row: Row, least: int) -> bool:
    filled = row.filled
    return len(filled) >= least and not any(
        is_figure(cell) or whole_date(cell) or cell.endswith(":") or len(cell) > 80
        for cell in filled
    )


def first_header(rows: list[Row]) -> int | None:
    top = rows[:200]
    for index, row in enumerate(top):
        known = recognised(row)
        # Two known words can also be a label and its value: "Account | Portfolio".
        if known >= 2 and not any(
            recognised(later) > known and len(later.filled) > len(row.filled)
            for later in takewhile(lambda later: all_words(later, 1), top[index + 1 : index + 3])
        ):
            return index
    widths = Counter(len(row.filled) for row in top if len(row.filled) > 1)
    usual = max(widths, key=lambda width: width * widths[width], default=2)
    if usual == 2 and sum(words(row.filled[0]) in LABELS for row in top) >= 2:
        return None  # Labels and their values.
    return next((index for index, row in enumerate(top) if all_words(row, usual)), None)


def starts_a_table(row: Row, table: Table) -> bool:
    """Whether a row that follows a gap or a title is a new table's header."""
    known, filled = recognised(row), len(row.filled)
    if all_words_table(table):  # This table's rows are words too, so a header must be sure.
        return known >= 2 and known * 2 > filled
    if known >= 2 and known * 4 >= filled:
        return True
    return (
        all_words(row, 3)
        and BLANKS.isdisjoint(cell.casefold() for cell in row.filled)
        and (len(row.cells) != len(table.header.cells) or not row.cells[-1])
        and all(row.cells[:filled])
    )


def with_units(header: Row, below: Row) -> Row | None:
    """The header joined to a second line that holds only units, such as "£" or "(pence)"."""
    headings = [read_heading(cell) for cell in below.filled]
    if not all((each.unit or each.scale) and not each.phrase for each in headings):
        return None
    pairs = zip_longest(header.cells, below.cells, fillvalue="")
    return Row(
        header.label,
        tuple(f"{name} ({unit.strip('()')})" if unit else name for name, unit in pairs),
    )


def all_words_table(table: Table) -> bool:
    return not any(is_figure(cell) for row in table.rows[:20] for cell in row.filled)


def find_tables(sheet: str, rows: list[Row], format: str) -> Iterator[Table]:
    """`rows` leaves out the blank ones, so a gap shows as a jump in their numbers."""
    start = first_header(rows)
    if start is None:
        yield Table(sheet, Row("", ()), above=rows, format=format)
        return
    kind = kind_called(sheet)
    table = Table(sheet, rows[start], [], rows[:start], kind, format)
    previous = rows[start]
    for row in rows[start + 1 :]:
        gap = int(row.label) > int(previous.label) + 1
        after_title = len(previous.cells) - previous.cells.count("") <= 2 < len(table.header.cells)
        if row.cells in (table.header.cells, rows[start].cells) or (
            (gap or after_title) and starts_a_table(row, table)
        ):
            above = take_titles(table)
            yield table
            table = Table(sheet, row, [], above, kind, format)
        elif previous is table.header and (joined := with_units(table.header, row)):
            table.header = joined
        else:
            table.rows.append(row)
        previous = row
    yield table


def take_titles(table: Table) -> list[Row]:
    """Remove the rows at a table's foot that introduce the next table."""
    cut = end = len(table.rows)
    while cut and len(table.rows[cut - 1].filled) <= 2:
        cut -= 1
    for index in range(cut, end):
        row = table.rows[index]
        label = LABELS.get(words(row.filled[0].partition(":")[0]))
        if label in ("account", "client") or (len(row.filled) == 1 and not label):
            titles, table.rows = table.rows[index:], table.rows[:index]
            return titles
    return []
