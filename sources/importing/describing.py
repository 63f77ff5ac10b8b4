"""How each table was read, for the preview."""

from typing import Any

from sources.cells import display
from sources.importing.cells import TableReader


def describe_tables(readers: list[TableReader]) -> list[dict[str, Any]]:
    """A header that is repeated for each account is shown once."""
    shapes = {(each.kind, *each.table.header.cells): each for each in reversed(readers)}
    return [describe(reader) for reader in sorted(shapes.values(), key=lambda r: r.number)[:12]]


def describe(reader: TableReader) -> dict[str, Any]:
    """How a table was read, with the first rows' raw text beside their values."""
    drafts = (d for d in reader.reading.drafts if d.sheet is reader.sheet and d.kind == reader.kind)
    samples = [draft.cells for _, draft in zip(range(3), drafts, strict=False)]
    return {
        "number": reader.number,
        "place": reader.table.place(reader.table.header),
        "kind": reader.kind,
        "source": reader.source,
        "layout": reader.layout,
        "saved": {key: said for key, said in reader.saved.items() if not key.startswith("column:")},
        "decimal": {".": "point", ",": "comma"}.get("".join(reader.notation.marks), ""),
        "dates": min(reader.notation.orders) if len(reader.notation.orders) == 1 else "",
        "columns": [
            {
                "name": column.name,
                "meaning": column.meaning,
                "unit": column.unit,
                "samples": [
                    (cell.raw[:100], display(cell.value, cell.type, cell.unit)[:100])
                    for cells in samples
                    if (cell := cells.get(column.name))
                ]
                or [
                    (raw[:100], "")
                    for _, raw in zip(range(3), column.texts(reader.table), strict=False)
                ],
            }
            for column in reader.columns
        ],
    }
