"""Changes as people read them."""

from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from django.contrib.auth import get_user_model

from sources.cells import day
from sources.models import Client, Detail, DetailChange


class Told(NamedTuple):
    change: DetailChange
    before: str
    after: str


def told(changes: Iterable[DetailChange]) -> list[Told]:
    return [Told(c, in_words(c.detail, c.before), in_words(c.detail, c.after)) for c in changes]


def in_words(detail: str, value: Any) -> str:
    if detail == Detail.PUT_AWAY:
        return "put away" if value else "in use"
    if not value:
        return "none"
    if detail == Detail.ADVISERS:
        return ", ".join(map(str, get_user_model().objects.filter(pk__in=value)))
    if detail in (Detail.OWNERS, Detail.HOUSEHOLD):
        ids = value if detail == Detail.OWNERS else [value]
        return ", ".join(Client.with_staged.filter(pk__in=ids).values_list("reference", flat=True))
    if detail == Detail.CLOSED_ON:
        return day(date.fromisoformat(value))
    return ", ".join(str(value).splitlines())
