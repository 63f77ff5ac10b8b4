"""Taking an uploaded or pulled import to its next state. Each step is safe to repeat."""

import logging
from functools import partial

from django.db.models import F
from django.utils import timezone

from sources.feed_settings import configured_feeds
from sources.importing.feeds import FeedError, pull
from sources.importing.reading import Options
from sources.importing.run import Result, preview, store
from sources.importing.staging import Interrupted
from sources.importing.undo import undo
from sources.models import Import, StoredFile

logger = logging.getLogger(__name__)
State = Import.State
MOST_ATTEMPTS = 3


def advance(pk: int) -> None:
    batch = Import.objects.filter(pk=pk, state__in=Import.BUSY).first()
    if not batch:
        return
    Import.objects.filter(pk=pk).update(attempts=F("attempts") + 1, touched=timezone.now())
    try:
        if batch.attempts >= MOST_ATTEMPTS:
            raise Interrupted("The worker stopped each time that it tried this. Nothing changed.")
        if batch.state == State.UNDOING:
            undo(batch, partial(show_progress, batch))
        elif batch.state == State.CONFIRMED:
            store_as_previewed(batch)
        elif not batch.original:
            pull_and_store(batch)
        else:
            batch.move(State.PREVIEW, report=read(batch).report())
    except (Interrupted, FeedError) as error:
        give_up(batch, str(error))
    except Exception:
        logger.exception("Import %s failed.", pk)
        give_up(
            batch, "Something went wrong on the server, and its log says where. Nothing changed."
        )


def give_up(batch: Import, why: str) -> None:
    if batch.state == State.UNDOING:
        batch.move(State.STORED, report=batch.report | {"notice": f"It was not undone. {why}"})
    elif batch.busy:
        batch.move(State.FAILED, report={"problems": [why]})


def show_progress(batch: Import, done: int, total: int) -> None:
    percent = 100 * done // max(total, 1)
    if percent != batch.percent:
        batch.percent = percent
        Import.objects.filter(pk=batch.pk).update(percent=percent, touched=timezone.now())


def read(batch: Import) -> Result:
    assert batch.original
    return preview(batch.original.read(), batch.file_name, Options.from_json(batch.options))


def store_as_previewed(batch: Import) -> None:
    """Store what the admin saw, or show them what has changed since."""
    seen = batch.report["fingerprint"]

    def read_and_compare() -> Result:
        result = read(batch)
        if result.plan and result.plan.fingerprint != seen:
            result.reading.problem("Other records changed after the preview, which is now redone.")
        return result

    result = read_and_compare()
    if result.ok:
        result = store(result, batch, read_and_compare, partial(show_progress, batch))
    if not result.batch and batch.state == State.CONFIRMED:
        notice = " ".join(["Nothing was stored.", *result.reading.problems[:1]])
        batch.move(State.PREVIEW, report=read(batch).report() | {"notice": notice})


def pull_and_store(batch: Import) -> None:
    feed = configured_feeds().get(batch.feed)
    if not feed:
        raise FeedError("This feed is no longer in the settings.")
    data = pull(feed, lambda: Import.objects.filter(pk=batch.pk).update(touched=timezone.now()))
    options = Options(
        source=feed.source,
        layout=feed.layout,
        currency=feed.currency,
        as_of=timezone.localdate() if feed.dated_today else None,
        answers=feed.answers,
    )

    def read_warily() -> Result:
        result = preview(data, batch.file_name, options)
        if result.plan and result.plan.withdraws_unchecked:
            result.reading.ask(
                "withdraw",
                "This pull would withdraw positions, and states no total to show that it is whole.",
                {"yes": "Withdraw them"},
            )
        return result

    result = read_warily()
    original = StoredFile.objects.keep(data, batch.file_name)
    if not batch.move(State.READING, original=original, options=options.as_json()):
        return
    if result.ok:
        result = store(result, batch, read_warily, partial(show_progress, batch))
    if not result.batch:
        batch.move(
            State.FAILED if result.reading.problems else State.PREVIEW, report=result.report()
        )
