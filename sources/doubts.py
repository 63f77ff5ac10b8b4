"""Values that are seldom right. An import and a typed form doubt the same ones."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils import timezone

from sources.cells import Cell, display, lines_in, money
from sources.kinds import RecordKind
from sources.settable import MOST_CHARGE
from sources.sums import (
    COST_LINES,
    Breakdown,
    CostPeriod,
    R,
    added,
    amount_in,
    rounding,
    sum_of,
    valued,
)
from sources.vocabulary import YEARLY_RATES, label_of, phrase_for

CHARGES = ("ongoing_charge", "advice_fee")
COSTS = (*COST_LINES, "third_party", "total_cost")
PAYMENTS = (*COSTS, "money_in", "money_out")  # Their names already say which way the money went.
RATES = (*CHARGES, *YEARLY_RATES)
MAY_BE_NEGATIVE = (*PAYMENTS, *CHARGES, "total_value", "base_value")  # A person may confirm it.
NEVER_NEGATIVE = (
    *MAY_BE_NEGATIVE,
    *RATES,
    *("time_horizon", "age", "fixed_fee", "exit_penalty", "illustrated_amount", "allowance"),
    *("initial_fee", "initial_fixed_fee", "income_modelled"),
)
ALREADY_PAST = ("as_of", "valuation_date", "period_start", "period_end")
RETURNS = ("return", "gross_return", "benchmark_return")
LIFETIME = {"time_horizon": 100, "age": 120}


class Doubt(NamedTuple):
    meaning: str  # Of the cell to look at.
    text: str
    possible: bool = True  # It can be true, so a person may confirm it.


def doubts_about(cells: Iterable[Cell], in_force: Mapping[str, Any]) -> Iterator[Doubt]:
    """What looks wrong in one record. The settings are handed in, as this knows no database."""
    known = {cell.meaning: cell for cell in cells if cell.value}
    for meaning, cell in known.items():
        why, possible = fault_in(cell, in_force)
        if why:
            yield Doubt(meaning, f"{label_of(meaning)} is {cell.display}, {why}.", possible)
    total, cash = (amount_in(known.get(meaning)) for meaning in ("total_value", "cash"))
    if cash and cash > 0 and (gap := Breakdown(total, cash, None, None, 1).gap):
        shown = money(gap.stated, known["total_value"].unit)
        yield Doubt("cash", f"Cash is {known['cash'].display}, more than the total of {shown}.")
    start, end = (known.get(meaning) for meaning in ("period_start", "period_end"))
    if start and end and str(start.value) > str(end.value):
        yield Doubt("period_start", "The period must start before it ends.", possible=False)
    ours, service = (known.get(meaning) for meaning in ("adviser_cost", "service_ongoing"))
    if ours and service and added([ours]) > added([service]):
        text = f"Our fee is {ours.display}, more than the {service.display} of which it is a part."
        yield Doubt("adviser_cost", text)


def faults_in(kind: RecordKind, cells: Collection[Cell]) -> Iterator[str]:
    """What makes a record unusable, whether a file or a form gives it."""
    known = valued(cells)
    for meaning in kind.essential:
        if meaning not in known:
            yield f"{kind.label}: {phrase_for(meaning)} is missing."
    units = sorted({cell.unit for cell in known.values() if cell.type == "money"})
    if len(units) > 1 and (kind.essential or kind.charges):
        yield f"{kind.label}: its amounts are in different currencies ({', '.join(units)})."
    start, end = (known.get(meaning) for meaning in ("effective_from", "effective_to"))
    if start and end and str(start.value) > str(end.value):
        yield f"{kind.label}: it ends before it takes effect."
    lines = lines_in(cells) if kind.lines else []
    for number, line in enumerate(lines, 1):
        for meaning in (each for each in kind.lines if each not in line):
            yield f"{kind.label}: row {number} lacks {phrase_for(meaning)}."
    if "weight" in kind.lines:
        weights = [line.get("weight") for line in lines]
        if any(added([each]) < 0 for each in weights):
            yield f"{kind.label}: a weight is less than nothing."
        elif (total := added(weights)) != 100:
            name = known[kind.meanings[0]].display if kind.meanings[0] in known else kind.label
            shown = display(f"{total:f}", "percent", "%")
            yield f"The weights of {name} add up to {shown}, not 100%."


def doubts_about_valuation(
    cells: Collection[Cell], values: Sequence[Cell | None]
) -> Iterator[Doubt]:
    """A stated figure that its parts miss. `values` are those of its holdings."""
    known = valued(cells)
    if not (values or "invested" in known) or not (gap := Breakdown.of(cells, values).gap):
        return
    figures = [amount_in(cell) for cell in (known.get("cash"), *(values or [known["invested"]]))]
    if gap.size <= rounding([gap.stated, *(each for each in figures if each is not None)]):
        return
    stated = known["total_value" if gap.name == "total" else "invested"]
    parts = "holdings" if values else "invested amount"
    parts += " and cash" if gap.name == "total" else ""
    text = f"The valuation’s {gap.name} is {stated.display}, but its {parts} add up to"
    yield Doubt(stated.meaning, f"{text} {money(gap.added, stated.unit)}.")


def doubts_about_costs(period: CostPeriod[R]) -> Iterator[Doubt]:
    """A stated total that is below its lines. It may be the next thing to be put right."""
    for total in (each for each in period.cells("total_cost") if not each.cell.note):
        if period.exceeds(total.cell) and not (period.is_whole or period.is_short(total)):
            lines = money(sum_of(period.lines()), total.cell.unit)
            text = (
                f"Total costs are {total.cell.display}, but the period’s lines add up to {lines}."
            )
            yield Doubt("total_cost", text)


def fault_in(cell: Cell, in_force: Mapping[str, Any]) -> tuple[str, bool]:
    """What is odd about a value, if anything, and whether it could be true all the same."""
    value = cell.value or ""
    if cell.meaning in ALREADY_PAST and value > timezone.localdate().isoformat():
        return "which is in the future", False
    if cell.meaning in NEVER_NEGATIVE and Decimal(value) < 0:
        return "which is less than nothing", cell.meaning in MAY_BE_NEGATIVE
    if cell.meaning in RATES and Decimal(value) >= 100:
        return "which would take all of the money in a year", False
    if cell.meaning in RATES and Decimal(value) > Decimal(str(usual := in_force[MOST_CHARGE])):
        return f"above the usual {usual:g}% a year", True
    if cell.meaning == "initial_fee" and Decimal(value) > Decimal(
        str(usual := in_force[MOST_CHARGE])
    ):
        return f"above the usual {usual:g}%", Decimal(value) < 100
    if cell.meaning in RETURNS and Decimal(value) < -100:
        return "which is a loss of more than everything", False
    if cell.meaning in LIFETIME and Decimal(value) > LIFETIME[cell.meaning]:
        return "which is more than a lifetime", False
    return "", True
