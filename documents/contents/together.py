"""Several cells that one field cites as their sum: a period's lines, or a class's holdings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from documents.contents.library import Library
from documents.contents.rows import Choice, Part
from sources.cells import Cell
from sources.kinds import Kind
from sources.models import Record
from sources.sums import added

TOGETHER = " (together)"  # Ends the name of the cell that stands for the sum.


def part_of(record: Record, cell: Cell, instrument: Record | None = None) -> Part:
    classified_by = instrument.pk if instrument else None
    return Part(
        record=record.pk, cell=cell.name, value=cell.value or "", classified_by=classified_by
    )


def summed(meaning: str, cited: Sequence[tuple[Record, Cell, Record | None]]) -> Choice | None:
    """It is cited under the first of its records."""
    cells = [cell for _, cell, _ in cited]
    if len(cells) < 2 or len({cell.unit for cell in cells}) > 1:
        return None
    total = replace(Cell.typed(meaning, added(cells), cells[0].unit), name=meaning + TOGETHER)
    return Choice(cited[0][0], total, [part_of(*each) for each in cited])


def cost_lines(library: Library, record: Record, meaning: str) -> Choice | None:
    lines = library.cost_period(record).make_up(meaning)
    return summed(meaning, [(line.record, line.cell, None) for line in lines])


def of_class(
    library: Library, valuation_id: int, name: str, cited: Mapping[int, int | None]
) -> list[tuple[Record, Record | None]]:
    """A valuation's positions in a class, each with the record that put it there, if one did."""
    classes = (
        (position, *library.asset_class(position, cited.get(position.pk)))
        for position in library.positions_in(valuation_id)
    )
    return [(each, by) for each, found, by in classes if found.casefold() == name.casefold()]


def holdings(positions: list[tuple[Record, Record | None]], meaning: str) -> Choice | None:
    """Unknown is not zero, so every one of them must give the figure."""
    cited = [(each, cell, by) for each, by in positions if (cell := each.cell_meaning(meaning))]
    return summed(meaning, cited) if len(cited) == len(positions) else None


def records_in(library: Library, first: Record, parts: Iterable[Part]) -> list[Record]:
    """The records behind the parts, and those that classified them."""
    ids = {pk for part in parts for pk in (part["record"], part["classified_by"])}
    if first.kind == Kind.COST:
        return [each for each in library.cost_period(first).records if each.pk in ids]
    positions = [each for each in library.positions_in(first.valuation_id or 0) if each.pk in ids]
    return positions + [
        i for each in positions for i in library.classifications(each) if i.pk in ids
    ]
