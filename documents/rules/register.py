"""What may be entered in the review register."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.utils import timezone

from documents.actors import Actor
from documents.choices import Step
from documents.refusals import Code, Refused
from documents.rules import guards
from documents.rules.schedule import Event, Letter, Note, Schedule, Terms
from sources.cells import day, display
from sources.chunks import chunked
from sources.models import Client

LONGEST_INTERVAL = 36
HIGHEST_RATE = 5
EARLIEST = date(2000, 1, 1)


@dataclass(frozen=True)
class Fee:
    """What the service costs in a year."""

    amount: Decimal
    unit: str  # "%", or a currency.

    def __str__(self) -> str:
        return display(f"{self.amount:f}", "percent" if self.unit == "%" else "money", self.unit)


def require_keeper(clients: Collection[Client], by: Actor) -> None:
    guards.require_person(by)
    kept = Client.objects.kept_by(by.user).in_use()
    if any(
        kept.filter(pk__in=[c.pk for c in some]).count() < len(some) for some in chunked(clients)
    ):
        raise Refused(
            Code.NOT_PERMITTED,
            "Only this client’s advisers, their paraplanners or an admin can do that.",
        )


def out_of_bounds(detail: str) -> Refused:
    return Refused(Code.VALUE_NOT_IN_ALLOWED_SET, detail)


def require_past(on: date) -> None:
    if not EARLIEST <= on <= timezone.localdate():
        raise out_of_bounds(f"Check the date, {day(on)}. It can be no later than today.")


def require_terms(months: int, fee: Fee) -> None:
    if not 1 <= months <= LONGEST_INTERVAL:
        raise out_of_bounds(f"The interval must be from 1 to {LONGEST_INTERVAL} months.")
    if fee.amount < 0 or (fee.unit == "%" and fee.amount > HIGHEST_RATE):
        raise out_of_bounds(
            f"Check the fee, {fee}. It is not negative, and as a rate is at most {HIGHEST_RATE}%."
        )


def require_in_order(since: date, standing: Terms | None) -> None:
    if standing and since < standing.on:
        raise out_of_bounds(
            f"The service was last changed from {day(standing.on)}, so give that day or a later "
            "one. If that entry was wrong, correct it."
        )


def first_day(events: Iterable[Event]) -> date:
    """A service with no date of its own is counted from the client's last review."""
    return max((e.on for e in events if isinstance(e, Letter)), default=timezone.localdate())


def require_recordable(events: list[Event], step: str, on: date) -> None:
    if step not in Step.values:
        raise out_of_bounds(f"Choose one of: {', '.join(Step.values)}.")
    require_past(on)
    if step == Step.ELSEWHERE:
        return
    note = Note(on, step)
    schedule = Schedule([*events, note], timezone.localdate())
    about = next((each for each in schedule.owed if any(n is note for n in each.notes)), None)
    if about is None:
        raise out_of_bounds(
            f"No review was owed on {day(on)}. Check the date, and when their service began."
        )
    if step in (Step.DECLINED, Step.NO_REPLY) and about.outcome == Step.HELD:
        raise out_of_bounds(f"The review that was due on {day(about.due_on)} has been held.")
    if step != Step.INVITED and about.is_far_off(on):
        why = "the last is already counted" if step == Step.HELD else "it cannot be closed yet"
        raise out_of_bounds(f"Their next review is not due until {day(about.due_on)}, and {why}.")
