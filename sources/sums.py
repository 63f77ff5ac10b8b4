"""Arithmetic that files, forms and findings must all do alike."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from sources.cells import Cell
from sources.vocabulary import MEANINGS

# Third-party payments are part of these lines, so they are not added.
COST_LINES = [meaning for meaning in MEANINGS if meaning.startswith(("service_", "product_"))]


def total_cost_of(cells: Iterable[Cell]) -> Cell | None:
    """A total only when each line is there once, in one currency, since unknown is not zero."""
    known = [cell for cell in cells if cell.value is not None]
    lines = [cell for cell in known if cell.meaning in COST_LINES]
    if (
        sorted(cell.meaning for cell in lines) != sorted(COST_LINES)
        or len({cell.unit for cell in lines}) > 1
        or any(cell.meaning == "total_cost" for cell in known)
    ):
        return None
    total = Cell.typed("total_cost", sum(Decimal(c.value or 0) for c in lines), lines[0].unit)
    return replace(total, raw="", note="the sum of its lines")


def close(one: Decimal, other: Decimal, rows: int) -> bool:
    """Whether rounding explains a gap: half a penny for each row, and never over a pound."""
    return abs(one - other) <= min(Decimal("0.005") * (rows + 1), Decimal(1))
