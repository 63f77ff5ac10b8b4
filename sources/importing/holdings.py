"""Accounting for every row of a holdings table: position, cash, total or note."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from sources.cells import Cell
from sources.importing.cells import Line, TableReader
from sources.importing.headers import LABELS, ROW_WORDS, words
from sources.importing.labels import AMOUNTS, Labelled, labelled
from sources.importing.reading import Draft, quoted
from sources.importing.rows import account_line, instrument_id, overflows
from sources.importing.tables import Row, read_heading
from sources.importing.values import EXACT, is_figure

SLIPS = {
    "right": "Move its figures one column to the right",
    "left": "Move its figures one column to the left",
    "as-is": "Read it as it stands",
    "skip": "Leave the row out",
}
ROLES = {"position": "A position", "cash": "Cash", "total": "A subtotal", "note": "None of these"}


@dataclass
class Holdings:
    """One account's rows on one date."""

    reader: TableReader
    positions: list[Draft] = field(default_factory=list)
    unnamed: dict[str, list[tuple[tuple[str, Decimal, Decimal], Draft]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    invested: Decimal = Decimal(0)
    subtotalled: Decimal = Decimal(0)
    missing: int = 0
    currencies: set[str] = field(default_factory=set)
    cash_rows: list[Cell] = field(default_factory=list)
    stated: list[Cell] = field(default_factory=list)


Book = dict[tuple[str, date], Holdings]


def has_word(label: str, role: str) -> bool:
    return not ROW_WORDS[role].isdisjoint(label.split()) or any(
        " " in phrase and phrase in label for phrase in ROW_WORDS[role]
    )


class HoldingsReader:
    def __init__(self, reader: TableReader, book: Book) -> None:
        self.reader, self.book = reader, book
        self.reading, self.table = reader.reading, reader.table
        self.groups: dict[tuple[str, date], Holdings] = {}
        self.last: Holdings | None = None
        self.unclaimed: list[tuple[Labelled, Holdings | None]] = []
        self.widths = {len(row.cells) for row in self.table.rows[:50] if len(row.filled) > 2}
        self.sparse = not {"quantity", "code", "price"} & reader.by_meaning.keys()
        self.carried: dict[int, str] = {}

    def read(self) -> None:
        for row in self.table.above:
            self.unclaimed += [
                (f, None) for f in labelled(row, titles=False) if f.meaning in AMOUNTS
            ]
        if self.table.format != "json":
            for row in self.table.rows[-30:]:  # A date or a currency may stand at the foot.
                for found in labelled(row, titles=False) if len(row.filled) <= 2 else ():
                    if found.meaning in ("as_of", "created", "currency"):
                        self.reader.titles.setdefault(found.meaning, found)
        previous = self.table.header
        for row in self.table.rows:
            self.take(row, previous)
            previous = row
        self.claim_labelled()

    def take(self, row: Row, previous: Row) -> None:
        reader, role = self.reader, ""
        if self.table.format != "json" and len(row.cells) - row.cells.count("") <= 2:
            role = self.short_row(row, previous)
        if not role and (fixed := self.straighten(row)):
            row = self.fill_down(fixed)
            role = self.role_of(row)
            if role == "position":
                self.position(account_line(reader, row))
                self.reading.roles[role] += 1
                return
            if role == "cash":
                self.cash(account_line(reader, row))
            elif role in AMOUNTS:
                self.total(row, role)
            elif role == "total" and self.last:
                self.last.subtotalled = self.last.invested
        self.reading.account_for(
            "total" if role in ("total_value", "invested") else role or "note",
            self.table.place(row),
            row.cells,
        )

    def short_row(self, row: Row, previous: Row) -> str:
        """A label and its value, a section's title or a footnote. Blank if it may be more."""
        reader, filled = self.reader, row.filled
        value = reader.by_meaning.get("value")
        if value and len(filled) == 2 and "".join(row.cells[value.index : value.index + 1]):
            return ""
        for found in labelled(row, titles=False):
            if found.meaning in AMOUNTS:
                self.unclaimed.append((found, self.last))
                return "cash" if found.meaning == "cash" else "total"
            if found.meaning == "account":
                reader.titles["account"] = found
            return "note"
        if len(filled) == 2:
            is_holding = reader.text(row, "code") and reader.text(row, "holding")
            is_holding = is_holding or is_figure(reader.text(row, "quantity"))
            return "" if is_holding and max(map(len, filled)) < 80 else "note"
        if filled[0] in reader.parties.accounts or filled[0] in reader.parties.stated_accounts:
            reader.titles["account"] = Labelled("account", "Account", filled[0], row)
            return "note"
        # Where rows hold only a name and a value, a name alone has lost its value.
        follows = int(row.label) == int(previous.label) + 1 and len(row.cells) > 1
        named = reader.text(row, "holding") and len(filled[0]) < 60 and not filled[0].endswith(".")
        return "" if is_figure(filled[0]) or (self.sparse and follows and named) else "note"

    def straighten(self, row: Row) -> Row | None:
        """The row with its values under their own columns, or None to leave it out."""
        reader = self.reader
        name = reader.text(row, "holding")
        if self.table.format == "json":
            return row
        if overflows(reader, row):
            why = "has more cells than the header"
        elif (
            name[:1] in "0123456789-$£€("
            and is_figure(name)
            and not is_figure(reader.text(row, "value"))
        ):
            why = f"has the number {quoted(name)} where a name should be, so may be a column out"
        elif (
            len(row.cells) <= self.last_figure_column
            and len(row.cells) < max(self.widths, default=0)
            and any(map(is_figure, row.cells[1:]))
        ):
            why = "has fewer cells than the other rows, so may be a column out"
        else:
            return row
        text = f"{self.table.place(row)} ({quoted(', '.join(row.filled))}) {why}. How is it read?"
        answer = self.reading.ask(f"row:{self.table.sheet}:{row.label}", text, SLIPS)
        cells = list(row.cells)
        first = next((index for index, cell in enumerate(cells) if index and is_figure(cell)), 1)
        if answer == "right":
            cells.insert(first, "")
        elif answer == "left":
            spill = max(first - 2, 0)
            cells[spill:first] = [", ".join(filter(None, cells[spill:first]))] if first > 1 else []
        return Row(row.label, tuple(cells)) if answer not in ("", "skip") else None

    @property
    def last_figure_column(self) -> int:
        column = self.reader.by_meaning.get("value")
        return column.index if column else 0

    def fill_down(self, row: Row) -> Row:
        """An account, client or date that is written once for a group of rows holds for them all."""
        if self.table.format == "json" or "" not in row.cells:
            self.carried = dict(enumerate(row.cells))
            return row
        cells = list(row.cells)
        if self.reader.text(row, "account"):
            self.carried = dict(enumerate(cells))
        elif self.role_of(row) in ("position", "cash"):
            for meaning in ("account", "client", "as_of"):
                column = self.reader.by_meaning.get(meaning)
                if (
                    column
                    and column.index < len(cells)
                    and not cells[column.index]
                    and (above := self.carried.get(column.index))
                ):
                    cells[column.index] = above
                    self.reading.assume(
                        f"A blank {quoted(column.name)} is read as the one above it."
                    )
        return Row(row.label, tuple(cells))

    def label(self, row: Row) -> str:
        text = self.reader.text
        named = text(row, "holding") or text(row, "code") or text(row, "asset_class")
        return named or next(
            (
                cell
                for cell in row.filled
                if not is_figure(cell) and LABELS.get(words(cell)) in AMOUNTS
            ),
            "",
        )

    def role_of(self, row: Row) -> str:
        text = self.reader.text
        if self.table.format == "json" and text(row, "record_id"):
            return "position"
        label, code = self.label(row), text(row, "code")
        plain, quantity = words(label), text(row, "quantity")
        cashlike = (
            has_word(plain, "cash")
            or words(text(row, "asset_class")) in ROW_WORDS["cash"]
            or code.upper() == "CASH"
        )
        if plain and not cashlike and not has_word(plain, "total") and plain not in LABELS:
            first = LABELS.get(words(row.filled[0]))
            return first if first in ("total_value", "invested") and not quantity else "position"
        exact = LABELS.get(plain) or LABELS.get(read_heading(label).phrase)
        coded = bool(
            code
            and code != label
            and not has_word(words(code), "cash")
            and not has_word(words(code), "total")
        )
        if exact == "cash" and not (
            coded and quantity and text(row, "price") and not self.at_par(row)
        ):
            return (
                "cash"
                if not has_word(plain, "total") or not (self.last and self.last.cash_rows)
                else "total"
            )
        if exact in ("total_value", "invested") and not coded and not text(row, "price"):
            return str(exact)
        if cashlike and not has_word(plain, "total"):
            held = is_figure(quantity) and (
                not self.at_par(row) or (coded and has_word(plain, "fund"))
            )
            if held or (coded and has_word(plain, "fund")):
                return "position"
            if (
                plain.split()[:1] == ["cash"] and "quantity" in self.reader.by_meaning
            ) or not has_word(plain, "fund"):
                return "cash"
        elif coded or (plain and is_figure(quantity) and text(row, "price")):
            return "position"
        elif not is_figure(text(row, "value")):
            return "note" if not is_figure(quantity) else "position"
        elif has_word(plain, "subtotal") or self.sums_rows_above(row):
            return "total"
        elif plain and (is_figure(quantity) or has_word(plain, "fund")):
            return "position"
        question = f"{self.table.place(row)} ({quoted(', '.join(row.filled))}): what is this row?"
        return self.reading.ask(f"role:{self.table.sheet}:{row.label}", question, ROLES) or "note"

    def amount(self, row: Row, meaning: str) -> Decimal | None:
        column = self.reader.by_meaning.get(meaning)
        account = self.last.positions[0].account if self.last and self.last.positions else ""
        value = (
            column and self.reader.value(column, self.reader.text(row, meaning), row, account)[0]
        )
        return Decimal(value) if value else None

    def at_par(self, row: Row) -> bool:
        return self.amount(row, "price") == 1 or self.amount(row, "quantity") == self.amount(
            row, "value"
        )

    def sums_rows_above(self, row: Row) -> bool:
        if not self.last:
            return False

        def worth(group: Holdings) -> Decimal:
            return group.invested + sum(Decimal(cell.value or 0) for cell in group.cash_rows)

        last = self.last
        sums = (
            last.invested,
            last.invested - last.subtotalled,
            worth(last),
            worth(last) - last.subtotalled,
            worth(last) - last.invested,
            sum(map(worth, self.groups.values())),
        )
        return self.amount(row, "value") in sums

    def group(self, line: Line) -> Holdings:
        key = line.account, self.reader.date_of(line, "as_of")
        if key not in self.book:
            self.book[key] = Holdings(self.reader)
        self.last = self.groups[key] = self.book[key]
        if "value" in line.values:
            self.last.currencies.add(line.units["value"])
        self.key = key
        return self.last

    def position(self, line: Line) -> None:
        group, values = self.group(line), line.values
        instrument = instrument_id(values.get("code", ""), values.get("holding", ""))
        draft = self.reader.draft(
            line, "", self.key[1], account=line.account, instrument=instrument
        )
        group.positions.append(draft)
        value = Decimal(values.get("value", 0))
        group.invested = EXACT.add(group.invested, value)
        group.missing += "value" not in values
        if not draft.record_id:
            stem = instrument or instrument_id("", values.get("asset_class", "unnamed"))
            order = values.get("holding", ""), Decimal(values.get("quantity", 0)), value
            group.unnamed[stem].append((order, draft))

    def cell(self, line: Line, meaning: str) -> Cell:
        column = self.reader.by_meaning["value"]
        place = (
            f"row {line.row.label}, {self.reader.column_place(column)}"
            if line.row.label.isdigit()
            else line.row.label
        )
        name = self.label(line.row).rstrip(": ")[:100] or meaning
        raw = self.reader.text(line.row, "value")
        return Cell(
            name, raw, line.values.get("value"), meaning, line.units.get("value", ""), place
        )

    def cash(self, line: Line) -> None:
        self.group(line).cash_rows.append(self.cell(line, "cash"))

    def total(self, row: Row, meaning: str) -> None:
        reader = self.reader
        raw, account = reader.text(row, "value"), reader.text(row, "account")
        if account and words(account) not in LABELS and raw:
            line = account_line(
                reader,
                row,
                [c for c in reader.columns if c.meaning in ("value", "as_of", "client")],
            )
            same = self.last and self.key[0] == line.account and "as_of" not in line.values
            (self.last if same and self.last else self.group(line)).stated.append(
                self.cell(line, meaning)
            )
        elif is_figure(raw):
            column = reader.by_meaning["value"]
            heading = column.heading._replace(unit=column.unit)
            label = self.label(row).rstrip(": ") or meaning
            self.unclaimed.append((Labelled(meaning, label, raw, row, heading), self.last))
        if self.last:
            self.last.subtotalled = self.last.invested

    def claim_labelled(self) -> None:
        """Give each labelled amount to its account. One that covers them all is checked here."""
        if self.unclaimed and not self.groups:
            self.group(account_line(self.reader, Row(self.table.header.label, ())))
        groups = list(self.groups.values())
        owner = {id(group): account for (account, _), group in self.groups.items()}
        closing = {id(near) for _, near in self.unclaimed if near}
        for found, near in self.unclaimed:
            group = near or groups[0]
            unit = min(group.currencies) if len(group.currencies) == 1 else ""
            cell = self.reader.labelled_cell(found, found.meaning, owner[id(group)], unit)
            invested = sum(each.invested for each in groups)
            cash = sum(Decimal(c.value or 0) for each in groups for c in each.cash_rows)
            if len(groups) == 1:
                group.stated.append(cell)
            elif Decimal(cell.value or 0) in (
                (cash,) if cell.meaning == "cash" else (invested, invested + cash)
            ):
                continue
            elif near and len(closing) > 1:
                near.stated.append(cell)
            elif cell.meaning == "cash":
                self.reading.problem(
                    f"{self.table.place(found.row)} states cash, but not for which of the accounts."
                )
            else:
                group.stated.append(replace(cell, meaning="", note=str(invested + cash)))
