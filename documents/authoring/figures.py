"""Amounts, rates and dates that are typed into a blueprint, where no record stands behind them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from documents.authoring.lines import TEXTS, as_read, split_rules
from documents.authoring.plain import Table
from documents.figure_patterns import AMOUNT_OR_RATE, ANY_FIGURE, DATE

AS_A_DIGIT = re.compile(r"[¼-¾⅐-⅞]|(?<=[£$€])\.(?=\d)")  # Word turns a typed 1/2 into ½.


class TypedFigure(NamedTuple):
    figure: str
    line: str  # As it reads, with its values left out.
    is_in_the_text: bool  # Rather than in an option or a label, where no value can stand.


def figures_in(text: str) -> list[str]:
    dates = [found[0] for found in DATE.finditer(text)]
    rest = DATE.sub("…", text)
    found = AMOUNT_OR_RATE.finditer(AS_A_DIGIT.sub("0", rest))
    # "In per cent" holds no number.
    return [*(rest[m.start() : m.end()] for m in found if ANY_FIGURE.search(m[0])), *dates]


def typed_figures(section: Table) -> Iterator[TypedFigure]:
    """Of a section, or of the blueprint's own title."""
    for name in TEXTS:
        for _, line in map(split_rules, section.get(name, "").splitlines()):
            said = as_read(line.lstrip("#> "), lambda key: "…")
            yield from (TypedFigure(each, said, True) for each in figures_in(said))
    for spec in section.get("fields", []):
        for said in (spec["label"], *spec.get("options", {}).values()):
            yield from (TypedFigure(each, said, False) for each in figures_in(said))
