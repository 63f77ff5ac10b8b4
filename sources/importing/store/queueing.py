"""Imports write one at a time, and each clears what an earlier one left half done."""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from sources.chunks import chunked
from sources.importing.store.sql import HISTORY, RECORDS, execute, marks
from sources.models import Account, Client, Record, StagedChange
from sources.models.imports import Turn

SILENCE = timedelta(seconds=20)  # A holder that has been quiet for this long is taken to have died.


class Interrupted(Exception):
    """Nothing was published. The message says why."""


class WritingTurn:
    """Each transaction checks that the turn is still its own."""

    def __init__(self) -> None:
        self.holder = secrets.token_hex(16)

    def take(self) -> bool:
        Turn.objects.get_or_create(pk=1)
        abandoned = Turn.objects.filter(touched__lt=timezone.now() - SILENCE)
        free = Turn.objects.filter(holder="") | abandoned
        return bool(free.update(holder=self.holder, touched=timezone.now()))

    def keep(self) -> None:
        if not Turn.objects.filter(holder=self.holder).update(touched=timezone.now()):
            raise Interrupted("The import stalled, and another took its turn. Run it again.")

    def give_up(self) -> None:
        ours = Turn.objects.filter(holder=self.holder)
        if ours.exists():
            self.clear()
            ours.update(holder="")

    @contextmanager
    def step(self) -> Iterator[None]:
        with transaction.atomic():
            self.keep()
            yield

    def chunks(self, items: Iterable[Any]) -> Iterator[list[Any]]:
        for number, chunk in enumerate(chunked(items), 1):
            if number % 8 == 0 and connection.vendor == "sqlite":
                time.sleep(0.11)  # SQLite has no queue: a waiting writer looks every 0.1 s.
            yield chunk

    def clear(self) -> None:
        """Remove whatever is staged and unpublished."""
        # Newest first, so that a position goes before its valuation.
        staged = Record.with_staged.filter(staged=True).order_by("-pk")
        for pks in self.chunks(list(staged.values_list("pk", flat=True))):
            with self.step():
                for table in (HISTORY, RECORDS):
                    execute(f"DELETE FROM {table} WHERE id IN ({marks(pks)})", pks)
        parties = (model.with_staged.filter(staged=True) for model in (Account, Client))
        for rows in (StagedChange.objects.all(), *parties):
            for pks in self.chunks(list(rows.order_by("-pk").values_list("pk", flat=True))):
                with self.step():
                    if rows.model is Client:
                        Client.with_staged.filter(household__in=pks).update(household=None)
                    rows.filter(pk__in=pks).delete()


@contextmanager
def turn_to_write() -> Iterator[WritingTurn]:
    turn = WritingTurn()
    while not turn.take():
        time.sleep(0.25)
    try:
        turn.clear()
        yield turn
    finally:
        turn.give_up()


def someone_is_writing() -> bool:
    return Turn.objects.exclude(holder="").filter(touched__gt=timezone.now() - SILENCE).exists()


def clear_abandoned(silent_for: timedelta) -> None:
    """Remove what a dead import had staged."""
    turn, held = WritingTurn(), Turn.objects.exclude(holder="")
    if held.filter(touched__lt=timezone.now() - silent_for).exists() and turn.take():
        turn.give_up()
