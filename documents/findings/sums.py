"""Whether parts add up. These checks read the records, since a letter may print only some rows."""

from collections.abc import Iterator
from decimal import Decimal

from documents.contents import Contents
from documents.findings import Doubt
from documents.findings.printed import by_record, by_valuation, figure, rounding
from sources.cells import day, money, percent
from sources.kinds import Kind
from sources.models import Record
from sources.sums import COST_LINES

# Points by which one weight may be out, as when a platform nudges it to make the rest sum to 100.
SLIP = Decimal("0.1")


def figures(records: list[Record], meaning: str) -> list[Decimal]:
    return [value for record in records if (value := figure(record, meaning)) is not None]


def positions_do_not_add_up(contents: Contents) -> Iterator[Doubt]:
    """Positions and cash miss the stated total by more than rounding."""
    for valuation, entries in by_valuation(contents).items():
        total, invested = valuation.cell_meaning("total_value"), figure(valuation, "invested")
        held = figures(contents.library.positions(valuation), "value")
        cash = figures([valuation], "cash")
        if not (total and total.value) or not (held or (invested is not None and cash)):
            continue  # A total that stands alone has nothing to be checked against.
        stated = Decimal(total.value)
        parts = (held or figures([valuation], "invested")) + cash
        name, wanted = "total", stated
        # With no cash stated, the positions can only be checked against what is invested.
        if held and invested is not None and (not cash or adds_up(parts, stated)):
            name, wanted, parts = "invested amount", invested, held
        if adds_up(parts, wanted):
            continue
        added = sum(parts, Decimal(0))
        yield Doubt(
            entries,
            f"The stated {name} of {valuation.account} on {day(valuation.as_of)} is "
            f"{money(wanted, total.unit)}, but its rows add up to {money(added, total.unit)}: "
            f"a difference of {money(abs(wanted - added), total.unit)}. "
            + (
                "This was accepted at import, and the difference is printed."
                if valuation.mismatch_reason
                else "A source admin must correct the valuation."
            ),
            blocks=not valuation.mismatch_reason,
        )


def adds_up(parts: list[Decimal], total: Decimal) -> bool:
    return abs(sum(parts) - total) <= rounding([*parts, total])


def costs_do_not_add_up(contents: Contents) -> Iterator[Doubt]:
    """The cost lines miss the stated total. Third-party payments are part of those lines."""
    for record, entries in by_record(contents, Kind.COST).items():
        total = record.cell_meaning("total_cost")
        lines = [value for meaning in COST_LINES for value in figures([record], meaning)]
        if total and total.value and lines and not adds_up(lines, Decimal(total.value)):
            added = sum(lines, Decimal(0))
            # A line that the source leaves out is unknown, and may be the rest.
            may_add_up = len(lines) < len(COST_LINES) and added < Decimal(total.value)
            yield Doubt(
                entries,
                f"The total costs of {record.account} are stated as {total.display}, but the "
                f"lines add up to {money(added, total.unit)}.",
                blocks=not (record.mismatch_reason or may_add_up),
            )


def weights_do_not_add_up(contents: Contents) -> Iterator[Doubt]:
    """The weights are not shares of either the invested or the total value."""
    for valuation, entries in by_valuation(contents).items():
        positions = contents.library.positions(valuation)
        weights, values = figures(positions, "weight"), figures(positions, "value")
        printed = [
            entry
            for entry in entries
            if entry.stored.meaning == "weight"
            or any("weight" in row["cells"] for row in entry.stored.rows or [])
        ]
        if not (printed and weights):
            continue
        invested = sum(values, Decimal(0))
        bases = [base for base in (invested, figure(valuation, "total_value")) if base]
        where = f"{valuation.account} on {day(valuation.as_of)}"
        if not any(
            abs(sum(weights) - invested * 100 / base) <= rounding(weights) for base in bases
        ):
            yield Doubt(
                printed,
                f"The weights of {where} add up to {percent(sum(weights, Decimal(0)))}, which is "
                "not all of either the invested or the total value.",
            )
        elif len(weights) == len(values) == len(positions) and not any(
            all(
                abs(weight - value * 100 / base) <= max(rounding(weights) / len(weights) * 2, SLIP)
                for weight, value in zip(weights, values, strict=True)
            )
            for base in bases
        ):
            yield Doubt(
                printed, f"The weights of {where} add up, but do not match the holdings’ values."
            )
