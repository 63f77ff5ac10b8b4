"""Gathering a holdings table's rows by account and date."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from sources.cells import Cell
from sources.importing.columns.labels import AMOUNTS, Labelled, labelled, said_to_be
from sources.importing.columns.said_roles import Holding
from sources.importing.columns.titles import names_an_account, undated
from sources.importing.formats.tables import Row
from sources.importing.headers import says
from sources.importing.records.book import Book, Entry, Holdings
from sources.importing.records.cash import CashColumn, cash_cell, settle_labels
from sources.importing.records.lines import Line, TableReader
from sources.importing.records.owners import account_line
from sources.importing.records.prices import Prices
from sources.importing.records.row_records import instrument_id
from sources.importing.records.row_repairs import RowRepairs
from sources.importing.records.row_roles import RowRoles, is_telling, stated
from sources.importing.values import EXACT, is_figure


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
        self.roles = RowRoles(reader, self.is_a_sum, self.opens_an_account)
        self.repairs, self.prices = RowRepairs(reader), Prices(reader)
        self.is_grid = self.table.format != "json"
        columns = reader.by_meaning.keys()
        self.particulars = list(columns & {"code", "price"} or columns & {"quantity"})
        self.groups: dict[Holdings, None] = {}
        self.last: Holdings | None = None
        self.claims: list[Claim] = []
        self.cash_column = CashColumn(reader)
        self.running = Decimal(0)

    def read(self) -> None:
        self.claims += [Claim(f) for f in self.reader.understood.stated if f.meaning in AMOUNTS]
        for row in self.table.rows[-30:] if self.is_grid else ():  # These may stand at the foot.
            for found in labelled(row, titles=False) if len(row.filled) <= 2 else ():
                if found.meaning in ("as_of", "created", "currency") and self.said(row) != "note":
                    self.reader.titles.setdefault(found.meaning, found)
        previous = self.table.header
        starts = self.wrappers_by_their_totals()
        for row in self.table.drain():
            self.reader.accounts.part = starts.get(row.label, self.reader.accounts.part)
            role = self.take(row, previous)
            if role == "position":
                self.dialogue.roles[role] += 1
            else:
                self.dialogue.account_for(role, self.table.place(row), row.cells)
            previous = row
        self.prices.finish()
        is_stated = any(claim.found.meaning == "cash" for claim in self.claims)
        self.running += self.cash_column.settle(is_stated=is_stated)
        self.settle_claims()
        for group in self.groups:
            settle_labels(group)

    def wrappers_by_their_totals(self) -> dict[str, str]:
        """The first row of each section that ends in a total such as "ISA total", with its name."""
        rows, starts, first = self.table.rows if self.is_grid else [], {}, 0
        for index, row in enumerate(rows):
            label = "" if self.reader.text(row, "quantity") else self.roles.label(row)
            if is_telling(label) and says(label, "total") and says(label, "wrapper"):
                starts[rows[first].label] = " ".join(
                    w for w in label.split() if not says(w, "total")
                )
                first = index + 1
        return starts if len(set(starts.values())) > 1 and not self.reader.accounts.wrappers else {}

    def said(self, row: Row) -> str:
        roles, text = self.reader.said_roles, self.reader.text
        if not (roles.any_placed or roles.any_saved):
            return ""
        has_units, holding = is_figure(text(row, "quantity")), None
        if has_units or is_figure(text(row, "value")):
            holding = Holding(self.reader.whose(row).account, self.roles.label(row), has_units)
        role = roles.of(self.table, row, holding)
        return "position" if role == "record" else role

    def take(self, row: Row, previous: Row) -> str:
        """Read the row, and return its role."""
        said = self.said(row)
        if said == "title":
            self.title(row, is_said=True)
        if said in ("title", "note", "header"):
            return said
        if not said and self.is_grid and len(row.cells) - row.cells.count("") <= 2:
            return self.short_row(row, previous) or self.full_row(row, "")
        if said and not self.reader.text(row, "value") and (amounts := said_to_be(said, row)):
            self.claims += [Claim(found, self.last) for found in amounts]
            return said
        return self.full_row(row, said)

    def title(self, row: Row, *, is_said: bool = False) -> None:
        """A title among the rows may begin another account."""
        text = undated(" ".join(row.filled))
        if is_said or (len(text) < 80 and not text.endswith(".") and names_an_account(text)):
            self.reader.accounts.part = text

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
            return found.meaning if found.meaning in AMOUNTS else "title"
        if len(filled) == 2:
            held = (text(row, "code") and text(row, "holding")) or is_figure(text(row, "quantity"))
            return "" if held and max(map(len, filled)) < 80 else "note"
        if filled[0] == text(row, "account") and filled[0] in reader.parties.known_accounts:
            self.repairs.above = row
        elif filled[0] in reader.parties.stated_accounts:
            reader.titles["account"] = Labelled("account", "Account", filled[0], row)
            return "title"
        # Where rows hold only a name and a value, a name alone has lost its value.
        follows = int(row.label) == int(previous.label) + 1 and len(row.cells) > 1
        named = text(row, "holding") and len(filled[0]) < 60 and not filled[0].endswith(".")
        is_title = says(filled[0], "wrapper") and not says(filled[0], "fund")
        if is_figure(filled[0]) or (follows and named and not (self.roles.itemised or is_title)):
            return ""
        self.title(row)
        return "title"

    def full_row(self, given: Row, said: str) -> str:
        row = self.repairs.straighten(given) if self.is_grid else given
        if not row:
            return "note"
        role = said or self.roles.of(row)
        if role == "cash" and not said and self.repeats_cash(row):
            return "total"
        has_only_cash = not self.reader.text(row, "value") and self.reader.text(row, "cash")
        if has_only_cash and role in ("cash", "note"):
            line = account_line(self.reader, self.repairs.fill_down(row))
            self.cash_column.note(line, self.group(line))
            return "cash"
        if role in ("position", "cash"):
            line = account_line(self.reader, self.repairs.fill_down(row) if self.is_grid else row)
            line = self.prices.checked(line) if role == "position" else line
            self.add(line, self.group(line), is_cash=role == "cash", is_said=bool(said))
        elif role != "note":
            if role != "total":
                self.total(row, role)
            if self.last:
                self.last.subtotalled = self.last.worth
        return role

    def opens_an_account(self, row: Row) -> bool:
        """Whether the row names an account of which no row has been read."""
        if not self.reader.text(row, "account"):
            return False
        return not self.last or self.last.account != self.reader.whose(row).account

    def repeats_cash(self, row: Row) -> bool:
        """Whether the row is a total of the cash rows above it."""
        same = self.last and not self.opens_an_account(row)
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
        as_of = self.reader.date_of(line, "as_of")
        if moved := self.dialogue.worked_out:
            as_of = date.fromisoformat(moved.get(f"day:{line.account}:{as_of}", str(as_of)))
        if (line.account, as_of) not in self.book:
            self.book[line.account, as_of] = Holdings(self.reader, line.account, as_of)
        self.last = self.book[line.account, as_of]
        self.groups[self.last] = None
        if "value" in line.values:
            self.last.currencies.add(line.units["value"])
        return self.last

    def add(self, line: Line, group: Holdings, *, is_cash: bool, is_said: bool) -> None:
        values, name = line.values, self.roles.label(line.row)
        value = Decimal(values.get("value", 0))
        instrument = instrument_id(values.get("code", ""), values.get("holding", ""))
        self.running += value
        if is_cash:
            group.cash_rows.append(
                cash_cell(self.reader, line, "value", name.rstrip(": ")[:100] or "cash")
            )
        else:
            draft = self.reader.draft(
                line, "", group.as_of, account=group.account, instrument=instrument
            )
            group.positions.append(draft)
            if "asset_class" in values:
                group.classed.append(draft)
            group.invested = EXACT.add(group.invested, value)
            group.missing += "value" not in values
        self.cash_column.note(line, group)
        repeats = bool(group.entries) and group.entries[-1].instrument == instrument
        entry = Entry(
            self.reader,
            line.row.label,
            name,
            instrument or name,
            value,
            values.get("quantity"),
            values.get("weight"),
            self.reader.whose(line.row),
            is_cash,
            is_said,
            is_bare=not any(values.get(each, name) != name for each in self.particulars)
            and ("holding" in values or "quantity" not in values),
            is_lot=repeats and any(says(cell, "lot") for cell in line.row.cells),
        )
        group.entries.append(entry)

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
        about = [each for each in reader.columns if each.meaning in ("as_of", "client", "cash")]
        if not near or self.opens_an_account(row) or reader.text(row, "as_of"):
            near = self.group(account_line(reader, row, about or [column]))
        if reader.text(row, "cash"):
            self.cash_column.note(reader.read(row, near.account, about), near)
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
            elif cell.meaning != "cash":
                for each in groups:
                    each.vouched_for = True
        for group, cells in sections.items():
            # Several rows called "Total", each right for its section, are subtotals.
            if len(cells) == 1 or sum(Decimal(c.value or 0) for c in cells) != group.worth:
                group.stated += cells
