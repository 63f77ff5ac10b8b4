"""The rows of a table: every position of a valuation, as read when it was cited."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from django.template.defaultfilters import pluralize

from documents.blueprints.schema import Table
from documents.contents.library import Library
from documents.contents.rows import HoldingRow
from sources.cells import BLANK, display, hundredths
from sources.models import Record
from sources.sums import amount_in
from sources.vocabulary import FIGURES, label_of, type_of

UNCLASSIFIED = "Unclassified"
NOT_BROKEN_DOWN = "Not broken down"


@dataclass(frozen=True)
class Grid:
    """A table as people read it."""

    head: list[str]
    figures: list[bool]
    rows: list[list[str]]
    total: list[str] | None = None
    shares: tuple[Decimal, ...] = ()  # Each row's percentage, when a chart is wanted.
    note: str = ""  # Printed under it.
    beside: tuple[Decimal, ...] = ()  # The percentages that a chart sets beside those.


def read(library: Library, spec: Table, valuation: Record) -> list[HoldingRow]:
    rows = []
    for position in library.positions(valuation):
        row = row_of(position, spec.columns)
        if "asset_class" in spec.columns:
            name, instrument = library.asset_class(position)
            if instrument:
                row["cells"]["asset_class"], row["classified_by"] = [name, ""], instrument.pk
        rows.append(row)
    if spec.cash and (cash := valuation.cell_meaning("cash")) and amount_in(cash):
        row = row_of(valuation, [])
        row["cash"], row["cells"] = True, {"value": [cash.value or "", cash.unit]}
        rows.append(row)
    if "value" in spec.columns and all("value" in row["cells"] for row in rows):
        rows += rest_of(library, spec, valuation)
    return rows


def rest_of(library: Library, spec: Table, valuation: Record) -> Iterator[HoldingRow]:
    """The rows that bring a table to the valuation's own total."""
    parts, stated = library.breakdown(valuation), valuation.cell_meaning("total_value")
    amounts = {NOT_BROKEN_DOWN: parts.not_broken_down}
    if spec.cash:
        amounts["Unexplained difference" if parts.gap else "Rounding"] = parts.left_over
    for name, amount in amounts.items():
        if stated and hundredths(amount):
            row = row_of(valuation, [])
            row["rest"], row["cells"] = name, {"value": [f"{amount:f}", stated.unit]}
            yield row


def is_position(row: HoldingRow) -> bool:
    return not (row["cash"] or "rest" in row)


def rest_in(rows: list[HoldingRow] | None) -> dict[str, Decimal]:
    return {row["rest"]: Decimal(row["cells"]["value"][0]) for row in rows or [] if "rest" in row}


def row_of(record: Record, columns: list[str]) -> HoldingRow:
    cells = {
        cell.meaning: [cell.value or "", cell.unit]
        for cell in map(record.cell_meaning, columns)
        if cell
    }
    return HoldingRow(
        record=record.pk,
        record_id=record.record_id,
        version=record.version,
        cash=False,
        cells=cells,
        classified_by=None,
    )


def cited_records(library: Library, rows: list[HoldingRow], valuation: Record) -> list[Record]:
    classified = {row["record"]: row["classified_by"] for row in rows}
    positions = [position for position in library.positions(valuation) if position.pk in classified]
    return positions + [
        instrument
        for position in positions
        if classified[position.pk]
        for instrument in library.classifications(position)
        if instrument.pk == classified[position.pk]
    ]


def show(meaning: str, cell: list[str] | None) -> str:
    return display(cell[0], type_of(meaning), cell[1]) if cell else BLANK


def text_of(row: HoldingRow, meaning: str) -> str:
    if meaning in row["cells"]:
        return show(meaning, row["cells"][meaning])
    if not is_position(row):
        return row.get("rest", "Cash") if meaning in ("holding", "asset_class") else BLANK
    return UNCLASSIFIED if meaning == "asset_class" else BLANK


def total_of(rows: list[HoldingRow], meaning: str) -> list[str] | None:
    """A column's total and its unit, or None when a row has no value or the currencies differ."""
    cells = [row["cells"].get(meaning) for row in rows]
    units = {cell[1] if cell else None for cell in cells}
    if len(units) != 1 or None in units:
        return None
    return [f"{sum(Decimal(cell[0]) for cell in cells if cell):f}", units.pop() or ""]


def summary(rows: list[HoldingRow]) -> str:
    count = sum(map(is_position, rows))
    cash = " and cash" if any(row["cash"] for row in rows) else ""
    total = total_of(rows, "value")
    held = (
        NOT_BROKEN_DOWN
        if NOT_BROKEN_DOWN in rest_in(rows)
        else f"{count} holding{pluralize(count)}"
    )
    return f"{held}{cash}" + (f", {show('value', total)}" if total else "")


def place_of(row: HoldingRow) -> int:
    """What is held comes first, then cash, then any difference."""
    return 1 if row["cash"] else 0 if row.get("rest", NOT_BROKEN_DOWN) == NOT_BROKEN_DOWN else 2


def figure_of(row: HoldingRow, meaning: str) -> Decimal:
    return Decimal(row["cells"].get(meaning, ["0"])[0])


def grid(spec: Table, rows: list[HoldingRow]) -> Grid:
    positions = list(filter(is_position, rows))
    # A column that the source does not give would be a column of dashes.
    columns = [
        m for m in spec.columns if m == spec.total or any(m in row["cells"] for row in positions)
    ]
    if not columns or type_of(columns[0]) in FIGURES:
        columns = list(dict.fromkeys([spec.columns[0], *columns]))
    total = None
    if spec.total:
        rows = sorted(rows, key=lambda row: (place_of(row), -figure_of(row, spec.total)))
        total = [show(m, total_of(rows, m)) if m == spec.total else "" for m in columns]
        total[0] = total[0] or "Total"
    return Grid(
        head=[label_of(meaning) for meaning in columns],
        figures=[type_of(meaning) in FIGURES for meaning in columns],
        rows=[[text_of(row, meaning) for meaning in columns] for row in rows],
        total=total,
    )
