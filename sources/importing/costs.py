"""The total of a period's costs, where nobody has stated it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal

from sources.cells import Cell
from sources.importing.reading import Draft, Reading
from sources.models import Kind
from sources.vocabulary import MEANINGS

# Third-party payments are part of these, so they are not added.
LINES = [meaning for meaning in MEANINGS if meaning.startswith(("service_", "product_"))]


def total_of(cells: Iterable[Cell]) -> Cell | None:
    """Only when each of the lines is there once, in one currency: unknown is not zero."""
    known = [cell for cell in cells if cell.value is not None]
    lines = [cell for cell in known if cell.meaning in LINES]
    if (
        sorted(cell.meaning for cell in lines) != sorted(LINES)
        or len({cell.unit for cell in lines}) > 1
        or any(cell.meaning == "total_cost" for cell in known)
    ):
        return None
    total = Cell.typed("total_cost", sum(Decimal(c.value or 0) for c in lines), lines[0].unit)
    return replace(total, raw="", note="the sum of its lines")


def add_cost_totals(reading: Reading) -> None:
    periods: dict[tuple[str, date], list[Draft]] = defaultdict(list)
    for draft in reading.drafts:
        if draft.kind == Kind.COST:
            periods[draft.account, draft.as_of].append(draft)
    for (account, _), drafts in periods.items():
        if total := total_of(cell for draft in drafts for cell in draft.cells.values()):
            if len(drafts) > 1:
                record_id = f"COST-{account}-SUM"
                drafts = [replace(drafts[0], record_id=record_id, row="", packed=b"[]")]
                reading.drafts += drafts
            drafts[0].add([replace(total, name="sum_of_lines")])
