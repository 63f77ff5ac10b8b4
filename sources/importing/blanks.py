"""An empty spreadsheet for each kind of table, with headers that need no questions."""

from collections.abc import Sequence
from io import BytesIO

from xlsxwriter import Workbook

from sources.kinds import Kind, OwnFact, RecordKind, importable
from sources.vocabulary import label_of, type_of

# Text columns are formatted as text, or Excel would drop a reference's leading zeros.
FORMATS = {"text": "@", "date": "yyyy-mm-dd", "money": "#,##0.00"}
SUFFIXES = {"percent": " (%)", "years": " (years)"}


def blank_kinds(facts: Sequence[OwnFact] = ()) -> list[RecordKind]:
    """Clients come first, since every other file names them."""
    return sorted(importable(facts).values(), key=lambda kind: kind.name != Kind.CLIENT)


def blank_workbook(kind: str, facts: Sequence[OwnFact] = ()) -> bytes:
    stream = BytesIO()
    with Workbook(stream, {"in_memory": True}) as workbook:
        sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for index, meaning in enumerate(importable(facts)[kind].blank_columns):
            header = label_of(meaning) + SUFFIXES.get(type_of(meaning), "")
            style = workbook.add_format({"num_format": FORMATS.get(type_of(meaning), "General")})
            sheet.set_column(index, index, max(len(header) + 3, 14), style)
            sheet.write_string(0, index, header, bold)
    return stream.getvalue()
