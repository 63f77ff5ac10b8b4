"""Reading one table's cells, once its columns are understood."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from sources.cells import UNITS, Cell, home_currency, pack
from sources.importing.columns.column import Column, rank
from sources.importing.columns.labels import IN_A_TITLE, Labelled
from sources.importing.columns.notation import Notation
from sources.importing.columns.said_roles import SaidRoles
from sources.importing.columns.understood import UnderstoodTable
from sources.importing.dialogue import quoted
from sources.importing.formats.json_files import ABSENT
from sources.importing.formats.tables import Row
from sources.importing.horizons import read_horizon
from sources.importing.known import Origin
from sources.importing.records.accounts import Accounts, Whose
from sources.importing.records.combining import combined_cell, combined_text
from sources.importing.records.draft_records import Draft, to_json
from sources.importing.records.parties import Called, Parties
from sources.importing.values import (
    BLANKS,
    NO_CURRENCY,
    BadValue,
    Shortened,
    date_orders,
    decimal_marks,
    is_currency,
    read_date,
    read_figure,
    scaled,
    unit_named,
)
from sources.kinds import KINDS, Kind
from sources.vocabulary import type_of

DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
FOOTNOTE_MARKS = re.compile(r"( \*\w{1,2})+$")
POWERS = {"GBX": -2, "fraction": 2, "bps": -2}


@dataclass(slots=True)
class Line:
    """One row, read."""

    row: Row
    account: str
    packed: list[list[Any]] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)  # By meaning, without the missing ones.
    units: dict[str, str] = field(default_factory=dict)


def names_the_holder(column: Column) -> bool:
    """A bare "Name" is the client's only when it has been read so."""
    unread = not column.meaning and column.heading.phrase not in ("name", "client", "customer")
    return (column.meaning == "name" and not column.is_part) or (
        unread and rank(column.heading, "name") is not None
    )


def signed(value: str, sign: str) -> str:
    if sign == "as-written":
        return value
    is_turned = sign == "reversed" and not value.startswith("-") and value.strip("0.")
    return f"-{value}" if is_turned else value.removeprefix("-")


def are_at_odds(written: str, stated: str) -> bool:
    """Pence under pounds, and "$" under some dollar, are only more or less exact."""
    both = {written, stated}
    agree = len(both) == 1 or both == {"GBP", "GBX"} or ("$" in both and both & set(DOLLARS))
    return not agree and NO_CURRENCY not in both and all(map(is_currency, both))


class TableReader:
    def __init__(
        self, understood: UnderstoodTable, notation: Notation, parties: Parties, drafts: list[Draft]
    ) -> None:
        """Each record that it reads joins `drafts`."""
        self.understood, self.notation, self.parties = understood, notation, parties
        self.dialogue, self.drafts = parties.dialogue, drafts
        self.table, self.kind, self.source = understood.table, understood.kind, understood.source
        self.columns, self.by_meaning = understood.columns, understood.by_meaning
        self.saved = understood.saved
        self.titles = dict(understood.titles)  # Rows among the records can add to these.
        self.parts, self.said_roles = understood.parts, SaidRoles(self.dialogue, self.saved)
        self.accounts = Accounts(understood, self.titles, parties)
        self.holder = next(filter(names_the_holder, self.columns), None)
        described = {
            column.name: {
                "meaning": "" if column.is_part else column.meaning,
                "place": self.column_place(column),
            }
            for column in self.columns
        }
        self.origin = Origin(self.table.sheet, self.kind, described)
        self.objectives: Counter[tuple[str, str]] = Counter()  # By client and day, so far.

    def column_place(self, column: Column) -> str:
        return "" if self.table.format == "json" else f"column {xl_col_to_name(column.index)}"

    def text(self, row: Row, meaning: str) -> str:
        if meaning in self.parts:
            return combined_text(self.parts[meaning], row)
        column = self.by_meaning.get(meaning)
        raw = row.cells[column.index] if column and column.index < len(row.cells) else ""
        return "" if len(raw) < 5 and raw.casefold() in BLANKS else raw

    def title(self, meaning: str) -> str:
        return self.titles[meaning].raw if meaning in self.titles else ""

    def whose(self, row: Row) -> Whose:
        return self.accounts.of(row, self.text(row, "account") or self.title("account"))

    def note_name(self, row: Row, subject: str) -> None:
        """Whom the file takes an account or a client to be, which is checked at the end."""
        name = (self.holder.cell(row) if self.holder else "") or self.title("name")
        if name and subject and (subject, name) not in self.parties.called:
            title = None if self.holder and self.holder.cell(row) else self.titles["name"]
            place = self.table.place(title.row if title else row)
            is_labelled = not title or title.label != IN_A_TITLE
            self.parties.called[subject, name] = Called(place, self.saved, is_labelled)

    def read(self, row: Row, account: str, columns: list[Column] | None = None) -> Line:
        line, parts = Line(row, account), dict[str, list[Cell]]()
        for column in columns or self.columns:
            raw = row.cells[column.index] if column.index < len(row.cells) else ""
            if raw is ABSENT:
                continue
            value, unit = self.value(column, raw, row, account)
            if column.is_part:
                part = Cell(column.name, raw, value, column.meaning, unit)
                parts.setdefault(column.meaning, []).append(part)
                line.packed.append([column.name, raw, str(raw) or None])
                continue
            cell: list[Any] = [column.name, raw, value]
            described = self.origin.columns[column.name]
            if unit and unit != described.setdefault("unit", unit):
                cell.append({"unit": unit})
            if column.meaning != described["meaning"]:
                cell[3:] = [{"meaning": column.meaning, "unit": unit}]
            elif not unit and value is not None:
                described.setdefault("unit", "")
            line.packed.append(cell)
            if value is not None:
                line.values[column.meaning], line.units[column.meaning] = value, unit
        for meaning, cells in parts.items():
            order = [column.name for column in self.parts.get(meaning, ())]
            whole = combined_cell(cells, order, self.table.place(row), self.dialogue)
            line.packed += pack([whole])
            if whole.value is not None:
                line.values[meaning], line.units[meaning] = whole.value, whole.unit
        return line

    def value(self, column: Column, raw: str, row: Row, account: str) -> tuple[str | None, str]:
        kind = type_of(column.meaning)
        if column.meaning == "holding" and " *" in raw:
            return FOOTNOTE_MARKS.sub("", raw), ""
        if kind == "text":
            return (None if len(raw) < 5 and raw.casefold() in BLANKS else str(raw)), ""
        try:
            if kind == "date":
                return read_date(raw, column.order), ""
            if kind == "years" and (in_words := read_horizon(raw)):
                return in_words
            value, written = read_figure(raw, column.mark)
            if value is None:
                return None, ""
            if column.sign and column.meaning != "base_value":
                value = signed(value, column.sign)
            if kind == "money":
                return self.money(value, written, column, row, account, raw)
            if written and written not in {"percent": ("%", "bps"), "years": ("years",)}.get(
                kind, ()
            ):
                raise BadValue(f"is in {written}, which does not suit this column")
            power = POWERS.get(written or column.unit, 0) if kind == "percent" else 0
            power += self.power(column, raw) if kind != "percent" or column.scale_is_said else 0
            return (scaled(value, power) if power else value), UNITS.get(kind, "")
        except BadValue as error:
            self.dialogue.problem(
                f"{self.table.place(row)}, {quoted(column.name)}: {quoted(raw)} {error}."
            )
            return None, ""

    def money(
        self, value: str, written: str, column: Column, row: Row, account: str, raw: str
    ) -> tuple[str, str]:
        stated = column.unit
        at_odds = written and stated and are_at_odds(written, stated)
        # A foreign share's price has its own symbol, so `prices.py` decides whether to ask.
        if at_odds and (column.meaning != "price" or self.answer(f"symbols:{column.name}")):
            written = written if self.ask_which_currency(column, row, raw) == "cell" else ""
        if not stated and column.currency_column is not None:
            text = "".join(row.cells[column.currency_column : column.currency_column + 1])
            if text.casefold() not in BLANKS and not (stated := unit_named(text) or ""):
                raise BadValue(f"stands beside {quoted(text)}, which is not a currency")
        unit = written or stated or self.currency(account)
        if not is_currency(unit):
            # A bond's price is a percentage of its face value.
            if unit != "%" or column.meaning != "price":
                raise BadValue("is not an amount of money")
            unit = self.currency(account)
        if unit == "$":
            hints = (stated, self.dialogue.options.currency, self.parties.currency_of(account))
            unit = next((hint for hint in hints if hint in DOLLARS), "USD")
        power = self.power(column, raw)
        if unit == "GBX":
            unit, power = "GBP", power + POWERS[unit]
        return (scaled(value, power) if power else value), unit

    def answer(self, key: str) -> str:
        """The answer that was given or that the layout remembers. Nothing is asked."""
        return self.dialogue.answer(key, self.saved.get(key, ""))

    def ask_which_currency(self, column: Column, row: Row, raw: str) -> str:
        key = f"symbols:{column.name}"
        return self.dialogue.ask(
            key,
            f"{self.table.place(row)} has {quoted(raw)} under {quoted(column.name)}, which is in "
            f"{column.unit}. Which is right?",
            {"header": f"The column, so it is {column.unit}", "cell": "The cell’s own symbol"},
            self.saved.get(key, ""),
        )

    def power(self, column: Column, raw: str) -> int:
        """How many zeros the file leaves off. A workbook may only hide them, and hold them all."""
        power, title = column.scale, self.titles.get("currency")
        if column.scale_is_said:
            return power
        if title and not power and type_of(column.meaning) == "money" and column.meaning != "price":
            power = title.heading.scale
        return max(power - raw.hidden_zeros, 0) if isinstance(raw, Shortened) else power

    def currency(self, account: str) -> str:
        """The currency of an amount that names none."""
        if stated := unit_named(self.title("currency")) or self.dialogue.options.currency:
            return stated
        if any(column.unit == "GBX" for column in self.columns):
            known, why = "GBP", "its prices are in pence"
        else:
            known, why = self.parties.currency_of(account), "that is the account’s currency"
        if not known and self.kind in (Kind.RESPONSE, Kind.PERSON_FACT, Kind.FIRM_FACT):
            known, why = home_currency(), "that is the firm’s currency"
        if saved := self.saved.get("currency"):
            known, why = (saved if known in ("", saved) else ""), "the layout says so"
        if known:
            self.dialogue.assume(f"Amounts with no currency are read as {known}, since {why}.")
        elif account or KINDS[self.kind].about != "account":  # The account may yet settle it.
            self.dialogue.need(
                "currency", "The file does not say which currency its amounts are in."
            )
        return known or NO_CURRENCY

    def alone(self, column: Column, meaning: str, raw: str) -> Column:
        """How to read one value that has no column of its own kind to go by."""
        where = quoted(column.name)
        column = replace(column, meaning=meaning)
        if type_of(meaning) == "date":
            column.order = self.notation.order(date_orders([raw]), where, self.saved, self.dialogue)
        elif type_of(meaning) != "text":
            column.mark = self.notation.mark(decimal_marks([raw]), where, self.saved, self.dialogue)
        return column

    def labelled_cell(self, found: Labelled, meaning: str, account: str, unit: str = "") -> Cell:
        heading = found.heading
        column = Column(0, found.label, heading, unit=heading.unit or unit, scale=heading.scale)
        if worth := self.by_meaning.get("value"):
            column.sign = worth.sign if heading.phrase == worth.heading.phrase else ""
            if not column.scale or (worth.scale_is_said and heading.phrase == worth.heading.phrase):
                column.scale, column.scale_is_said = worth.scale, worth.scale_is_said
        value, unit = self.value(
            self.alone(column, meaning, found.raw), found.raw, found.row, account
        )
        place = f"row {found.row.label}" if found.row.label.isdigit() else found.row.label
        return Cell(found.label[:100], found.raw, value, meaning, unit, place)

    def date_of(self, line: Line, *meanings: str) -> date:
        """The row's own date, or else the one given for the file, or else the file's own."""
        for meaning in meanings:
            if meaning in line.values:
                return date.fromisoformat(line.values[meaning])
        # A lasting record holds until it changes, and the plan dates it.
        if (as_of := self.file_date()) == date.min and not KINDS[self.kind].lasting:
            if any(meaning in self.by_meaning for meaning in meanings):
                self.dialogue.need("as_of", f"{self.table.place(line.row)} has no date.")
            self.dialogue.need("as_of", "The file does not say which date its records are for.")
        return as_of

    def file_date(self) -> date:
        given = self.dialogue.options.as_of
        found = self.titles.get("as_of") or self.titles.get("created")
        if given:
            if found:
                self.dialogue.assume(f"The date given is used, though the file says {found.raw}.")
            return given
        if found and (value := self.labelled_cell(found, "as_of", "").value):
            if found.meaning == "created":
                self.dialogue.assume(f"The date is taken from row {found.row.label}: {found.raw}.")
            return date.fromisoformat(value)
        return date.min

    def draft(self, line: Line, record_id: str, as_of: date, **about: Any) -> Draft:
        record_id = line.values.get("record_id", record_id)
        if len(record_id) > 120 or not record_id.isprintable():
            place = self.table.place(line.row)
            self.dialogue.problem(f"{place}: a record id is one line of at most 120 characters.")
        draft = Draft(
            self.source,
            self.kind,
            record_id,
            as_of,
            self.origin,
            line.row.label,
            to_json(line.packed),
            **about,
        )
        self.drafts.append(draft)
        return draft
