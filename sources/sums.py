"""Do the parts add up? The importer, the forms, the findings and the letter all ask here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from sources.cells import Cell, same_value
from sources.vocabulary import MEANINGS

# Third-party payments are part of these lines, so they are not added.
COST_LINES = [
    name
    for name, meaning in MEANINGS.items()
    if name.startswith(("service_", "product_")) and meaning.type == "money"
]
# The notes on cells that were worked out, and that no source stated.
SUMMED = "the sum of its rows"
SUM_OF_CASH = "the sum of its cash rows"
SUM_OF_LINES = "the sum of its lines"
CASH_PLUS_INVESTED = "cash plus invested"
MANY_ROWS = 200  # Enough to reach the most that rounding is ever allowed.


def close(one: Decimal, other: Decimal, rows: int) -> bool:
    """Whether rounding explains a gap: half a penny for each row, and never over a pound."""
    return abs(one - other) <= min(Decimal("0.005") * (rows + 1), Decimal(1))


def rounding(figures: Iterable[Decimal]) -> Decimal:
    """The most that rounding can explain: half of the last digit that any figure gives, each."""
    places = [-int(each.as_tuple().exponent) for each in figures]
    return len(places) * Decimal("0.5").scaleb(-min(max(*places, 0), 2))


def amount_in(cell: Cell | None) -> Decimal | None:
    return Decimal(cell.value) if cell and cell.value else None


def added(cells: Iterable[Cell | None]) -> Decimal:
    return sum((amount_in(cell) or Decimal(0) for cell in cells), Decimal(0))


def valued(cells: Iterable[Cell]) -> dict[str, Cell]:
    """For each meaning, the first cell that holds a value."""
    return {cell.meaning: cell for cell in reversed(list(cells)) if cell.value is not None}


class Gap(NamedTuple):
    name: str  # What was stated: "total" or "invested amount".
    stated: Decimal
    added: Decimal

    @property
    def size(self) -> Decimal:
        return abs(self.stated - self.added)


@dataclass(frozen=True)
class Breakdown:
    """A valuation's total and its parts. None is not stated, which is not zero."""

    total: Decimal | None
    cash: Decimal | None
    invested: Decimal | None
    held: Decimal | None  # What its holdings come to, if it lists any.
    rows: int  # How many figures were rounded on their own.

    @classmethod
    def of(
        cls, cells: Iterable[Cell], values: Sequence[Cell | None], *, as_imported: bool = False
    ) -> "Breakdown":
        """From a valuation's cells, and the value of each of its holdings."""
        known = valued(cells)
        total, cash, invested = (known.get(each) for each in ("total_value", "cash", "invested"))
        # How many rows its file had is not kept, and the importer has already allowed for them.
        uncounted = as_imported or (cash and cash.note == SUM_OF_CASH)
        return cls(
            total=amount_in(total),
            cash=amount_in(cash),
            invested=amount_in(invested),
            held=added(values) if values else None,
            rows=MANY_ROWS if uncounted else max(len(values), 1) + bool(cash),
        )

    @property
    def gap(self) -> Gap | None:
        """Where the parts miss what is stated by more than rounding."""
        pairs = (("total", self.total, self.parts), ("invested amount", self.invested, self.held))
        for name, stated, parts in pairs:
            if stated is not None and parts is not None and not close(stated, parts, self.rows):
                return Gap(name, stated, parts)
        return None

    @property
    def parts(self) -> Decimal | None:
        """What should come to the total. A total that stands alone has nothing to miss."""
        if self.held is not None:
            return self.held + (self.cash or 0)
        if self.cash is None:
            return None
        if self.invested is None:
            return self.cash if self.total is not None and self.cash > self.total else None
        return self.invested + self.cash

    @property
    def not_broken_down(self) -> Decimal:
        """What is there besides cash, in a valuation that lists no holdings."""
        whole = self.total if self.parts is None else self.parts
        return whole - (self.cash or 0) if self.held is None and whole is not None else Decimal(0)

    @property
    def left_over(self) -> Decimal:
        """What must be put with the parts to make the total."""
        return Decimal(0) if self.total is None or self.parts is None else self.total - self.parts


def sums_again(cells: Collection[Cell], values: Sequence[Cell | None]) -> list[Cell]:
    """A valuation's worked-out cells that must change, to follow its cash and these holdings."""
    known = valued(cells)
    cash = [known.get("cash")]
    if "total_value" in known and all(cell.meaning != "cash" for cell in cells):
        cash = []  # It has none. Under a blank total, it may be the cash that is unknown.
    sums = {
        ("invested", SUMMED): values,
        ("total_value", SUMMED): [*values, *cash],
        ("total_value", CASH_PLUS_INVESTED): [known.get("invested"), *cash],
    }
    changed = []
    for cell in cells:
        if (parts := sums.get((cell.meaning, cell.note))) is not None:
            is_known = all(part and part.value and part.unit == cell.unit for part in parts)
            value = f"{added(parts):f}" if is_known else None
            if not same_value(cell.value, value, "money"):
                changed.append(replace(cell, value=value))
    return changed


def without_sums(cells: Collection[Cell]) -> list[Cell]:
    """The cells that stay true in a copy of a record that leaves its rows or lines behind."""
    has_lines = total_cost_of(cell for cell in cells if cell.note != SUM_OF_LINES)
    gone = {SUMMED, SUM_OF_CASH} | (set() if has_lines else {SUM_OF_LINES})
    return [cell for cell in cells if cell.note not in gone]


def total_cost_of(cells: Iterable[Cell]) -> Cell | None:
    """A total only when every kind of cost is there, in one currency: unknown is not zero."""
    known = [cell for cell in cells if cell.value is not None]
    lines = [cell for cell in known if cell.meaning in COST_LINES]
    if (
        {cell.meaning for cell in lines} != set(COST_LINES)
        or len({cell.unit for cell in lines}) > 1
        or any(cell.meaning == "total_cost" for cell in known)
    ):
        return None
    total = Cell.typed("total_cost", added(lines), lines[0].unit)
    return replace(total, raw="", note=SUM_OF_LINES)


class CostRecord(Protocol):
    @property
    def source_id(self) -> Any: ...
    @property
    def cells(self) -> Any: ...


class TypedCosts(NamedTuple):
    """A record of costs as a form would leave it."""

    source_id: str
    cells: dict[str, Cell]


R = TypeVar("R", bound=CostRecord)


class Line(NamedTuple, Generic[R]):
    record: R
    cell: Cell


def sum_of(lines: Iterable[Line[R]]) -> Decimal:
    return added(line.cell for line in lines)


def text_in(record: CostRecord, meaning: str) -> str:
    return next((c.value for c in record.cells.values() if c.meaning == meaning and c.value), "")


def is_estimate(record: CostRecord) -> bool:
    return "estim" in text_in(record, "cost_basis").lower()


def kinds_charged(record: CostRecord) -> set[str]:
    cells = record.cells.values()
    return {cell.meaning for cell in cells if cell.meaning in COST_LINES and amount_in(cell)}


class CostPeriod(Generic[R]):
    """One account's costs for the period that ends on one day, in however many records."""

    def __init__(self, records: Sequence[R]) -> None:
        self.records = records
        self.made_up: dict[str, list[Line[R]]] = {}  # Each cost field asks, several times over.

    def cells(self, *meanings: str) -> list[Line[R]]:
        return [
            Line(record, cell)
            for record in self.records
            for cell in record.cells.values()
            if cell.meaning in meanings and cell.value
        ]

    def by_source(self) -> dict[str, "CostPeriod[R]"]:
        found = defaultdict(list)
        for record in self.records:
            found[record.source_id].append(record)
        return {source: CostPeriod(records) for source, records in found.items()}

    def lines(self, *meanings: str) -> list[Line[R]]:
        """Every line of these kinds. A cost that two sources give alike is one cost."""
        found = []
        for meaning in meanings or COST_LINES:
            reports = [each.cells(meaning) for each in self.by_source().values()]
            for lines in {sum_of(lines): lines for lines in reversed(reports) if lines}.values():
                found += lines
        return sorted(found, key=lambda line: self.records.index(line.record))

    def agrees_with(self, total: Cell) -> bool:
        """Providers often state costs in whole pounds."""
        stated, *lines = (added([each]) for each in (total, *(cell for _, cell in self.lines())))
        return abs(stated - sum(lines)) <= rounding([stated, *lines])

    def exceeds(self, total: Cell) -> bool:
        return sum_of(self.lines()) > added([total]) and not self.agrees_with(total)

    @property
    def kinds(self) -> set[str]:
        return {line.cell.meaning for line in self.cells(*COST_LINES)}

    @property
    def has_every_kind(self) -> bool:
        return self.kinds == set(COST_LINES)

    @property
    def is_whole(self) -> bool:
        """Whether its lines come to the total that it states."""
        totals = [line.cell for line in self.cells("total_cost")]
        return bool(self.kinds and totals) and (
            any(map(self.agrees_with, totals))
            or self.agrees_with(Cell.typed("total_cost", added(totals)))
        )

    @property
    def starts(self) -> set[str]:
        return {text_in(record, "period_start") for record in self.records} - {""}

    def is_overtaken(self, record: R) -> bool:
        """Whether this is a row of estimates, for all of which actual costs have come."""
        actual = [kinds_charged(each) for each in self.records if not is_estimate(each)]
        is_a_row = len(CostPeriod([record]).kinds) > 1
        return (
            is_estimate(record)
            and is_a_row
            and set() < kinds_charged(record) <= set().union(*actual)
        )

    def beside(self, record: R) -> "CostPeriod[R]":
        """The records whose lines go with this one's. A quarter can end when its year does."""
        start = text_in(record, "period_start")
        same = CostPeriod(
            [r for r in self.records if not start or text_in(r, "period_start") in ("", start)]
        )
        if same.is_overtaken(record):
            return CostPeriod([record])
        standing = [each for each in same.records if not same.is_overtaken(each)]
        return CostPeriod(standing).as_told_by(record.source_id)

    def may_overlap(self, meaning: str) -> bool:
        """Whether lines of this kind could be one cost that is told twice, rather than two."""
        records = [record for record, cell in self.cells(meaning) if amount_in(cell)]
        tellings = {(record.source_id, is_estimate(record)) for record in records}
        return len(tellings) > 1 or sum(len(kinds_charged(each)) > 1 for each in records) > 1

    def as_told_by(self, source_id: str) -> "CostPeriod[R]":
        """Less any source that gives a whole account of the same costs, or another period's."""
        sources = self.by_source()
        own = sources.get(source_id, CostPeriod([]))

        def is_rival(other: CostPeriod[R]) -> bool:
            if own.starts and other.starts and own.starts.isdisjoint(other.starts):
                return True
            return other.is_whole and own.is_whole and len(other.kinds & own.kinds) > 1

        rivals = {name for name, other in sources.items() if other is not own and is_rival(other)}
        return CostPeriod([each for each in self.records if each.source_id not in rivals])

    def make_up(self, meaning: str) -> list[Line[R]]:
        """The lines that must be added to give this figure, or none where one cell gives it."""
        if meaning not in self.made_up:
            self.made_up[meaning] = self.lines_to_add(meaning)
        return self.made_up[meaning]

    def lines_to_add(self, meaning: str) -> list[Line[R]]:
        if meaning != "total_cost":
            is_added = meaning in (*COST_LINES, "third_party", "adviser_cost")
            lines = self.lines(meaning) if is_added else []
        else:
            # A total that is right for one source's lines is short once another source adds more.
            known = self.has_every_kind or any(each.is_whole for each in self.by_source().values())
            short = [self.is_short(total) for total in self.cells("total_cost")]
            lines = self.lines() if known and all(short) else []
        return lines if len(lines) > 1 and len({line.cell.unit for line in lines}) == 1 else []

    def is_short(self, total: Line[R]) -> bool:
        return self.exceeds(total.cell) and self.by_source()[total.record.source_id].is_whole
