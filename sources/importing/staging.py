"""Writing many records without holding the database: stage a few at a time, then publish at once.

Rows go in by SQL, because building a model for each would hold the write lock ten times as long.
"""

import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import F, Model, QuerySet
from django.utils import timezone

from sources.importing.parties import in_batches
from sources.locks import lock_records_for_change
from sources.models import Account, Client, Import, Record, StagedChange, Turn
from sources.roles import User

CHUNK = 1000
SILENCE = timedelta(seconds=20)  # A holder that has been quiet for this long is taken to have died.
History = Record.history.model
VERSIONED = [field.column for field in StagedChange._meta.concrete_fields if not field.primary_key]
COPIED = [str(field.column) for field in Record._meta.concrete_fields if field.name != "staged"]


class Interrupted(Exception):
    """Nothing was published. The message says why."""


def names(columns: Iterable[Any], prefix: str = "") -> str:
    return ", ".join(prefix + connection.ops.quote_name(column) for column in columns)


def insert(model: type[Model], columns: Sequence[Any], rows: list[tuple[Any, ...]]) -> None:
    marks = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({names(columns)}) VALUES ({marks})", rows
        )


def write_history(records: QuerySet[Record], kind: str, by: User | None, reason: str) -> None:
    """What django-simple-history would write for each of these records, in one statement."""
    chosen, parameters = records.values("pk").query.sql_with_params()
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {History._meta.db_table} ({names(COPIED)}, history_date, history_type, "
            f"history_user_id, history_change_reason) SELECT {names(COPIED)}, %s, %s, %s, %s "
            f"FROM {Record._meta.db_table} WHERE id IN ({chosen})",
            [now, kind, by.pk if by else None, reason, *parameters],
        )


class Stage:
    """One import's turn to write. Each transaction checks that the turn is still its own."""

    def __init__(self) -> None:
        self.holder = secrets.token_hex(16)

    def take_turn(self) -> bool:
        Turn.objects.get_or_create(pk=1)
        free = Turn.objects.filter(holder="") | Turn.objects.filter(
            touched__lt=timezone.now() - SILENCE
        )
        return bool(free.update(holder=self.holder, touched=timezone.now()))

    @contextmanager
    def step(self) -> Iterator[None]:
        with transaction.atomic():
            self.keep_turn()
            yield

    def keep_turn(self) -> None:
        if not Turn.objects.filter(holder=self.holder).update(touched=timezone.now()):
            raise Interrupted("The import stalled, and another took its turn. Run it again.")

    def chunks(self, items: Iterable[Any]) -> Iterator[list[Any]]:
        for number, chunk in enumerate(in_batches(items, CHUNK)):
            if number and connection.vendor == "sqlite":
                # SQLite has no queue: a waiting writer polls, and must find the lock free.
                time.sleep(0.12 if number % 8 == 0 else 0)
            yield chunk

    def clear(self) -> None:
        """Remove whatever is staged and unpublished."""
        for pks in self.chunks(list(StagedChange.objects.values_list("pk", flat=True))):
            with self.step():
                StagedChange.objects.filter(pk__in=pks).delete()
        # Newest first, so that a position goes before its valuation.
        staged = Record.with_staged.filter(staged=True).order_by("-pk")
        for pks in self.chunks(list(staged.values_list("pk", flat=True))):
            with self.step(), connection.cursor() as cursor:
                for table in (History._meta.db_table, Record._meta.db_table):
                    cursor.execute(
                        f"DELETE FROM {table} WHERE id IN ({', '.join(['%s'] * len(pks))})", pks
                    )
        people = Client.with_staged.filter(is_household=False)
        for rows in (Account.with_staged.all(), people, Client.with_staged.all()):
            for pks in self.chunks(list(rows.filter(staged=True).values_list("pk", flat=True))):
                with self.step():
                    rows.filter(pk__in=pks).delete()

    def finish(self) -> None:
        ours = Turn.objects.filter(holder=self.holder)
        if ours.exists():
            self.clear()
            ours.update(holder="")

    def stage_changes(self, rows: list[tuple[Any, ...]]) -> None:
        with self.step():
            insert(StagedChange, ["record_id", *VERSIONED], rows)

    def stage_copies(self, versions: Iterable[tuple[int, int, dict[str, Any]]]) -> None:
        """For each pk and present version, stage these columns as its next version."""
        changes = [
            StagedChange(
                record_id=pk, **{key: columns[key] for key in VERSIONED} | {"version": version + 1}
            )
            for pk, version, columns in versions
        ]
        with self.step():
            StagedChange.objects.bulk_create(changes)

    @contextmanager
    def publishing(self, batch: Import, by: User | None, reason: str) -> Iterator[None]:
        with transaction.atomic():
            lock_records_for_change()
            self.keep_turn()
            if stale := StagedChange.objects.exclude(version=F("record__version") + 1).first():
                raise Interrupted(
                    f"Someone changed {stale.record} meanwhile. Run the import again."
                )
            for model in (Client, Account, Record):
                model.with_staged.filter(staged=True).update(staged=False)
            assignments = ", ".join(
                f"{name} = staged_change.{name}" for name in names(VERSIONED).split(", ")
            )
            with connection.cursor() as cursor:
                cursor.execute(
                    f"UPDATE {Record._meta.db_table} SET {assignments}, batch_id = %s "
                    f"FROM {StagedChange._meta.db_table} AS staged_change "
                    f"WHERE id = staged_change.record_id",
                    [batch.pk],
                )
            write_history(
                Record.objects.filter(pk__in=StagedChange.objects.values("pk")), "~", by, reason
            )
            yield
            self.keep_turn()


@contextmanager
def turn_to_write() -> Iterator[Stage]:
    stage = Stage()
    while not stage.take_turn():
        time.sleep(0.25)
    try:
        stage.clear()
        yield stage
    finally:
        stage.finish()


def someone_is_writing() -> bool:
    return Turn.objects.exclude(holder="").filter(touched__gt=timezone.now() - SILENCE).exists()
