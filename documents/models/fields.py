"""What a document holds: whom it is about, and what each field cites."""

from django.db import models
from simple_history.models import HistoricalRecords

from documents.actors import Reason
from sources.models import Account, Client, Record


class Subject(models.Model):
    """A person, an account or a recommendation for which sections repeat."""

    class Exclusion(models.TextChoices):
        NOT_ADVISED = "not_advised", "we do not advise on it"
        CLIENT_REQUEST = "client_request", "you asked us to leave it out"
        COVERED_ELSEWHERE = "covered_elsewhere", "a separate document covers it"
        CLOSED = "closed", "it has been closed or transferred"

    document = models.ForeignKey("Document", models.PROTECT, related_name="subjects")
    kind = models.CharField(max_length=20)
    reference = models.CharField(max_length=60)
    label = models.TextField()
    client = models.ForeignKey(Client, models.PROTECT, null=True, related_name="+")
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    left_out = models.CharField(max_length=20, choices=Exclusion, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["document", "kind", "reference"], name="one_subject_per_reference"
            )
        ]


class Field(models.Model):
    """A citation or a chosen option. Its history rows are the Revision history."""

    class Chooser(models.TextChoices):
        RULE = "rule"
        ASSISTANT = "assistant"
        PERSON = "person"

    document = models.ForeignKey("Document", models.PROTECT, related_name="fields")
    key = models.CharField(max_length=120)

    record = models.ForeignKey(Record, models.PROTECT, null=True, related_name="citations")
    record_version = models.PositiveIntegerField(null=True)
    owner = models.CharField(max_length=50, blank=True)  # Whom the record was about when cited.
    cell = models.TextField(blank=True)
    meaning = models.CharField(max_length=50, blank=True)
    value = models.TextField(blank=True)
    unit = models.CharField(max_length=10, blank=True)
    rows = models.JSONField(null=True)  # A table's rows as read. Its record is their valuation.

    reason = models.CharField(max_length=20, choices=Reason)
    note = models.TextField(blank=True)  # A person's own words, which are never rendered.
    by_assistant = models.BooleanField(default=False)
    chosen_by = models.CharField(max_length=10, choices=Chooser)
    edition = models.PositiveIntegerField()

    history = HistoricalRecords()

    CONTENT = ("record", "record_version", "owner", "cell", "meaning", "value", "unit", "rows")
    CIRCUMSTANCES = ("reason", "note", "by_assistant", "chosen_by", "edition")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "key"], name="one_value_per_field")
        ]

    @property
    def is_blank(self) -> bool:
        return self.record_id is None and not self.value
