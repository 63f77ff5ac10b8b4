"""An import from upload to undo, and the answers that are kept for the next one."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from sources.models.files import StoredFile


class Import(models.Model):
    class State(models.TextChoices):
        READING = "reading", "Being read"
        PREVIEW = "preview", "Needs you"
        CONFIRMED = "confirmed", "Being stored"
        STORED = "stored", "Stored"
        UNDOING = "undoing", "Being undone"
        UNDONE = "undone", "Undone"
        FAILED = "failed", "Failed"
        DISCARDED = "discarded", "Discarded"

    BUSY = (State.READING, State.CONFIRMED, State.UNDOING)

    state = models.CharField(max_length=10, choices=State, default=State.READING, db_index=True)
    file_name = models.CharField(max_length=200)
    original = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    options = models.JSONField(default=dict)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    via = models.CharField(max_length=200, blank=True)  # The command line, or a token's name.
    feed = models.CharField(max_length=100, blank=True, db_index=True)
    created = models.DateTimeField(default=timezone.now)

    # Goes up with each change of answers or state, so that a stale page or worker is noticed.
    revision = models.PositiveIntegerField(default=0)
    touched = models.DateTimeField(default=timezone.now)
    percent = models.PositiveSmallIntegerField(default=0)
    report = models.JSONField(default=dict)  # What the preview shows.
    replaced = models.JSONField(default=list)  # Clients' and accounts' earlier details, for undo.

    undone_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    undo_reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.file_name

    @property
    def busy(self) -> bool:
        return self.state in self.BUSY


class Turn(models.Model):
    """Imports write one at a time. This one row says whose turn it is."""

    holder = models.CharField(max_length=32, blank=True)
    touched = models.DateTimeField(default=timezone.now)


class Layout(models.Model):
    """Confirmed answers about one shape of file. Columns are known by name, never by position."""

    name = models.CharField(max_length=100, unique=True)
    source = models.ForeignKey("Source", models.PROTECT, related_name="+")
    kind = models.CharField(max_length=12)
    headers = models.JSONField()
    answers = models.JSONField()
    saved = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name
