"""How each table was read, for the preview."""

from typing import Any

from sources.cells import display
from sources.importing.records.lines import TableReader


def describe_tables(readers: list[TableReader]) -> list[dict[str, Any]]:
    """How each table was read. A header that is repeated for each account is shown once."""
    shapes: dict[tuple[str, ...], TableReader] = {}
    for reader in sorted(readers, key=lambda each: each.understood.number):
        shapes.setdefault((reader.kind, *reader.table.header.cells), reader)
    return [describe(reader) for reader in list(shapes.values())[:12]]


def describe(reader: TableReader) -> dict[str, Any]:
    """How a table was read, with the first rows' raw text beside their values."""
    drafts = (d for d in reader.drafts if d.origin is reader.origin and d.kind == reader.kind)
    samples = [draft.cells for _, draft in zip(range(3), drafts, strict=False)]
    return {
        "number": reader.understood.number,
        "place": reader.table.place(reader.table.header),
        "kind": reader.kind,
        "source": reader.source,
        "layout": reader.understood.layout,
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
