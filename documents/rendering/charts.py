"""A bar chart of a grouped table's shares, drawn from the same rows that are printed."""

from decimal import Decimal
from typing import TypedDict

from django.template.loader import render_to_string
from django.utils.text import Truncator

from documents.contents import Contents
from documents.contents.holdings import Grid
from documents.rendering.markdown import INVISIBLE

ROW_HEIGHT = 26
LONGEST_BAR = 330
MOST_BARS = 12  # The table beneath it has every row.


class Chart(TypedDict):
    head: list[str]  # The chart stands above the table that has this header row.
    svg: str


def charts(contents: Contents, colour: str) -> list[Chart]:
    return [
        Chart(head=entry.grid.head, svg=draw(entry.spec.label, entry.grid, colour))
        for entry in contents.shown
        if entry.grid and entry.grid.shares
    ]


def draw(title: str, grid: Grid, colour: str) -> str:
    pairs = zip(grid.rows, grid.shares, strict=True)
    largest = sorted(pairs, key=lambda pair: -pair[1])[:MOST_BARS]
    bars = [
        {
            "y": index * ROW_HEIGHT,
            "name": Truncator(INVISIBLE.sub("", row[0])).chars(30),
            "width": round(max(share, Decimal(0)) / max(grid.shares) * LONGEST_BAR),
            "share": row[-1],
        }
        for index, (row, share) in enumerate(largest)
    ]
    context = {"title": title, "bars": bars, "height": len(bars) * ROW_HEIGHT, "colour": colour}
    return render_to_string("documents/chart.svg", context).strip()
