"""The rows of a table: every position of a valuation, as read when it was cited."""

from dataclasses import dataclass
from decimal import Decimal

from django.template.defaultfilters import pluralize

from documents.blueprints.schema import Table
from documents.contents.library import Library
from documents.contents.rows import HoldingRow
from sources.cells import BLANK, display
from sources.models import Record
from sources.vocabulary import FIGURES, label_of, type_of

UNCLASSIFIED = "Unclassified"


@dataclass(frozen=True)
class Grid:
    """A table as people read it."""

    head: list[str]
    figures: list[bool]
    rows: list[list[str]]
    total: list[str] | None = None
    shares: tuple[Decimal, ...] = ()  # Each row's percentage, when a chart is wanted.


def read(library: Library, spec: Table, valuation: Record) -> list[HoldingRow]:
    rows = []
    for position in library.positions(valuation):
        row = row_of(position, spec.columns)
        if "asset_class" in spec.columns and "asset_class" not in row["cells"]:
            for instrument in library.classifications(position):
                if not instrument.withdrawn and (asset_class := instrument.value_of("asset_class")):
                    row["cells"]["asset_class"], row["classified_by"] = (
                        [asset_class, ""],
                        instrument.pk,
                    )
                    break
        rows.append(row)
    if (
        spec.cash
        and (cash := valuation.cell_meaning("cash"))
        and cash.value
        and Decimal(cash.value)
    ):
        row = row_of(valuation, [])
        row["cash"], row["cells"] = True, {"value": [cash.value, cash.unit]}
        rows.append(row)
    return rows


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
    if row["cash"]:
        return "Cash" if meaning in ("holding", "asset_class") else BLANK
    return UNCLASSIFIED if meaning == "asset_class" else BLANK


def total_of(rows: list[HoldingRow], meaning: str) -> list[str] | None:
    """A column's total and its unit, or None when a row has no value or the currencies differ."""
    cells = [row["cells"].get(meaning) for row in rows]
    units = {cell[1] if cell else None for cell in cells}
    if len(units) != 1 or None in units:
        return None
    return [f"{sum(Decimal(cell[0]) for cell in cells if cell):f}", units.pop() or ""]


def summary(rows: list[HoldingRow]) -> str:
    count = sum(not row["cash"] for row in rows)
    cash = " and cash" if count < len(rows) else ""
    total = total_of(rows, "value")
    return f"{count} holding{pluralize(count)}{cash}" + (
        f", {show('value', total)}" if total else ""
    )


def grid(spec: Table, rows: list[HoldingRow]) -> Grid:
    positions = [row for row in rows if not row["cash"]]
    # A column that the source does not give would be a column of dashes.
    columns = [
        m for m in spec.columns if m == spec.total or any(m in row["cells"] for row in positions)
    ]
    if not columns or type_of(columns[0]) in FIGURES:
        columns = list(dict.fromkeys([spec.columns[0], *columns]))
    total = None
    if spec.total:
        rows = sorted(
            rows, key=lambda row: (row["cash"], -Decimal(row["cells"].get(spec.total, ["0"])[0]))
        )
        total = [show(m, total_of(rows, m)) if m == spec.total else "" for m in columns]
        total[0] = total[0] or "Total"
    return Grid(
        head=[label_of(meaning) for meaning in columns],
        figures=[type_of(meaning) in FIGURES for meaning in columns],
        rows=[[text_of(row, meaning) for meaning in columns] for row in rows],
        total=total,
    )
