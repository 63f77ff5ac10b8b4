"""An empty spreadsheet for each kind of table, with headers that need no questions."""

from io import BytesIO

from xlsxwriter import Workbook

from sources.kinds import KINDS, Kind, RecordKind, importable
from sources.vocabulary import label_of, type_of

# Text columns are formatted as text, or Excel would drop a reference's leading zeros.
FORMATS = {"text": "@", "date": "yyyy-mm-dd", "money": "#,##0.00"}
SUFFIXES = {"percent": " (%)", "years": " (years)"}


def blank_kinds() -> list[RecordKind]:
    """Clients come first, since every other file names them."""
    return sorted(importable().values(), key=lambda kind: kind.name != Kind.CLIENT)


def blank_workbook(kind: str) -> bytes:
    stream = BytesIO()
    with Workbook(stream, {"in_memory": True}) as workbook:
        sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for index, meaning in enumerate(KINDS[kind].blank_columns):
            header = label_of(meaning) + SUFFIXES.get(type_of(meaning), "")
            style = workbook.add_format({"num_format": FORMATS.get(type_of(meaning), "General")})
            sheet.set_column(index, index, max(len(header) + 3, 14), style)
            sheet.write_string(0, index, header, bold)
    return stream.getvalue()
