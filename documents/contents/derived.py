"""Derived fields: worked out from other fields each time, unrounded, and never stored."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from documents.blueprints.schema import Derived, Table
from documents.contents import tables
from sources.cells import display
from sources.vocabulary import MEANINGS, ValueType

if TYPE_CHECKING:
    from documents.contents import Entry

SIGNS = {"sum": " + ", "difference": " − ", "product": " × ", "ratio": " ÷ ", "group": "; "}


@dataclass(frozen=True)
class Result:
    value: str | None = None
    type: ValueType = "text"
    unit: str = ""
    grid: tables.Grid | None = None
    why_blank: str = ""

    @property
    def display(self) -> str:
        shown = display(self.value, self.type, self.unit)
        return f"{shown} in all" if self.grid else shown


def compute(entry: "Entry", spec: Derived) -> Result:
    inputs = entry.inputs
    for each in inputs:
        if not each.filled or each.absence == "not_available":
            return Result(
                why_blank=f"{each.title} is {'not available' if each.absence else 'blank'}."
            )
    if spec.operation == "group":
        return group(spec, inputs)
    # An attested "none held" is a known nothing, so a sum can pass over it.
    figures = [each for each in inputs if each.value is not None]
    if not figures or (spec.operation != "sum" and len(figures) != len(spec.inputs)):
        return Result(why_blank="An input has no figure.")
    currencies = sorted({each.unit for each in figures if each.type == "money"})
    if len(currencies) > 1:
        return Result(
            why_blank=f"Its inputs are in different currencies ({', '.join(currencies)})."
        )
    values = [Decimal(each.value or 0) for each in figures]
    first, last = values[0], values[-1]
    match spec.operation:
        case "sum":
            value = sum(values, Decimal(0))
        case "difference":
            value = first - last
        case "product":
            value = first * last / (100 if figures[-1].type == "percent" else 1)
        case "ratio":
            if not last:
                return Result(
                    why_blank=f"{figures[-1].title} is zero, and nothing can be divided by zero."
                )
            return Result(f"{first * 100 / last:f}", "percent", "%")
    return Result(f"{value:f}", figures[0].type, figures[0].unit)


def group(spec: Derived, inputs: list["Entry"]) -> Result:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    names: dict[str, str] = {}
    currencies = set()
    for each in inputs:
        assert isinstance(each.spec, Table)
        for row in each.stored.rows or []:
            if each.spec.total not in row["cells"]:
                return Result(why_blank=f"A row of {each.title} has no value.")
            value, currency = row["cells"][each.spec.total]
            name = tables.text_of(row, spec.by)
            sums[names.setdefault(name.casefold(), name)] += Decimal(value)
            currencies.add(currency)
    if len(currencies) > 1:
        return Result(
            why_blank=f"Its inputs are in different currencies ({', '.join(sorted(currencies))})."
        )
    total = sum(sums.values(), Decimal(0))
    if not total:
        return Result(why_blank="The holdings add up to nothing, so they have no shares.")
    currency = currencies.pop()

    def line(name: str, amount: Decimal) -> list[str]:
        return [
            name,
            display(f"{amount:f}", "money", currency),
            display(f"{amount * 100 / total:f}", "percent", "%"),
        ]

    ordered = sorted(sums.items(), key=lambda item: (-item[1], item[0]))
    grid = tables.Grid(
        head=[MEANINGS[spec.by].label, "Value", "Share"],
        figures=[False, True, True],
        rows=[line(*item) for item in ordered],
        total=line("Total", total),
        shares=tuple(amount * 100 / total for _, amount in ordered),
    )
    return Result(f"{total:f}", "money", currency, grid)


def formula(entry: "Entry") -> str:
    """The operation and its inputs, for Provenance."""
    assert isinstance(entry.spec, Derived)
    spec = entry.spec
    inputs = SIGNS[spec.operation].join(f"{each.title} {each.display}" for each in entry.inputs)
    name = (
        f"Grouped by {MEANINGS[spec.by].label.lower()}" if spec.by else spec.operation.capitalize()
    )
    return f"{name}: {inputs}"
