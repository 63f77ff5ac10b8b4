"""What a change in the sources leaves for Compliance to decide."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.actors import Actor
from documents.refusals import Code, PageOutOfDate, Refused
from documents.rules import guards
from documents.rules.independence import require_independent
from sources.actions import Action


class Flag(models.Model):
    """An issued version cites a value that has since been restated."""

    class Outcome(models.TextChoices):
        OPEN = "open", "To decide"
        IMMATERIAL = "immaterial"
        CORRECTION = "correction", "Correction asked for"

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

    class Meta:
        ordering = ["pk"]

    def decide(self, outcome: str, reason: str, *, by: Actor) -> None:
        """Neither outcome opens the gate: only a corrected version can leave."""
        document = self.review.document
        with document.locked(by, "decide_flag"):
            guards.require_compliance(by)
            require_independent(document.contents(), by)
            self.refresh_from_db()
            self.require_decidable(outcome)
            self.status = outcome
            self.reason = guards.require_note(reason, "a reason for your decision")
            self.decided_by, self.decided_by_name = by.user, str(by.user)
            self.decided_at = timezone.now()
            self.save()
            document.log(Action.FLAG_DECIDED, by, flag=self.pk, outcome=outcome, vouch_for=[self])
            if outcome == self.Outcome.CORRECTION:
                document.tell_advisers("needs a correction")

    def require_decidable(self, outcome: str) -> None:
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
    """How far a table that only grows has been read."""

    table = models.CharField(max_length=50, primary_key=True)
    position = models.PositiveBigIntegerField(default=0)
