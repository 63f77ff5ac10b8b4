"""What the reports count. All of it follows from other rows, and none of it is evidence."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from django.conf import settings
from django.db import models
from django.db.models import Q

from sources.chunks import chunked
from sources.locks import lock
from sources.models import Client


class Measure(models.TextChoices):
    OWED = "owed", "Reviews due, held and missed"
    FIRST = "first", "First-time approval"
    REASON = "reason", "Reasons for return"
    GRADE = "grade", "Grades"
    TIME = "time", "Time to decision"
    FINDING = "finding", "Findings most often accepted"
    ORIGIN = "origin", "How much was typed, and how much cited"


def lock_tallies() -> None:
    """It guards the register too. Take it after a document's lock."""
    lock("tallies")


class Counted(models.Model):
    day = models.DateField()
    measure = models.CharField(max_length=10, choices=Measure)
    key = models.CharField(max_length=120)
    count = models.IntegerField(default=1)
    amount = models.BigIntegerField(default=0)  # Minutes, or values in a letter.

    class Meta:
        abstract = True


class Marks(models.Manager["Mark"]):
    def replace(self, old: Q, new: Iterable["Mark"]) -> None:
        """Put these in place of those, and move the tallies to match. Call it in a transaction."""
        lock_tallies()
        gone, made = list(self.filter(old)), list(new)
        moves: dict[tuple[date, str, str], list[int]] = defaultdict(lambda: [0, 0])
        for sign, marks in ((-1, gone), (1, made)):
            for mark in marks:
                move = moves[mark.day, mark.measure, mark.key]
                move[0] += sign * mark.count
                move[1] += sign * mark.amount
        self.filter(old).delete()
        self.bulk_create(made)
        for some in chunked([place for place, move in moves.items() if any(move)]):
            now = Tally.objects.filter(day__in={day for day, _, _ in some})
            had = {(t.day, t.measure, t.key): (t.count, t.amount) for t in now}
            rows = []
            for place in some:
                count, amount = map(sum, zip(had.get(place, (0, 0)), moves[place], strict=True))
                day, measure, key = place
                rows.append(Tally(day=day, measure=measure, key=key, count=count, amount=amount))
            Tally.objects.bulk_create(
                rows,
                update_conflicts=True,
                unique_fields=["day", "measure", "key"],
                update_fields=["count", "amount"],
            )


class Mark(Counted):
    """One thing that is counted, which leads back to its client and its review."""

    adviser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    client = models.ForeignKey(Client, models.PROTECT, related_name="+")
    review = models.ForeignKey("Review", models.PROTECT, null=True, related_name="marks")

    objects = Marks()

    class Meta:
        indexes = [
            models.Index(fields=["adviser", "day"]),
            models.Index(fields=["measure", "key", "day"]),
        ]


class Tally(Counted):
    """The sum of a day's marks, so that the whole firm's year reads as quickly at any size."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["day", "measure", "key"], name="tallied_once")
        ]
