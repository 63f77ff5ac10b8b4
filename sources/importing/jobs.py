"""Taking an uploaded or pulled import to its next state. Each step is safe to repeat."""

import logging
from functools import partial

from django.db.models import F
from django.utils import timezone

from sources.feed_settings import configured_feeds
from sources.importing.dialogue import Options, Question, listed
from sources.importing.feeds import FeedError, pull
from sources.importing.result import Result
from sources.importing.run import preview, store
from sources.importing.store.queueing import Interrupted
from sources.importing.store.undo import undo
from sources.models import Import, StoredFile

logger = logging.getLogger(__name__)
State = Import.State
MOST_ATTEMPTS = 3


def advance(pk: int) -> None:
    import_ = Import.objects.filter(pk=pk, state__in=Import.BUSY).first()
    if not import_:
        return
    Import.objects.filter(pk=pk).update(attempts=F("attempts") + 1, touched=timezone.now())
    try:
        if import_.attempts >= MOST_ATTEMPTS:
            raise Interrupted("The worker stopped each time that it tried this. Nothing changed.")
        if import_.state == State.UNDOING:
            undo(import_, partial(show_progress, import_))
        elif import_.state == State.CONFIRMED:
            store_as_previewed(import_)
        elif not import_.original:
            pull_and_store(import_)
        else:
            import_.move(State.PREVIEW, report=read(import_).report())
    except (Interrupted, FeedError) as error:
        give_up(import_, str(error))
    except Exception:
        logger.exception("Import %s failed.", pk)
        give_up(
            import_, "Something went wrong on the server, and its log says where. Nothing changed."
        )


def give_up(import_: Import, why: str) -> None:
    if import_.state == State.UNDOING:
        import_.move(State.STORED, report=import_.report | {"notice": f"It was not undone. {why}"})
    elif import_.busy:
        import_.move(State.FAILED, report={"problems": [why]})


def show_progress(import_: Import, done: int, total: int) -> None:
    percent = 100 * done // max(total, 1)
    if percent != import_.percent:
        import_.percent = percent
        Import.objects.filter(pk=import_.pk).update(percent=percent, touched=timezone.now())


def read(import_: Import) -> Result:
    assert import_.original
    options = Options.from_json(import_.options)
    data, name = import_.original.read(), import_.file_name
    return preview(data, name, options, in_browser=True, offered_by=import_.offered_by)


def store_as_previewed(import_: Import) -> None:
    """Store what the admin saw, or show them what has changed since."""
    seen = import_.report["fingerprint"]

    def read_and_compare() -> Result:
        result = read(import_)
        if result.plan and result.plan.fingerprint != seen:
            result.dialogue.problem("Other records changed after the preview, which is now redone.")
        return result

    result = read_and_compare()
    if result.ok:
        result = store(result, import_, read_and_compare, partial(show_progress, import_))
    if not result.import_ and import_.state == State.CONFIRMED:
        notice = " ".join(["Nothing was stored.", *result.dialogue.problems[:1]])
        import_.move(State.PREVIEW, report=read(import_).report() | {"notice": notice})


def pull_and_store(import_: Import) -> None:
    feed = configured_feeds().get(import_.feed)
    if not feed:
        raise FeedError("This feed is no longer in the settings.")

    def still_alive() -> None:
        Import.objects.filter(pk=import_.pk).update(touched=timezone.now())

    data = pull(feed, still_alive)
    options = Options(
        source=feed.source,
        layout=feed.layout,
        currency=feed.currency,
        as_of=timezone.localdate() if feed.dated_today else None,
        answers=feed.answers,
    )

    def read_warily() -> Result:
        result = preview(data, import_.file_name, options)
        if result.plan and result.plan.withdraws_unchecked:
            result.dialogue.ask(
                "withdraw",
                "This pull would withdraw positions, and states no total to show that it is whole.",
                {"yes": "Withdraw them"},
            )
        if result.plan and (moved := result.plan.details.moved):
            # No answer in a feed's settings may change who sees a client.
            key, choices = "households", {"move": "Move them"}
            text = f"This pull would move {listed(moved)} to another household and its advisers."
            result.dialogue.questions[key] = Question(key, text, choices)
        return result

    result = read_warily()
    original = StoredFile.objects.keep(data, import_.file_name)
    if not import_.move(State.READING, original=original, options=options.as_json()):
        return
    if result.ok:
        result = store(result, import_, read_warily, partial(show_progress, import_))
    if not result.import_:
        import_.move(
            State.FAILED if result.dialogue.problems else State.PREVIEW, report=result.report()
        )
