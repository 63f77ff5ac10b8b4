"""What a reviewer's decision adds to the reports."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q
from django.utils import timezone

from documents.models.blueprints import StoredBlueprint
from documents.models.tallies import Mark, Measure
from documents.rules.freezing import Frozen
from documents.states import ReviewStatus
from sources.installed import PAPERS
from sources.kinds import KINDS, Kind
from sources.models import Record

if TYPE_CHECKING:
    from documents.models.reviews import Review

DECIDED = (ReviewStatus.APPROVED, ReviewStatus.RETURNED)
NOT_GIVEN = "not_given"


class Wait(models.TextChoices):
    """Each value is the number of whole days at which it begins."""

    SAME_DAY = "0", "Under a day"
    A_DAY_OR_TWO = "1", "1 to 2 days"
    UNDER_A_WEEK = "3", "3 to 6 days"
    A_WEEK = "7", "7 to 13 days"
    LONGER = "14", "14 days or more"


class Origin(models.TextChoices):
    """A value that rests on several records takes the first of these that any of them has."""

    WRITTEN = "written", "Typed: the adviser’s statements"
    TYPED = "typed", "Typed: a record entered or corrected in a form"
    PAPER = "paper", "Cited: taken from a paper"
    APPROVED = "approved", "Cited: wording or a model that Compliance approved"
    IMPORTED = "imported", "Cited: an imported record"
    CHOSEN = "chosen", "Chosen from a list"
    DERIVED = "derived", "Worked out from other values"


def count(review: "Review") -> None:
    """Call it in the transaction that decides the review, or that adds to its decision."""
    assert review.decided_at
    whose = {"adviser_id": review.document.adviser_id, "client_id": review.document.client_id}
    asked, marks = review.request_for_changes, []
    for measure, key, amount in measured(review, review.decided_at - review.submitted_at):
        # An approval may be sent back days later.
        day = timezone.localdate(
            asked.at if asked and measure == Measure.REASON else review.decided_at
        )
        marks.append(Mark(review=review, day=day, measure=measure, key=key, amount=amount, **whose))
    Mark.objects.replace(Q(review=review) & ~Q(measure=Measure.OWED), marks)


def measured(review: "Review", wait: timedelta) -> Iterator[tuple[Measure, str, int]]:
    checks, is_returned = list(review.file_checks.all()), bool(review.request_for_changes)
    earlier = review.document.reviews.filter(version=review.version, number__lt=review.number)
    if not earlier.filter(status__in=DECIDED).exists():
        yield Measure.FIRST, ReviewStatus.RETURNED if is_returned else ReviewStatus.APPROVED, 0
    days = max(wait.days, 0)
    band = max((each for each in Wait.values if int(each) <= days), key=int)
    yield Measure.TIME, band, wait // timedelta(minutes=1)
    grades = [each.grade for each in checks if each.grade]
    yield Measure.GRADE, grades[-1] if grades else NOT_GIVEN, 0
    if is_returned:
        for reason in [reason for each in checks for reason in each.reasons] or [NOT_GIVEN]:
            yield Measure.REASON, reason, 0
        return
    for name in {each.partition(":")[0] for each in review.accepted_ids()}:
        yield Measure.FINDING, name, 0
    for origin, values in origins_in(review.frozen).items():
        yield Measure.ORIGIN, origin, values


def origins_in(frozen: Frozen) -> Counter[str]:
    """Each value that was printed, by where it came from when it was frozen."""
    specs = StoredBlueprint.objects.get(pk=frozen["blueprint"]).spec.fields
    cited = frozen["records"]
    versions = Record.history.filter(id__in=[pk for pk, _ in cited])
    columns = ("id", "version", "kind", "source", "author")
    origins = {(pk, v): origin_of(*rest) for pk, v, *rest in versions.values_list(*columns)}
    then = {pk: origins.get((pk, version), Origin.IMPORTED) for pk, version in cited}
    found: Counter[str] = Counter()
    for line in (each for each in frozen["lines"] if each["origin"]):
        spec = specs[line["key"].partition("@")[0]]
        if spec.kind == "derived":
            found[Origin.DERIVED] += 1
        else:
            # Wording may quote a typed figure, which is counted in its own field.
            rests_on = {then[pk] for pk in line["rests_on"] if pk in then}
            is_wording = Kind.WORDING in spec.kinds and Origin.APPROVED in rests_on
            rests_on -= {Origin.TYPED, Origin.PAPER} if is_wording else set()
            found[next((each for each in Origin if each in rests_on), Origin.CHOSEN)] += 1
    return found


def origin_of(kind: str, source: str, author: int | None) -> Origin:
    if kind == Kind.STATEMENT:
        return Origin.WRITTEN
    if kind in KINDS and KINDS[kind].needs_approval:
        return Origin.APPROVED
    if source == PAPERS:
        return Origin.PAPER
    return Origin.TYPED if author else Origin.IMPORTED
