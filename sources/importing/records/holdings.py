"""Gathering a holdings table's rows by account and date."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from sources.cells import Cell
from sources.importing.columns.labels import AMOUNTS, ROW_ROLES, Labelled, labelled
from sources.importing.formats.tables import Row
from sources.importing.records.draft_records import Draft
from sources.importing.records.lines import Line, TableReader
from sources.importing.records.row_records import account_line, instrument_id
from sources.importing.records.row_repairs import RowRepairs
from sources.importing.records.row_roles import RowRoles, says, stated
from sources.importing.values import EXACT, is_figure


@dataclass(eq=False)
class Holdings:
    """One account's rows on one date."""

    reader: TableReader
    account: str
    as_of: date
    positions: list[Draft] = field(default_factory=list)
    classed: list[Draft] = field(default_factory=list)  # The positions that name their asset class.
    invested: Decimal = Decimal(0)
    missing: int = 0
    currencies: set[str] = field(default_factory=set)
    cash_rows: list[Cell] = field(default_factory=list)
    stated: list[Cell] = field(default_factory=list)
    # Totals over the whole table, each with what the table's rows come to.
    overall: list[tuple[Cell, Decimal]] = field(default_factory=list)
    subtotalled: Decimal = Decimal(0)  # What the rows were worth at the last total or subtotal.

    @property
    def cash(self) -> Decimal:
        return sum((Decimal(cell.value or 0) for cell in self.cash_rows), Decimal(0))

    @property
    def worth(self) -> Decimal:
        return self.invested + self.cash


Book = dict[tuple[str, date], Holdings]


class Claim(NamedTuple):
    """An amount that the file states."""

    found: Labelled
    near: Holdings | None = None  # The account of the rows above it.
    section: Decimal | None = None  # What those rows come to since the last total.
    own: bool = False  # The claim's row names that account.


class HoldingsReader:
    def __init__(self, reader: TableReader, book: Book) -> None:
        self.reader, self.book = reader, book
        self.dialogue, self.table = reader.dialogue, reader.table
        self.roles, self.repairs = RowRoles(reader, self.is_a_sum), RowRepairs(reader)
        self.groups: dict[Holdings, None] = {}
        self.last: Holdings | None = None
        self.claims: list[Claim] = []
        self.running = Decimal(0)

    def read(self) -> None:
        for row in self.table.above:
            self.claims += [Claim(f) for f in labelled(row, titles=False) if f.meaning in AMOUNTS]
        is_grid = self.table.format != "json"
        for row in self.table.rows[-30:] if is_grid else ():  # These may stand at the foot.
            for found in labelled(row, titles=False) if len(row.filled) <= 2 else ():
                if found.meaning in ("as_of", "created", "currency"):
                    self.reader.titles.setdefault(found.meaning, found)
        previous = self.table.header
        for row in self.table.drain():
            is_short = is_grid and len(row.cells) - row.cells.count("") <= 2
            role = (is_short and self.short_row(row, previous)) or self.full_row(row, is_grid)
            if role == "position":
                self.dialogue.roles[role] += 1
            else:
                self.dialogue.account_for(role, self.table.place(row), row.cells)
            previous = row
        self.settle_claims()

    def short_row(self, row: Row, previous: Row) -> str:
        """The role of a label, a title or a footnote. No role, for a row that may be a holding."""
        reader, filled, text = self.reader, row.filled, self.reader.text
        index = reader.by_meaning["value"].index
        pairs = list(labelled(row, titles=False))
        has_value = len(filled) == 2 and any(row.cells[index : index + 1])
        if has_value and (not pairs or pairs[0].meaning in AMOUNTS):
            return ""
        for found in pairs:
            counts_units = found.raw == text(row, "quantity") and found.label == filled[0]
            if found.meaning == "cash" or (found.meaning in AMOUNTS and not counts_units):
                self.claims.append(Claim(found, self.last))
            elif found.meaning == "account":
                reader.titles["account"] = found
            return ROW_ROLES.get(found.meaning, "note")
        if len(filled) == 2:
            held = (text(row, "code") and text(row, "holding")) or is_figure(text(row, "quantity"))
            return "" if held and max(map(len, filled)) < 80 else "note"
        if filled[0] == text(row, "account") and filled[0] in reader.parties.known_accounts:
            self.repairs.above = row
        elif filled[0] in reader.parties.stated_accounts:
            reader.titles["account"] = Labelled("account", "Account", filled[0], row)
            return "note"
        # Where rows hold only a name and a value, a name alone has lost its value.
        follows = int(row.label) == int(previous.label) + 1 and len(row.cells) > 1
        named = text(row, "holding") and len(filled[0]) < 60 and not filled[0].endswith(".")
        return (
            ""
            if is_figure(filled[0]) or (follows and named and not self.roles.itemised)
            else "note"
        )

    def full_row(self, given: Row, is_grid: bool) -> str:
        row = self.repairs.straighten(given) if is_grid else given
        role = self.roles.of(row) if row else "note"
        if row and role in ("position", "cash"):
            if role == "cash" and self.repeats_cash(row):
                return "total"
            line = account_line(self.reader, self.repairs.fill_down(row) if is_grid else row)
            self.running += Decimal(line.values.get("value", 0))
            (self.position if role == "position" else self.cash)(line, self.group(line))
        elif row and role != "note":
            if role != "total":
                self.total(row, role)
            if self.last:
                self.last.subtotalled = self.last.worth
            return "total"
        return role

    def repeats_cash(self, row: Row) -> bool:
        """Whether the row is a total of the cash rows above it."""
        same = self.last and self.reader.text(row, "account") in ("", self.last.account)
        return bool(
            same and self.last and self.last.cash_rows and says(self.roles.label(row), "total")
        )

    def is_a_sum(self, amount: Decimal | None) -> bool:
        last = self.last
        return last is not None and amount in (
            *(last.invested, last.cash, last.worth),
            *(last.worth - last.subtotalled, self.running),
        )

    def group(self, line: Line) -> Holdings:
        key = line.account, self.reader.date_of(line, "as_of")
        if key not in self.book:
            self.book[key] = Holdings(self.reader, *key)
        self.last = self.book[key]
        self.groups[self.last] = None
        if "value" in line.values:
            self.last.currencies.add(line.units["value"])
        return self.last

    def position(self, line: Line, group: Holdings) -> None:
        values = line.values
        instrument = instrument_id(values.get("code", ""), values.get("holding", ""))
        draft = self.reader.draft(
            line, "", group.as_of, account=group.account, instrument=instrument
        )
        group.positions.append(draft)
        if "asset_class" in values:
            group.classed.append(draft)
        value = Decimal(values.get("value", 0))
        group.invested = EXACT.add(group.invested, value)
        group.missing += "value" not in values

    def cash(self, line: Line, group: Holdings) -> None:
        row = line.row
        column = self.reader.column_place(self.reader.by_meaning["value"])
        cell = Cell(
            name=self.roles.label(row).rstrip(": ")[:100] or "cash",
            raw=self.reader.text(row, "value"),
            value=line.values.get("value"),
            meaning="cash",
            unit=line.units.get("value", ""),
            place=f"row {row.label}, {column}" if column else row.label,
        )
        group.cash_rows.append(cell)

    def total(self, row: Row, meaning: str) -> None:
        reader, near = self.reader, self.last
        raw, account = reader.text(row, "value"), reader.text(row, "account")
        if not raw:
            return
        column = reader.by_meaning["value"]
        label = self.roles.label(row).rstrip(": ") or meaning
        found = Labelled(meaning, label, raw, row, column.heading._replace(unit=column.unit))
        if not account or stated(account):
            self.claims.append(Claim(found, near, near.worth - near.subtotalled if near else None))
            return
        if (
            not near
            or near.account != reader.parties.account_for(account)
            or reader.text(row, "as_of")
        ):
            about = [column for column in reader.columns if column.meaning in ("as_of", "client")]
            near = self.group(account_line(reader, row, about or [column]))
        self.claims.append(Claim(found, near, near.worth - near.subtotalled, own=True))

    def settle_claims(self) -> None:
        """Give each stated amount to its account, or check it against the whole table."""
        if self.claims and not self.groups:
            self.group(account_line(self.reader, Row(self.table.header.label, ())))
        groups = list(self.groups)
        cash = sum((group.cash for group in groups), Decimal(0))
        closed = {claim.near for claim in self.claims if claim.near}
        sections: dict[Holdings, list[Cell]] = defaultdict(list)
        for found, near, section, own in self.claims:
            group = near or groups[0]
            unit = min(group.currencies) if len(group.currencies) == 1 else ""
            cell = self.reader.labelled_cell(found, found.meaning, group.account, unit)
            amount = Decimal(cell.value or 0)
            whole = [cash] if cell.meaning == "cash" else [self.running, self.running - cash]
            if amount == section:
                sections[group].append(cell)
            elif own or len(groups) == 1 or (near and len(closed) > 1 and amount not in whole):
                group.stated.append(cell)
            elif cell.meaning == "cash" and amount != cash:
                place = self.table.place(found.row)
                self.dialogue.problem(f"{place} states cash, but not for which of the accounts.")
            elif amount not in whole:
                group.overall.append((cell, self.running))
        for group, cells in sections.items():
            # Several rows called "Total", each right for its section, are subtotals.
            if len(cells) == 1 or sum(Decimal(c.value or 0) for c in cells) != group.worth:
                group.stated += cells
