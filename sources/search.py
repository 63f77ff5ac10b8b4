"""Searching list pages, and the indexes that keep it quick on PostgreSQL."""

from typing import Any, TypeVar

from django.db.migrations import RunPython
from django.db.models import QuerySet
from django.http import HttpRequest

Rows = TypeVar("Rows", bound=QuerySet[Any])
MOST_WORDS = 6


def search_text(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def search(request: HttpRequest, rows: Rows, *fields: str) -> Rows:
    """The rows that have each word of `?q=` in one of these fields."""
    found = rows
    for word in search_text(request).split()[:MOST_WORDS]:
        # A union lets each field use its own index, which an OR across joins would not.
        first, *others = (
            rows.filter(**{f"{field}__icontains": word}).order_by().values("pk") for field in fields
        )
        found = found.filter(pk__in=first.union(*others) if others else first)
    return found


def trigram_index(table: str, column: str) -> RunPython:
    """A migration step that indexes the expression which `icontains` compares."""
    name = f"{table}_{column}_trigrams"

    def on_postgresql(*statements: str) -> Any:
        def run(apps: Any, editor: Any) -> None:
            for statement in statements if editor.connection.vendor == "postgresql" else ():
                editor.execute(statement)

        return run

    return RunPython(
        on_postgresql(
            "CREATE EXTENSION IF NOT EXISTS pg_trgm",
            f"CREATE INDEX {name} ON {table} USING gin (UPPER({column}::text) gin_trgm_ops)",
        ),
        on_postgresql(f"DROP INDEX {name}"),
    )
