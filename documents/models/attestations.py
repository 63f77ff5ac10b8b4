from django.conf import settings
from django.db import models
from django.utils import timezone


class Attestation(models.Model):
    """An adviser has read what others prepared, and answers for it."""

    document = models.ForeignKey("Document", models.PROTECT, related_name="attestations")
    edition = models.PositiveIntegerField()
    values = models.JSONField()  # By field: the id of the record that it cites, or its option.
    declaration = models.TextField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    by_name = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
