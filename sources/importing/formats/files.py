"""Telling what a file is from its bytes, since its name is often wrong."""

import re

from sources.importing import limits
from sources.importing.dialogue import Dialogue, place_of
from sources.importing.formats.json_files import read_json
from sources.importing.formats.tables import Row, Table, find_tables
from sources.importing.formats.text_files import decode, read_delimited
from sources.importing.formats.workbooks import read_workbook
from sources.importing.limits import Unreadable

WORKBOOKS = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xls"}
REFUSED = {
    b"%PDF": "a PDF, whose figures cannot be read safely",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed with gzip",
}


def read_tables(
    data: bytes, file_name: str, dialogue: Dialogue
) -> tuple[list[Table], dict[str, str]]:
    """The file's tables and, for JSON, the keys that stand outside them."""
    if len(data) > limits.BYTES:
        raise Unreadable(limits.TOO_BIG)
    for start, what in REFUSED.items():
        if data[:100].lstrip().startswith(start):
            raise Unreadable(f"The file is {what}. Ask for a CSV, xlsx or JSON export.")
    if format := WORKBOOKS.get(data[:4]):
        sheets = read_workbook(data, dialogue)
        tables = [table for name, rows in sheets for table in find_tables(name, rows, format)]
        return with_cover_sheets(tables), {}
    text = decode(data, dialogue)
    if not text.strip():
        raise Unreadable("The file is empty.")
    if re.match(r"\s*<[?!a-zA-Z]", text):
        raise Unreadable("The file is a web page or XML. Open it in Excel and save it as xlsx.")
    if re.match(r'\s*(\{|\[\s*[\[\]{"])', text) or file_name.lower().endswith(".json"):
        return read_json(text)
    rows, delimiter = read_delimited(text)
    return list(find_tables("", rows, delimiter)), {}


def with_cover_sheets(tables: list[Table]) -> list[Table]:
    """A sheet with no table may state the date, cash and total of the first that has one."""
    covers = [
        Row(place_of(table.sheet, row.label), row.cells)
        for table in tables
        if not table.header.cells
        for row in table.above
    ]
    tables = [table for table in tables if table.header.cells]
    if tables:
        tables[0].above += covers
    return tables
