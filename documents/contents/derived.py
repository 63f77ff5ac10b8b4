"""Derived fields: worked out from other fields each time, unrounded, and never stored."""

from collections import defaultdict
from decimal import Decimal

from documents.blueprints.schema import Derived
from documents.contents import holdings
from documents.contents.entries import Entry
from documents.contents.memory import remembered
from documents.contents.values import Calculation
from sources.cells import hundredths, money, percent
from sources.vocabulary import label_of

SIGNS = {"sum": " + ", "difference": " − ", "product": " × ", "ratio": " ÷ ", "group": "; "}


class DerivedEntry(Entry):
    spec: Derived

    def applies(self) -> bool:
        return (any if self.spec.any_input else all)(
            any(entry.shown for entry in self.contents.resolve(key, self.subject))
            for key in self.spec.inputs
        )

    @remembered
    def inputs(self) -> list[Entry]:
        resolved = (self.contents.resolve(key, self.subject) for key in self.spec.inputs)
        return [each for entries in resolved for each in entries if each.shown]

    @remembered
    def result(self) -> Calculation | None:
        return compute(self.spec, self.inputs)

    @remembered
    def grid(self) -> holdings.Grid | None:
        return self.result.grid if self.result and not self.withheld else None

    @property
    def formula(self) -> str:
        spec = self.spec
        inputs = SIGNS[spec.operation].join(f"{each.title} {each.display}" for each in self.inputs)
        name = f"Grouped by {label_of(spec.by).lower()}" if spec.by else spec.operation.capitalize()
        return f"{name}: {inputs}"


def compute(spec: Derived, inputs: list[Entry]) -> Calculation:
    for each in inputs:
        if not each.filled or each.absence == "not_available":
            return Calculation(
                why_blank=f"{each.title} is {'not available' if each.absence else 'blank'}."
            )
    if spec.operation == "group":
        return group(spec, inputs)
    # An attested "none held" is a known nothing, so a sum can pass over it.
    figures = [each for each in inputs if each.value is not None]
    if not figures or (spec.operation != "sum" and len(figures) != len(spec.inputs)):
        return Calculation(why_blank="An input has no figure.")
    currencies = sorted({each.unit for each in figures if each.type == "money"})
    if len(currencies) > 1:
        return mixed(currencies)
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
                return Calculation(
                    why_blank=f"{figures[-1].title} is zero, and nothing can be divided by zero."
                )
            return Calculation(f"{first * 100 / last:f}", "percent", "%")
    return Calculation(f"{value:f}", figures[0].type, figures[0].unit)


def mixed(currencies: list[str]) -> Calculation:
    why = f"Its inputs are in different currencies ({', '.join(currencies)})."
    return Calculation(why_blank=why, currencies=tuple(currencies))


def group(spec: Derived, inputs: list[Entry]) -> Calculation:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    names: dict[str, str] = {}
    currencies = set()
    for each in inputs:
        assert each.spec.kind == "table", "A blueprint can group only tables."
        for row in each.stored.rows or []:
            if each.spec.total not in row["cells"]:
                return Calculation(why_blank=f"A row of {each.title} has no value.")
            value, currency = row["cells"][each.spec.total]
            name = holdings.text_of(row, spec.by)
            sums[names.setdefault(name.casefold(), name)] += Decimal(value)
            currencies.add(currency)
    if len(currencies) > 1:
        return mixed(sorted(currencies))
    total = sum(sums.values(), Decimal(0))
    if not total:
        return Calculation(why_blank="The holdings add up to nothing, so they have no shares.")
    currency = currencies.pop()

    def line(name: str, amount: Decimal) -> list[str]:
        return [name, money(amount, currency), percent(amount * 100 / total)]

    ordered = sorted(sums.items(), key=lambda item: (-item[1], item[0]))
    printed = sum((hundredths(amount * 100 / total) for _, amount in ordered), Decimal(0))
    note = f"Each share is rounded, so those shown add up to {percent(printed)}."
    grid = holdings.Grid(
        head=[label_of(spec.by), "Value", "Share"],
        figures=[False, True, True],
        rows=[line(*item) for item in ordered],
        total=line("Total", total),
        shares=tuple(amount * 100 / total for _, amount in ordered if spec.chart),
        note="" if printed == 100 else note,
    )
    return Calculation(f"{total:f}", "money", currency, grid)
