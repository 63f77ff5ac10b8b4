"""The geometry of the reports' charts, which a template draws as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from documents.oversight.reports import Row

WIDTH, HEIGHT = 640, 200
LEFT, TOP, FOOT = 40, 8, 22
MOST_LABELS = 12


class Block(NamedTuple):
    key: str
    x: int
    y: int
    width: int
    height: int
    title: str


@dataclass
class Columns:
    """A stacked column for each row, whose parts have these keys and labels."""

    rows: Sequence[Row]
    keys: dict[str, str]

    width, height, left = WIDTH, HEIGHT, LEFT

    @property
    def most(self) -> int:
        """The top of the scale, which has two whole steps."""
        return 2 * max(ceil(max(each.total.value for each in self.rows) / 2), 1)

    def y_of(self, value: float) -> int:
        return round(HEIGHT - FOOT - value * (HEIGHT - FOOT - TOP) / self.most)

    def middle_of(self, place: int) -> int:
        return round(LEFT + (place + 0.5) * (WIDTH - LEFT) / len(self.rows))

    @property
    def scale(self) -> list[tuple[int, int]]:
        return [(value, self.y_of(value)) for value in (0, self.most // 2, self.most)]

    @property
    def labels(self) -> list[tuple[str, int]]:
        step = ceil(len(self.rows) / MOST_LABELS)
        named = [
            (f"{r.label[:4]}{r.label[-2:]}", self.middle_of(n)) for n, r in enumerate(self.rows)
        ]
        return named[::step]

    @property
    def blocks(self) -> list[Block]:
        width, found = max(min(round(0.6 * (WIDTH - LEFT) / len(self.rows)), 48), 1), []
        for place, row in enumerate(self.rows):
            x, below = self.middle_of(place) - width // 2, 0
            for (key, label), part in zip(self.keys.items(), row.parts, strict=True):
                if part.value:
                    foot, top = self.y_of(below), self.y_of(below := below + part.value)
                    title = f"{row.label}: {part.value} {label.lower()}"
                    found.append(Block(key, x, top, width, foot - top, title))
        return found
