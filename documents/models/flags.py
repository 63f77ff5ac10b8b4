"""What a change in the sources leaves for Compliance to decide."""

from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.actors import Actor
from documents.contents.rows import Fault
from documents.refusals import Code, PageOutOfDate, Refused
from documents.rules import guards
from documents.rules.independence import require_independent
from sources.actions import Action

if TYPE_CHECKING:
    from documents.models.reviews import Review


class Flags(models.Manager["Flag"]):
    """Call these with the document's lock held."""

    def keep_up(self, review: "Review", faults: list[Fault]) -> None:
        """Keep one open flag, holding the faults that nobody has decided."""
        flags = list(self.filter(review=review))
        decided = [each for flag in flags if flag.decided_by_id for each in flag.differences]
        waiting = unlisted([fault._asdict() for fault in faults], decided)
        flag, *repeats = [each for each in flags if each.status == Flag.Outcome.OPEN] or [
            Flag(review=review, differences=[])
        ]
        for each in repeats:
            each.close(Flag.Outcome.SUPERSEDED, "An earlier flag says the same.")
        if flag.pk and not waiting:
            flag.close(Flag.Outcome.REVERSED, "The change has been put back.")
        elif waiting != flag.differences:
            flag.differences = waiting
            flag.save()
            review.log(Action.FLAGGED, None, flag=flag.pk, fields=[e["key"] for e in waiting])

    def close_superseded_by(self, review: "Review") -> None:
        earlier = self.filter(review__document=review.document_id, review__number__lt=review.number)
        for flag in earlier.filter(status=Flag.Outcome.OPEN):
            flag.close(Flag.Outcome.SUPERSEDED, f"Version {review.version} has been issued.")


def unlisted(
    differences: list[dict[str, Any]], listed: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    known = {(each["key"], each["broken"]) for each in listed}
    return [each for each in differences if (each["key"], each["broken"]) not in known]


class Flag(models.Model):
    """An issued version cites a value that has since been restated."""

    class Outcome(models.TextChoices):
        OPEN = "open", "To decide"
        IMMATERIAL = "immaterial"
        CORRECTION = "correction", "Correction asked for"
        REVERSED = "reversed"
        SUPERSEDED = "superseded"

    CLOSED_UNDECIDED = (Outcome.REVERSED, Outcome.SUPERSEDED)

    review = models.ForeignKey("Review", models.PROTECT, related_name="flags")
    differences = models.JSONField()  # [{"key", "title", "record", "broken"}]
    raised_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Outcome, default=Outcome.OPEN, db_index=True)
    reason = models.TextField(blank=True)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    decided_by_name = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True)

    objects = Flags()

    class Meta:
        ordering = ["pk"]

    def decide(self, outcome: str, reason: str, *, by: Actor) -> None:
        """Neither outcome opens the gate: only a corrected version can leave."""
        document = self.review.document
        with document.locked(by, "decide_flag"):
            guards.require_compliance(by)
            require_independent(self.review.contents(), by)
            self.refresh_from_db()
            self.require_decidable(outcome)
            self.status = outcome
            self.reason = guards.require_note(reason, "a reason for your decision")
            self.decided_by, self.decided_by_name = by.user, str(by.user)
            self.decided_at = timezone.now()
            self.save()
            document.log(Action.FLAG_DECIDED, by, flag=self.pk, outcome=outcome, vouch_for=[self])

    def close(self, outcome: Outcome, reason: str) -> None:
        """There is nothing left to decide."""
        self.status, self.reason, self.decided_at = outcome, reason, timezone.now()
        self.save()
        self.review.log(Action.FLAG_CLOSED, None, flag=self.pk, outcome=outcome, vouch_for=[self])

    def require_decidable(self, outcome: str) -> None:
        if self.status != self.Outcome.OPEN and not self.decided_by_id:
            raise PageOutOfDate(f"There is nothing left to decide. {self.reason}")
        if self.status != self.Outcome.OPEN:
            raise PageOutOfDate(
                f"{self.decided_by_name} has already decided: {self.get_status_display().lower()}."
            )
        if outcome not in (self.Outcome.IMMATERIAL, self.Outcome.CORRECTION):
            raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, "Choose immaterial or a correction.")


class Referral(models.Model):
    """An approved review that is back in the queue, for a finding that is new since."""

    review = models.OneToOneField("Review", models.PROTECT, related_name="referral")


class Bookmark(models.Model):
    """How far the worker has read in a table."""

    table = models.CharField(max_length=50, primary_key=True)
    position = models.PositiveBigIntegerField(default=0)
