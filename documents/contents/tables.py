"""Tables: every position of a valuation, as read when it was cited."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, TypedDict

from django.template.defaultfilters import pluralize

from documents.blueprints.schema import Table
from sources.cells import BLANK, display, same_value
from sources.models import Record
from sources.vocabulary import FIGURES, MEANINGS, type_of

if TYPE_CHECKING:
    from documents.contents import Entry

UNCLASSIFIED = "Unclassified"


class Row(TypedDict):
    record: int
    record_id: str
    version: int
    cash: bool
    cells: dict[str, list[str]]  # {meaning: [value, unit]}
    classified_by: int | None  # The instrument record that gave its asset class.


@dataclass(frozen=True)
class Grid:
    """A table as people read it."""

    head: list[str]
    figures: list[bool]
    rows: list[list[str]]
    total: list[str] | None = None
    shares: tuple[Decimal, ...] = ()  # Each row's percentage, for a chart.


def read(entry: "Entry", spec: Table, valuation: Record) -> list[Row]:
    library = entry.contents.library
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


def row_of(record: Record, columns: list[str]) -> Row:
    cells = {
        cell.meaning: [cell.value or "", cell.unit]
        for cell in map(record.cell_meaning, columns)
        if cell
    }
    return Row(
        record=record.pk,
        record_id=record.record_id,
        version=record.version,
        cash=False,
        cells=cells,
        classified_by=None,
    )


def cited_records(entry: "Entry", valuation: Record) -> list[Record]:
    library = entry.contents.library
    classified = {row["record"]: row["classified_by"] for row in entry.stored.rows or []}
    positions = [position for position in library.positions(valuation) if position.pk in classified]
    return positions + [
        instrument
        for position in positions
        if classified[position.pk]
        for instrument in library.classifications(position)
        if instrument.pk == classified[position.pk]
    ]


def difference(entry: "Entry", valuation: Record) -> str:
    """How the set differs from what was cited: a record joined it, left it or changed."""
    assert isinstance(entry.spec, Table)
    cited: dict[int, Row] = {row["record"]: row for row in entry.stored.rows or []}
    now = {row["record"]: row for row in read(entry, entry.spec, valuation)}
    instruments = {record.pk: record for record in cited_records(entry, valuation)}
    for pk, row in (cited | now).items():
        name = "The cash" if row["cash"] else row["record_id"]
        if pk not in cited or pk not in now:
            return (
                f"{name} has {'left' if pk in cited else 'joined'} the valuation since it was "
                "cited."
            )
        was, cells = cited[pk]["cells"], row["cells"]
        # Classifying an instrument later is a succession: only the cited classification counts.
        if row["classified_by"] or cited[pk]["classified_by"]:
            instrument = instruments.get(cited[pk]["classified_by"] or 0)
            if row["classified_by"]:
                del cells["asset_class"]
            if instrument and not instrument.withdrawn:
                cells.setdefault("asset_class", [instrument.value_of("asset_class") or "", ""])
        for meaning in was | cells:
            old, new = was.get(meaning), cells.get(meaning)
            if not (
                old and new and old[1] == new[1] and same_value(old[0], new[0], type_of(meaning))
            ):
                return (
                    f"{name} was cited with {MEANINGS[meaning].label.lower()} "
                    f"{show(meaning, old)}, and now has {show(meaning, new)}."
                )
    return ""


def show(meaning: str, cell: list[str] | None) -> str:
    return display(cell[0], type_of(meaning), cell[1]) if cell else BLANK


def text_of(row: Row, meaning: str) -> str:
    if meaning in row["cells"]:
        return show(meaning, row["cells"][meaning])
    if row["cash"]:
        return "Cash" if meaning in ("holding", "asset_class") else BLANK
    return UNCLASSIFIED if meaning == "asset_class" else BLANK


def total_of(rows: list[Row], meaning: str) -> list[str] | None:
    """None when a row has no value or the currencies differ."""
    cells = [row["cells"].get(meaning) for row in rows]
    units = {cell[1] if cell else None for cell in cells}
    if len(units) != 1 or None in units:
        return None
    return [f"{sum(Decimal(cell[0]) for cell in cells if cell):f}", units.pop() or ""]


def summary(rows: list[Row]) -> str:
    count = sum(not row["cash"] for row in rows)
    cash = " and cash" if count < len(rows) else ""
    total = total_of(rows, "value")
    return f"{count} holding{pluralize(count)}{cash}" + (
        f", {show('value', total)}" if total else ""
    )


def grid(spec: Table, rows: list[Row]) -> Grid:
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
        head=[MEANINGS[meaning].label for meaning in columns],
        figures=[type_of(meaning) in FIGURES for meaning in columns],
        rows=[[text_of(row, meaning) for meaning in columns] for row in rows],
        total=total,
    )
