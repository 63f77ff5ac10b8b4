"""Marking the figures in the assistant's words that no tool gave it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TypeAlias

from documents.figure_patterns import ANY_FIGURE

Figure: TypeAlias = tuple[str, Decimal | str]  # Its unit, and its amount or its words.

UNITS = {"gbp": "£", "pounds": "£", "usd": "$", "eur": "€", "percent": "%"}
LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)]\s", re.MULTILINE)
LONGEST = 6000  # Characters of one reply that are shown.


def figure(match: re.Match[str]) -> Figure:
    if match["words"] or match["scale"]:
        return "", match[0].casefold()  # A rounded figure holds only if a record says it so.
    unit = "".join((match["currency"] or match["unit"] or "").casefold().split())
    amount = Decimal(match["digits"].replace(",", ""))
    return UNITS.get(unit, unit), amount.copy_negate() if match["minus"] else amount


def figures_in(value: object) -> Iterator[Figure]:
    """Each figure in a tool's result, with its unit and without: £15 is not 15 years."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from figures_in(each)
    elif isinstance(value, str):
        for unit, amount in map(figure, ANY_FIGURE.finditer(value)):
            yield from ((unit, amount), ("", amount))


def marked(text: str, known: set[Figure]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is an unverified figure."""
    text = text if len(text) <= LONGEST else f"{text[:LONGEST]}…"
    numbering = {match.end() - 2 for match in LIST_NUMBER.finditer(text)}
    pieces, start = [], 0
    for match in ANY_FIGURE.finditer(text):
        if match.end() not in numbering and figure(match) not in known:
            pieces += [(text[start : match.start()], False), (match[0], True)]
            start = match.end()
    return [*pieces, (text[start:], False)]
