"""How a file writes its figures and dates: decimal marks, date order and units."""

from collections.abc import Mapping
from decimal import Decimal
from itertools import islice

from django.conf import settings

from sources.doubts import RATES
from sources.importing.columns.column import Column
from sources.importing.columns.strays import SIGNS
from sources.importing.dialogue import Dialogue, quoted
from sources.importing.formats.tables import Table
from sources.importing.values import (
    BadValue,
    Typed,
    date_orders,
    decimal_marks,
    read_figure,
    unit_named,
    whole_date,
)
from sources.vocabulary import FIGURES, type_of

MARKS = {"point": ".", "comma": ","}
ORDERS = {"day-first": "day first", "month-first": "month first"}
SCALES = {"1": 0, "1000": 3, "1000000": 6}


class Notation:
    """A column's own values decide. Failing that the rest of the file does, or an admin."""

    def __init__(self) -> None:
        self.marks: set[str] = set()
        self.orders: set[str] = set()
        self.in_pounds_or_dollars = False
        self.seen: dict[int, dict[str, str]] = {}

    def observe(self, table: Table, columns: list[Column]) -> None:
        for column in columns:
            kind = type_of(column.meaning)
            if kind in FIGURES:
                self.seen[id(column)] = decimal_marks(column.texts(table))
                self.marks |= self.seen[id(column)].keys() - {"?"}
                shown = column.name + next(column.texts(table), "")
                self.in_pounds_or_dollars |= "£" in shown or "$" in shown
            elif kind == "date" or any(map(whole_date, islice(column.texts(table), 3))):
                self.seen[id(column)] = date_orders(column.texts(table))
                self.orders |= self.seen[id(column)].keys() - {"?"}

    def observe_labelled(self, raw: str) -> None:
        self.orders |= date_orders([raw]).keys() - {"?"}
        self.marks |= decimal_marks([raw]).keys() - {"?"}

    def settle(
        self, table: Table, column: Column, saved: Mapping[str, str], dialogue: Dialogue
    ) -> None:
        kind, examples = type_of(column.meaning), self.seen.get(id(column), {})
        where = f"Column {quoted(column.name)}"
        column.unit, column.scale = column.heading.unit, column.heading.scale
        key = f"unit:{column.name}"
        if said := dialogue.answer(key, saved.get(key, "")):
            column.unit = unit_named(said) or column.unit
        key = f"scale:{column.name}"
        if scale := dialogue.said(key, SCALES, saved.get(key, "")):
            column.scale, column.scale_is_said = SCALES[scale], True
        key = f"sign:{column.name}"
        column.sign = dialogue.said(key, SIGNS, saved.get(key, ""))
        if kind == "date":
            column.order = self.order(examples, where, saved, dialogue)
        elif kind in FIGURES:
            if kind in ("percent", "years") and examples.keys() == {"?"}:
                examples = {"." if "." in examples["?"] else ",": ""}  # Nobody pays 1,250%.
            column.mark = self.mark(examples, where, saved, dialogue)
        if kind == "percent" and (not column.unit or (table.format == "xls" and not said)):
            column.unit = self.percent_unit(table, column, dialogue)

    def mark(
        self, examples: dict[str, str], where: str, saved: Mapping[str, str], dialogue: Dialogue
    ) -> str:
        proved = examples.keys() - {"?"}
        if len(proved) == 2:
            dialogue.problem(
                f"{where} mixes decimal points and decimal commas: {quoted(examples['.'])} and "
                f"{quoted(examples[','])}. Write them all one way."
            )
        if proved or "?" not in examples:
            return max(proved, default=".")
        if len(self.marks) == 1:
            return next(iter(self.marks))
        example = examples["?"]
        said = "decimal" in saved or "decimal" in dialogue.options.answers
        if "," in example and self.in_pounds_or_dollars and not (self.marks or said):
            return "."  # Neither pounds nor dollars are written with a decimal comma.
        choices = {word: str(read_figure(example, mark)[0]) for word, mark in MARKS.items()}
        question = (
            f"{where} holds {quoted(example)}, and nothing in the file shows whether its decimal "
            "mark is a point or a comma. Which number is it?"
        )
        return MARKS[
            dialogue.ask("decimal", question, choices, saved.get("decimal", "")) or "point"
        ]

    def order(
        self, examples: dict[str, str], where: str, saved: Mapping[str, str], dialogue: Dialogue
    ) -> str:
        proved = examples.keys() - {"?"}
        if len(proved) == 2:
            dialogue.problem(
                f"{where} mixes dates written day first and month first: "
                f"{quoted(examples['day-first'])} and {quoted(examples['month-first'])}."
            )
        if proved or "?" not in examples:
            return min(proved, default="day-first")
        if len(self.orders) == 1:
            return next(iter(self.orders))
        usual = saved.get("dates") or ("" if self.orders else settings.CITEBOUND_DATE_ORDER)
        question = f"{where} holds {quoted(examples['?'])}. Is that day first or month first?"
        order = dialogue.ask("dates", question, ORDERS, usual)
        if order:
            dialogue.assume(f"Dates such as {quoted(examples['?'])} are read {ORDERS[order]}.")
        return order or "day-first"

    def percent_unit(self, table: Table, column: Column, dialogue: Dialogue) -> str:
        """A spreadsheet shows 0.0115 as 1.15%, and an export may hold either."""
        bare = []
        for raw in column.texts(table):
            try:
                value, unit = read_figure(raw, column.mark)
            except BadValue:
                continue
            if (
                value
                and not unit
                and Decimal(value)
                and (not column.unit or isinstance(raw, Typed))
            ):
                bare.append(abs(Decimal(value)))
        is_charge = column.meaning in (*RATES, "initial_fee", "reduction_in_yield")
        if not bare or max(bare) > Decimal("0.05" if is_charge else 1):
            return column.unit or "%"
        example = max(bare)
        choices = {"percent": f"{example:f}%", "fraction": f"{(example * 100).normalize():f}%"}
        question = (
            f"Column {quoted(column.name)} holds {example:f} with no per cent sign. "
            "Is that a percentage or a fraction?"
        )
        return unit_named(dialogue.ask(f"unit:{column.name}", question, choices)) or "%"
