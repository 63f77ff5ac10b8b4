"""What was approved, as stored files, and the record of its leaving."""

import uuid
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from documents.reviewing.freezing import Valued

if TYPE_CHECKING:
    from documents.contents import Contents

USER = settings.AUTH_USER_MODEL


class Copy(models.TextChoices):
    CLIENT = "client", "Client copy"
    FILE = "file", "File copy"


class Format(models.TextChoices):
    PDF = "pdf", "PDF"
    MARKDOWN = "md", "Markdown"


class Export(models.Model):
    """One of an approval's four files. Its bytes are stored once and have no URL."""

    review = models.ForeignKey("Review", models.PROTECT, related_name="exports")
    copy = models.CharField(max_length=6, choices=Copy)
    format = models.CharField(max_length=3, choices=Format)
    path = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64, db_index=True)
    sealed_by = models.TextField(blank=True)  # The subject of the seal's certificate.
    unprintable = models.TextField(blank=True)  # Characters that no installed font had.
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["review", "copy", "format"], name="stored_once")
        ]


class Typesetting(models.Model):
    """An approval whose files are still to be made. It is deleted when they all are."""

    review = models.OneToOneField("Review", models.PROTECT, related_name="typesetting")
    nudged_at = models.DateTimeField(default=timezone.now)
    problem = models.TextField(blank=True)


class IssueManager(models.Manager["Issue"]):
    def last_valuations(self, contents: "Contents") -> dict[int, Valued]:
        """How each account was valued in the last other document issued to its owners."""
        document, library = contents.document, contents.library
        clients = {*library.people, document.client.household_id} - {None}
        issues = self.filter(
            review__document__client__in=clients, review__document__as_at__lte=document.as_at
        ).exclude(review__document=document)
        ordered = issues.order_by("review__document__as_at", "pk")
        return {
            int(account): valued
            for valuations in ordered.values_list("review__valuations", flat=True)
            for account, valued in valuations.items()
        }


class Issue(models.Model):
    """The first client copy of a version has left."""

    review = models.OneToOneField("Review", models.PROTECT, related_name="issue")
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    objects = IssueManager()


class Sending(models.Model):
    """The adviser's word on when and how an issued version reached the client."""

    class Method(models.TextChoices):
        POST = "post", "By post"
        EMAIL = "email", "By email"
        PORTAL = "portal", "Through the client portal"
        IN_PERSON = "in_person", "In person"

    review = models.ForeignKey("Review", models.PROTECT, related_name="sendings")
    sent_on = models.DateField()
    method = models.CharField(max_length=10, choices=Method)
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]


class Delivery(models.Model):
    """One request to put one file in the firm's document store."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"

    review = models.ForeignKey("Review", models.PROTECT, related_name="deliveries")
    copy = models.CharField(max_length=6, choices=Copy)
    format = models.CharField(max_length=3, choices=Format)
    destination = models.CharField(max_length=10)
    key = models.UUIDField(default=uuid.uuid4, unique=True)  # The same on every attempt.
    requested_by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    requested_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    problem = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(status="waiting"), name="due")]
        constraints = [
            models.UniqueConstraint(
                fields=["review", "copy", "format", "destination"], name="delivered_once"
            )
        ]
