"""One column of a table, and how well its header names a meaning."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from xlsxwriter.utility import xl_col_to_name

from sources.importing.formats.tables import OWN_NAMES, Heading, Row, Table, read_heading
from sources.importing.headers import NAMES, PARTS, WEAK_NAMES
from sources.importing.values import BadValue, decimal_marks, is_currency, read_figure
from sources.vocabulary import type_of

NO_MEANING = "none"
WEAK = 1000


@dataclass
class Column:
    index: int
    name: str
    heading: Heading
    meaning: str = ""
    is_part: bool = False  # It is joined or added to the others that have its meaning.
    unit: str = ""
    scale: int = 0
    scale_is_said: bool = False  # So no title or number format has a say.
    sign: str = ""
    mark: str = "."
    order: str = ""
    currency_column: int | None = None

    def cell(self, row: Row) -> str:
        return row.cells[self.index] if self.index < len(row.cells) else ""

    def texts(self, table: Table) -> Iterator[str]:
        index = self.index
        return (cells[index] for _, cells in table.rows if len(cells) > index and cells[index])

    def sample(self, table: Table) -> list[str]:
        return list(islice(self.texts(table), 50))

    def glance(self, row: Row) -> Decimal:
        """The row's figure as it is written, or zero. It is for a check, and is never stored."""
        with suppress(BadValue):
            mark = "," if "," in decimal_marks([self.cell(row)]) else self.mark
            return Decimal(read_figure(self.cell(row), mark)[0] or 0)
        return Decimal(0)


def name_columns(table: Table) -> list[Column]:
    """Each column gets a name of its own, though headers may be blank or repeated."""
    columns: dict[str, Column] = {}
    for index, text in enumerate(table.header.cells):
        stem = name = " ".join(text.split())[:100] or f"Column {xl_col_to_name(index)}"
        copies = 1
        while name in columns:
            name = f"{stem} ({(copies := copies + 1)})"
        column = Column(index, name, read_heading(text))
        if text or holds_a_column(column, table):
            columns[name] = column
    return list(columns.values())


def holds_a_column(column: Column, table: Table) -> bool:
    """Under a blank last header, a few stray cells are rows that have slipped."""
    filled = sum(1 for _ in column.texts(table))
    return filled > 0 and (any(table.header.cells[column.index :]) or filled * 2 > len(table.rows))


def meanings_of(columns: list[Column]) -> set[str]:
    return {column.meaning for column in columns}


def unit_suits(heading: Heading, meaning: str) -> bool:
    if heading.unit in ("%", "bps", "fraction"):
        return type_of(meaning) == "percent"
    return not is_currency(heading.unit) or type_of(meaning) == "money"


@lru_cache(maxsize=4096)
def rank(heading: Heading, meaning: str) -> int | None:
    """How well a heading names a meaning. Lower is better."""
    if not unit_suits(heading, meaning):
        return None
    kind, names = type_of(meaning), NAMES.get(meaning, [])
    if heading.phrase in names:
        return names.index(heading.phrase) + 1
    if heading.phrase in WEAK_NAMES.get(meaning, []):
        return WEAK + WEAK_NAMES[meaning].index(heading.phrase)
    if heading.phrase in OWN_NAMES.get(meaning, ()):
        return 0
    return WEAK if kind == "money" and heading.phrase in PARTS.get(meaning, ()) else None


def meaning_of(text: str, among: Sequence[str]) -> str:
    """The meaning that a question or a cost's category names."""
    heading = read_heading(text)
    return next((meaning for meaning in among if rank(heading, meaning) is not None), "")
