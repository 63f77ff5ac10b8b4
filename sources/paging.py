"""Sorting and paging for list pages."""

from collections.abc import Mapping
from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)
PAGE_SIZE = 25


def search_text(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def page_of(request: HttpRequest, rows: QuerySet[M], sorts: Mapping[str, str]) -> Page[M]:
    """`sorts` maps each `?sort=` word to an ordering. The first is the default. `-` reverses."""
    asked = request.GET.get("sort", "")
    ordering = sorts.get(asked.removeprefix("-")) or next(iter(sorts.values()))
    rows = rows.order_by(ordering, "-pk" if ordering.startswith("-") else "pk")
    if asked.startswith("-"):
        rows = rows.reverse()
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
