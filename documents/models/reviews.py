"""A review: all that will be printed, frozen under one digest, and what was decided about it."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from documents.actors import Actor
from documents.refusals import Code, Refused
from documents.reviewing import deciding
from documents.reviewing.freezing import Frozen, digest_of
from documents.states import ReviewStatus

USER = settings.AUTH_USER_MODEL


class ReviewManager(models.Manager["Review"]):
    def get_queryset(self) -> models.QuerySet["Review"]:
        # Lists and the gate have no use for the frozen text, and it is large.
        return super().get_queryset().defer("frozen")


class Review(models.Model):
    """Once it is no longer open, the database refuses any change to it."""

    document = models.ForeignKey("Document", models.PROTECT, related_name="reviews")
    number = models.PositiveIntegerField()
    version = models.PositiveIntegerField()
    frozen = models.JSONField()
    digest = models.CharField(max_length=64, unique=True)
    findings_count = models.PositiveIntegerField()
    # Each account's valuation, which the next document's values are compared with.
    valuations = models.JSONField(default=dict)
    submitted_by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    submitted_at = models.DateTimeField(default=timezone.now)

    claimed_by = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    status = models.CharField(max_length=10, choices=ReviewStatus, default=ReviewStatus.OPEN)
    decided_by = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    decided_by_name = models.TextField(blank=True)  # As it was on the day.
    decided_at = models.DateTimeField(null=True)
    confirmation = models.TextField(blank=True)  # The words that the approver confirmed.
    comment = models.TextField(blank=True)
    field_comments = models.JSONField(default=dict)

    objects = ReviewManager()

    # Each of these locks, re-reads, checks, writes and logs in one transaction.
    claim = deciding.claim
    release_claim = deciding.release_claim
    accept = deciding.accept
    comment_on = deciding.comment_on
    approve = deciding.approve
    return_to_adviser = deciding.return_to_adviser
    send_back = deciding.send_back

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["status", "submitted_at"])]
        constraints = [
            models.UniqueConstraint(fields=["document", "number"], name="reviews_are_numbered"),
            models.UniqueConstraint(
                fields=["document"], condition=Q(status="open"), name="one_open_review"
            ),
        ]

    def __str__(self) -> str:
        return f"review {self.number} of {self.document}"

    def get_absolute_url(self) -> str:
        return reverse("documents:past_review", args=[self.document.reference, self.number])

    def intact(self) -> Frozen:
        """What was frozen, read afresh and checked against the digest."""
        frozen: Frozen = Review.objects.values_list("frozen", flat=True).get(pk=self.pk)
        if digest_of(frozen) != self.digest:
            raise Refused(
                Code.STORED_COPY_ALTERED,
                "What was submitted no longer matches its digest. Tell an admin to run verify.",
            )
        return frozen

    def end(self, status: ReviewStatus, by: Actor | None, **columns: Any) -> None:
        """The last write to this row. Call it with the document's lock held."""
        columns |= {
            "status": status,
            "decided_by": by.user if by else None,
            "decided_by_name": str(by.user) if by else "",
            "decided_at": timezone.now(),
        }
        for name, value in columns.items():
            setattr(self, name, value)
        self.save(update_fields=list(columns))


class Acceptance(models.Model):
    """A reviewer's reason for letting one finding stand."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="acceptances")
    finding_id = models.CharField(max_length=120)
    message = models.TextField()
    reason = models.TextField()
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    by_name = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["review", "finding_id"], name="accepted_once")
        ]
