"""The plain values in an event's data, in words."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from django.utils.text import get_text_list

from documents.evidence.log.mentions import MOST_NAMED
from documents.evidence.log.phrases import spaced
from sources.cells import day


def some(names: Iterable[str], total: int = 0) -> str:
    """`total` is how many there are, when only the first few are given."""
    every = list(names)
    more = max(total, len(every)) - MOST_NAMED
    rest = [f"{more:,} more"] if more > 0 else []
    return get_text_list([*every[:MOST_NAMED], *rest], "and")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dated(value: Any) -> str:
    with suppress(TypeError, ValueError):
        return day(date.fromisoformat(value))
    return str(value)


def chosen(labels: Mapping[str, object], code: str) -> str:
    """A code that is no longer on its list stands for itself."""
    return str(labels.get(code) or spaced(code))


def plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return get_text_list([spaced(each) for each in value], "and") or "none"
    if isinstance(value, dict):
        return ", ".join(f"{spaced(key)} {plain(each)}" for key, each in value.items())
    return "not set" if value in (None, "") else str(value)
