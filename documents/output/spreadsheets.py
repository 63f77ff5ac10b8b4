"""Lists as workbooks. Text is written as text, so that nothing a user typed becomes a formula."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from io import BytesIO
from typing import NamedTuple

from django.utils import timezone
from xlsxwriter import Workbook

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ROWS = 100_000


class Sheet(NamedTuple):
    head: Sequence[str]
    rows: Iterable[Sequence[object]]


def workbook(sheets: Mapping[str, Sheet]) -> tuple[bytes, int]:
    """The file, and how many rows it has under its headings."""
    output, count = BytesIO(), 0
    with Workbook(output, {"in_memory": True, "remove_timezone": True}) as book:
        moment, day = (
            book.add_format({"num_format": each}) for each in ("yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd")
        )
        for name, (head, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, head, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(head) - 1, 22)
            for number, row in enumerate(rows, 1):
                count += 1
                for column, value in enumerate(row):
                    if isinstance(value, datetime):
                        sheet.write_datetime(number, column, timezone.localtime(value), moment)
                    elif isinstance(value, date):
                        sheet.write_datetime(number, column, value, day)
                    elif isinstance(value, int | float):
                        sheet.write_number(number, column, value)
                    elif value is not None:
                        sheet.write_string(number, column, str(value))
    return output.getvalue(), count
