"""What the PDF shows that Markdown cannot: charts of the printed rows, and attached pictures."""

import base64
from decimal import Decimal
from typing import TypedDict

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.text import Truncator

from documents.contents import Contents, Entry
from documents.contents.holdings import Grid
from documents.contents.outline import Outline
from documents.rendering.markdown import INVISIBLE, escape

ROW_HEIGHT = 26
PAIRED_ROW_HEIGHT = 36
LONGEST_BAR = 330
MOST_BARS = 12  # The table beneath it has every row.


class Chart(TypedDict):
    head: list[str]  # It stands above the table that has this header row, or this one caption.
    svg: str  # Or a picture's `img`.


def charts(contents: Contents, colour: str) -> list[Chart]:
    drawn = [
        Chart(head=entry.grid.head, svg=draw(entry.spec.label, entry.grid, colour))
        for entry in contents.for_client
        if entry.grid and entry.grid.shares
    ]
    shown = exhibits(contents)
    pictures = contents.background.pictures([each.stored.value for each in shown]) if shown else {}
    return drawn + [Chart(head=[caption(e)], svg=image(e, pictures[e.stored.value])) for e in shown]


def exhibits(contents: Outline[Entry]) -> list[Entry]:
    """The client's come first, so that their numbers leave no gap."""
    pictures = (each for each in contents.entries.values() if each.stored.meaning == "picture")
    found = [each for each in pictures if each.shown and not each.withheld]
    return sorted(found, key=lambda entry: entry.section.file_only)


def caption(entry: Entry) -> str:
    """No value can be in italics, so none can be taken for this."""
    shown = exhibits(entry.contents)
    number = f" {shown.index(entry) + 1}" if entry in shown else ""
    return f"*Exhibit{number}. {escape(entry.spec.label)}*"


def image(entry: Entry, png: bytes) -> str:
    encoded = base64.b64encode(png).decode()
    return format_html('<img src="data:image/png;base64,{}" alt="{}">', encoded, entry.spec.label)


def draw(title: str, grid: Grid, colour: str) -> str:
    def width(share: Decimal) -> int:
        return round(max(share, Decimal(0)) / max(grid.shares + grid.beside) * LONGEST_BAR)

    rows = zip(grid.rows, grid.shares, grid.beside or grid.shares, strict=True)
    largest = sorted(rows, key=lambda each: -each[1])[:MOST_BARS]
    step, top = (PAIRED_ROW_HEIGHT, ROW_HEIGHT) if grid.beside else (ROW_HEIGHT, 0)
    bars = [
        {
            "y": top + index * step,
            "name": Truncator(INVISIBLE.sub("", row[0])).chars(30),
            "width": width(share),
            "share": row[-1],
            "width_beside": width(beside),
            "beside": row[-2],
        }
        for index, (row, share, beside) in enumerate(largest)
    ]
    context = {"title": title, "bars": bars, "height": top + len(bars) * step, "colour": colour}
    context["key"] = grid.head[-2:] if grid.beside else []
    return render_to_string("documents/chart.svg", context).strip()
