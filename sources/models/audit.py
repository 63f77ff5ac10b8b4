"""The append-only log of who did what. It holds ids, codes and digests, and no personal text."""

import hashlib
import json
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from sources.locks import lock
from sources.roles import User


class AuditLog(models.Manager["AuditEvent"]):
    @transaction.atomic(savepoint=False)
    def log(
        self, subject: str, action: str, user: User | None, *, assistant: bool = False, **data: Any
    ) -> "AuditEvent":
        lock(f"audit:{subject}")
        last = self.filter(subject=subject).order_by("sequence").last()
        event = AuditEvent(
            subject=subject,
            sequence=last.sequence + 1 if last else 1,
            previous=last.digest if last else "",
            action=action,
            user=user,
            assistant=assistant,
            data=data,
        )
        event.digest = event.compute_digest()
        event.save(force_insert=True)
        return event


class AuditEvent(models.Model):
    subject = models.CharField(max_length=100)  # Such as "document:DOC-SUIT-00001" or "record:7".
    sequence = models.PositiveIntegerField()
    at = models.DateTimeField(default=timezone.now)
    action = models.CharField(max_length=50)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    assistant = models.BooleanField(default=False)
    data = models.JSONField(default=dict)
    previous = models.CharField(max_length=64, blank=True)
    digest = models.CharField(max_length=64)

    objects = AuditLog()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["subject", "sequence"], name="one_event_per_place_in_chain"
            )
        ]

    def compute_digest(self) -> str:
        content = [
            self.previous,
            self.subject,
            self.sequence,
            self.at.timestamp(),
            self.action,
            self.user_id,
            self.assistant,
            self.data,
        ]
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
