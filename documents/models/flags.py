"""What a change in the sources leaves for Compliance to decide."""

from django.conf import settings
from django.db import models
from django.utils import timezone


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


class Referral(models.Model):
    """An approved review that is back in the queue, for a finding that is new since."""

    review = models.OneToOneField("Review", models.PROTECT, related_name="referral")


class Bookmark(models.Model):
    """How far a table that only grows has been read."""

    table = models.CharField(max_length=50, primary_key=True)
    position = models.PositiveBigIntegerField(default=0)
