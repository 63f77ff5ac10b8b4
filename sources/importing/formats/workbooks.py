"""Excel workbooks as rows. Calamine reads the values; what it cannot tell us comes from the XML."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from xml.parsers import expat

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from sources.importing import limits
from sources.importing.dialogue import Dialogue, quoted
from sources.importing.formats.tables import Row
from sources.importing.formats.text_files import tidy
from sources.importing.limits import Unreadable
from sources.importing.values import Typed, scaled, unit_named

PROTECTED = "The workbook is protected by a password. Save a copy without one, and import that."
DAMAGED = "The workbook is damaged, or is not an Excel file. Save it again as xlsx or CSV."
UNSAVED = "holds a formula with no saved value. Open it in Excel and save it as xlsx."
# In xls: a FORMULA record with an empty result, which was never in a calculation chain.
OLD_UNSAVED = re.compile(rb"\x06\0.\0(..)(.)\0..\x03\0{5}\xff\xff..\0{4}", re.DOTALL)
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


def elements(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each opening tag with its attributes, and any text as the tag "#". No tree is built."""

    def refuse(*declaration: object) -> None:
        raise Unreadable(DAMAGED)

    found: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda tag, attrs: found.append((tag.rpartition(":")[2], attrs))
    parser.CharacterDataHandler = lambda text: found.append(("#", {"text": text}))
    parser.buffer_text = True
    with archive.open(part) as stream:
        while chunk := stream.read(1 << 16):
            parser.Parse(chunk)
            yield from found
            found.clear()


def format_meaning(code: str) -> str:
    """What a number format adds to its number: a unit, or the zeros that pad an id."""
    code = code.partition(";")[0]
    if "%" in re.sub(r'"[^"]*"|\\.', "", code):
        return "%"
    if re.fullmatch(r"0{2,20}", code):
        return code
    shown = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].", r" \1 ", code)
    units = map(unit_named, re.findall(r"[£€$¥]|\b[A-Z]{3}\b|(?<![a-zA-Z])p\b", shown))
    return next(filter(None, units), "")


def cell_styles(archive: zipfile.ZipFile) -> list[str]:
    codes, styles, inside = dict(BUILT_IN_FORMATS), [], False
    if "xl/styles.xml" in archive.namelist():
        for tag, attrs in elements(archive, "xl/styles.xml"):
            if tag == "numFmt":
                codes[attrs["numFmtId"]] = attrs["formatCode"]
            elif tag in ("cellXfs", "cellStyleXfs"):
                inside = tag == "cellXfs"
            elif tag == "xf" and inside:
                styles.append(format_meaning(codes.get(attrs.get("numFmtId", ""), "")))
    return styles


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    targets = {
        attrs["Id"]: posixpath.join("/xl", attrs["Target"]).lstrip("/")
        for tag, attrs in elements(archive, "xl/_rels/workbook.xml.rels")
        if tag == "Relationship"
    }
    return {
        attrs["name"]: targets[next(v for key, v in attrs.items() if key.endswith(":id"))]
        for tag, attrs in elements(archive, "xl/workbook.xml")
        if tag == "sheet"
    }


def survey(
    archive: zipfile.ZipFile, name: str, part: str, styles: list[str]
) -> dict[tuple[int, int], str]:
    """Formats and errors by cell. Also refuses a sheet that would exhaust memory when opened."""
    marks: dict[tuple[int, int], str] = {}
    row = column = -1
    height = width = 0
    last = kind = ""
    unsaved: tuple[int, int] | None = None
    # A program that writes formulas saves 0 for each, and asks Excel to work them out on opening.
    uncalculated = any(
        attrs.get("fullCalcOnLoad") in ("1", "true")
        for _, attrs in elements(archive, "xl/workbook.xml")
    )
    for tag, attrs in elements(archive, part):
        if tag in ("row", "c") and unsaved:
            break
        if tag == "row":
            row, column = int(attrs.get("r", row + 2)) - 1, -1
        elif tag == "c":
            row, column = xl_cell_to_rowcol(attrs["r"]) if "r" in attrs else (row, column + 1)
            kind, style = attrs.get("t", ""), int(attrs.get("s", 0))
            if style < len(styles) and styles[style]:
                marks[row, column] = styles[style]
        elif tag == "f":
            unsaved = row, column
        elif (tag == "v" and kind == "str") or (tag == "#" and last in ("v", "t")):
            unsaved = unsaved if uncalculated and attrs.get("text") == "0" else None
            height, width = max(height, row + 1), max(width, column + 1)
            if height > limits.ROWS + 100 or height * width > limits.CELLS:
                raise Unreadable(limits.TOO_LONG if height > limits.ROWS else limits.TOO_MANY_CELLS)
            if kind == "e":
                marks[row, column] = "#" + attrs["text"].lstrip("#")
        last = tag
    if unsaved:
        raise Unreadable(f"Sheet {quoted(name)}, cell {xl_rowcol_to_cell(*unsaved)} {UNSAVED}")
    return marks


def as_text(value: object, mark: str) -> str:
    if mark.startswith("#"):
        return mark
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return tidy(str(value))
    # Excel keeps fifteen digits. Any beyond them are the noise of binary arithmetic.
    number = f"{Decimal(f'{value:.15g}'):f}"
    if mark.startswith("0"):
        return Typed(number.zfill(len(mark)))
    if mark == "%":
        return Typed(f"{scaled(number, 2)}%")
    return Typed(f"{number} {mark}" if mark else number)


def read_sheets(data: bytes, dialogue: Dialogue) -> Iterator[tuple[str, list[Row]]]:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    parts, styles = {}, []
    if archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNZIPPED_BYTES:
            megabytes = limits.UNZIPPED_BYTES // 1_000_000
            raise Unreadable(f"Unzipped, the workbook is over the limit of {megabytes} MB.")
        if "xl/workbook.xml" not in archive.namelist():
            raise Unreadable("The file is a zip archive, not an xlsx workbook. Save it as xlsx.")
        parts, styles = sheet_parts(archive), cell_styles(archive)
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable(PROTECTED)
    elif found := OLD_UNSAVED.search(data):
        cell = xl_rowcol_to_cell(int.from_bytes(found[1], "little"), ord(found[2]))
        raise Unreadable(f"Cell {cell} {UNSAVED}")
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    total = 0
    for sheet in workbook.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible or sheet.typ != SheetTypeEnum.WorkSheet:
            dialogue.assume(
                f"Sheet {quoted(sheet.name)} is hidden or is a chart, and was left out."
            )
            continue
        marks = survey(archive, sheet.name, parts[sheet.name], styles) if archive else {}
        grid = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
        rows = []
        for y, values in enumerate(grid):
            cells = tuple(as_text(value, marks.get((y, x), "")) for x, value in enumerate(values))
            place = f"Sheet {quoted(sheet.name)}, row {y + 1}"
            if any(cells[limits.COLUMNS :]):
                raise Unreadable(f"{place} is over the limit of {limits.COLUMNS} columns.")
            if any(cells):
                for cell in cells:
                    limits.check_cell(cell, place)
                rows.append(Row(str(y + 1), cells[: limits.COLUMNS]))
        if (total := total + len(rows)) > limits.ROWS + 100:
            raise Unreadable(limits.TOO_LONG)
        yield "".join(filter(str.isprintable, sheet.name))[:200], rows


def read_workbook(data: bytes, dialogue: Dialogue) -> list[tuple[str, list[Row]]]:
    try:
        return list(read_sheets(data, dialogue))
    except PasswordError:
        raise Unreadable(PROTECTED) from None
    except (Unreadable, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        raise Unreadable(DAMAGED) from error
