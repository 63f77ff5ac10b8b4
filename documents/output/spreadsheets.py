"""Lists as workbooks. Text is written as text, so that nothing a user typed becomes a formula."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from io import BytesIO

from django.utils import timezone
from xlsxwriter import Workbook

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ROWS = 100_000


def workbook(head: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    output = BytesIO()
    with Workbook(output, {"in_memory": True, "remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        sheet.write_row(0, 0, head, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(head) - 1, 22)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row):
                if isinstance(value, datetime):
                    sheet.write_datetime(number, column, timezone.localtime(value), moment)
                elif isinstance(value, int):
                    sheet.write_number(number, column, value)
                elif value is not None:
                    sheet.write_string(number, column, str(value))
    return output.getvalue()
