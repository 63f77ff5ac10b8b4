"""Text in whatever encoding it came, and delimited text as rows."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import islice

from charset_normalizer import from_bytes

from sources.importing import limits
from sources.importing.dialogue import Dialogue, quoted
from sources.importing.formats.tables import Row, recognised
from sources.importing.limits import Unreadable

BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
ENCODINGS = {
    "cp1252": "Western European",
    "mac_roman": "Western European, from an old Mac",
    "cp850": "Western European, from DOS",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gbk": "Chinese",
    "cp949": "Korean",
}
NOT_TEXT = "The file is not text or a workbook. Import CSV, TSV, xlsx, xls or JSON."
# What Western text does not hold: runs of accents, odd signs, a sign or a capital inside a word.
NOT_WESTERN = re.compile(
    r"[^\x00-\x7f\xa0]{4}|[ƒ†‡ˆ‰˜¤¦¨¬¯¸]|[A-Za-z][‚„‹›£¥§©«±²³µ¶¹»¼½¾¿¡•™][a-z]|[a-z][À-ÞŠŽŸŒ]"
)
BOUND = re.compile(r'="([^"]*)"')  # How an export stops Excel from eating leading zeros.


def decode(data: bytes, dialogue: Dialogue) -> str:
    encoding = next((name for bom, name in BOMS.items() if data.startswith(bom)), "")
    head = data[:4000]
    if not encoding and head.count(0) > len(head) // 4:
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or re.search(rb"\xc3[\xa0-\xbf]|\xc2\xa3|\xe2\x82\xac", data):
            line = data.count(b"\n", 0, error.start) + 1
            raise Unreadable(
                f"Line {line} is not in the encoding of the rest. Save the file again as UTF-8."
            ) from None
        text = decode_legacy(data, dialogue)
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:4000])) > 8:
        raise Unreadable(NOT_TEXT)
    # A byte-order mark may have been doubled, or read as Western text and saved again.
    return re.sub(r"^(ï»¿)+", "", text.replace("\ufeff", "")).rstrip("\x1a\0")


def decode_legacy(data: bytes, dialogue: Dialogue) -> str:
    """Western text is taken as it is. Detection is unsure of short files, so the rest is asked."""
    western = data.decode("cp1252", "replace")
    if "\ufffd" not in western and not NOT_WESTERN.search(western):
        return western
    if b"\0" in data:
        raise Unreadable(NOT_TEXT)
    sample = next(line for line in data.splitlines() if not line.isascii())[:70]
    likely = [match.encoding for match in from_bytes(data[:100_000], cp_isolation=list(ENCODINGS))]
    choices = {
        name: f"{ENCODINGS[name]}: {quoted(sample.decode(name, 'replace'))}"
        for name in dict.fromkeys([*likely, *ENCODINGS])
        if name in ENCODINGS
    }
    question = "The file is not in UTF-8. In which encoding does this line read properly?"
    return data.decode(dialogue.ask("encoding", question, choices) or "cp1252", "replace")


def find_delimiter(text: str) -> str:
    """The one that yields a header of known words, or else the most rows of one width."""

    def score(delimiter: str) -> tuple[int, int]:
        lines = csv.reader(io.StringIO(text[:60_000], newline=""), delimiter=delimiter)
        rows = [row[: limits.COLUMNS] for row in islice(lines, 60) if len(row) > 1]
        known = max(
            (recognised(Row("", [cell.strip() for cell in row])) for row in rows), default=0
        )
        return known, max(Counter(map(len, rows)).values(), default=0)

    return max("\t;,|", key=score)


@lru_cache(maxsize=16_384)  # Rows repeat their values, and so share them.
def tidy(cell: str) -> str:
    cell = cell.strip()
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).strip("\u200b\u200e\u200f").replace("\xa0", " ")
    if cell.startswith('="') and (bound := BOUND.fullmatch(cell)):
        return bound[1]
    return cell.replace("\r\n", "\n") if "\r" in cell else cell


def read_delimited(text: str) -> tuple[list[Row], str]:
    text = text.replace("\r\r\n", "\n")
    declared = re.match(r'"?sep=([\t;,|])"?\r?\n', text)
    delimiter = declared[1] if declared else find_delimiter(text)
    if text.count("\n") > limits.ROWS * 4:
        raise Unreadable(limits.TOO_LONG)
    # A last line that no file holds: if it does not come back as a row, a quote was left open.
    stream = io.TextIOWrapper(io.BytesIO(f"{text}\n\x1a".encode()), "utf-8", newline="")
    lines = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    number = count = 0
    try:
        for number, cells in enumerate(lines, 1):
            joined = "".join(cells)
            if len(joined) > limits.CELL_LENGTH or "\0" in joined:
                for cell in cells:
                    limits.check_cell(cell, f"Row {number}")
            if any(cells[limits.COLUMNS :]):
                raise Unreadable(f"Row {number} is over the limit of {limits.COLUMNS} columns.")
            if "\n" in joined and swallowed_rows(cells, delimiter, rows):
                raise Unreadable(f"Row {number} opens a quotation mark and does not close it.")
            if joined.strip():
                rows.append(Row(str(number), tuple(map(tidy, cells[: limits.COLUMNS]))))
                count += len(cells)
            if len(rows) > limits.ROWS + 100 or count > limits.CELLS:
                raise Unreadable(
                    limits.TOO_LONG if count <= limits.CELLS else limits.TOO_MANY_CELLS
                )
    except csv.Error:
        raise Unreadable(
            f"Row {number + 1} holds a cell over the limit of {limits.CELL_LENGTH:,} characters, "
            "or opens a quotation mark and does not close it."
        ) from None
    if not rows or rows.pop().cells != ("\x1a",):
        raise Unreadable(f"Row {number} opens a quotation mark and does not close it.")
    return [row for row in rows if any(row.cells)], delimiter


def swallowed_rows(cells: list[str], delimiter: str, earlier: list[Row]) -> bool:
    """Whether a stray quotation mark has folded rows of the table into one cell."""
    width = len(earlier[-1].cells) if earlier else 0
    figure = re.compile(rf"{re.escape(delimiter)}-?[0-9][0-9.,]*\r?\n")
    return width > 1 and any(
        cell.count(delimiter) >= width - 1 and figure.search(cell) for cell in cells
    )
