"""Sorting and paging for list pages."""

from collections.abc import Mapping
from typing import TypeVar

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from sources.request_forms import RequestForm

M = TypeVar("M", bound=Model)
PAGE_SIZE = 25
PAGES_AHEAD = 20


class PageRequest(RequestForm):
    sort = forms.CharField()
    page = forms.IntegerField(min_value=1, max_value=10**9)


class Pages(Paginator[M]):
    """Counts only so far past the wanted page, since counting a long list reads all of it."""

    def __init__(self, rows: QuerySet[M], number: int) -> None:
        self.limit = (number - 1 + PAGES_AHEAD) * PAGE_SIZE
        found = list(rows.order_by().values_list("pk", flat=True)[: self.limit + 1])
        self.count = len(found)
        # A few rows are fetched by id, or PostgreSQL may walk the whole table in sorted order.
        few = self.count <= PAGES_AHEAD * PAGE_SIZE
        super().__init__(rows.filter(pk__in=found) if few else rows, PAGE_SIZE)

    @property
    def total(self) -> str:
        return f"more than {self.limit:,}" if self.count > self.limit else f"{self.count:,}"


def page_of(request: HttpRequest, rows: QuerySet[M], sorts: Mapping[str, str]) -> Page[M]:
    """`sorts` maps each `?sort=` word to an ordering. The first is the default. `-` reverses."""
    given = PageRequest.read(request.GET)
    asked, number = given["sort"], given["page"] or 1
    ordering = sorts.get(asked.removeprefix("-")) or next(iter(sorts.values()))
    rows = rows.order_by(ordering, "-pk" if ordering.startswith("-") else "pk")
    if asked.startswith("-"):
        rows = rows.reverse()
    return Pages(rows, number).get_page(number)


class Count:
    """How many rows there are, as far as is worth counting."""

    MOST = 200

    def __init__(self, rows: QuerySet[M]) -> None:
        self.found = rows.order_by().values("pk")[: self.MOST + 1].count()

    def __bool__(self) -> bool:
        return self.found > 0

    def __str__(self) -> str:
        return f"more than {self.MOST}" if self.found > self.MOST else str(self.found)
