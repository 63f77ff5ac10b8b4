"""The append-only log of who did what. It holds ids, codes and digests, and no personal text."""

import hashlib
import hmac
import json
from collections.abc import Iterable, Sequence
from datetime import UTC
from typing import Any, TypedDict

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from sources import audit_keys
from sources.actions import Action
from sources.locks import lock
from sources.roles import User


class Voucher(TypedDict):
    """What some rows of another table held when an event was logged."""

    table: str
    ids: list[list[int]]  # Runs of primary keys, each as [first, last].
    digest: str


def voucher(table: type[models.Model], rows: Iterable[dict[str, Any]]) -> Voucher:
    """`rows` come from `values()`, in order of primary key."""
    digest, encode = hashlib.sha256(), json.JSONEncoder(sort_keys=True, default=str).encode
    runs: list[list[int]] = []
    for row in rows:
        pk = row[table._meta.pk.attname]
        if runs and runs[-1][1] == pk - 1:
            runs[-1][1] = pk
        else:
            runs.append([pk, pk])
        # Empty columns are left out, so that a later release can add one.
        digest.update(encode({name: value for name, value in row.items() if value}).encode())
    return Voucher(table=table._meta.label, ids=runs, digest=digest.hexdigest())


def vouch(rows: models.Model | models.QuerySet[Any] | Voucher) -> Voucher:
    """Many rows can be vouched for ahead of the event, before a lock is taken."""
    if isinstance(rows, dict):
        return rows
    if isinstance(rows, models.Model):
        rows = type(rows)._base_manager.filter(pk=rows.pk)
    return voucher(rows.model, rows.order_by("pk").values().iterator())


class AuditLog(models.Manager["AuditEvent"]):
    @transaction.atomic(savepoint=False)
    def log(
        self,
        subject: str,
        action: Action,
        user: User | None,
        *,
        assistant: bool = False,
        vouch_for: Sequence[models.Model | models.QuerySet[Any] | Voucher] = (),
        **data: Any,
    ) -> "AuditEvent":
        """`vouch_for` names rows that must never change again, which `verify` then checks."""
        lock(f"audit:{subject}")
        key, secret = next(iter(audit_keys.keys(in_use=self.exists).items()))
        last = self.filter(subject=subject).order_by("sequence").last()
        event = AuditEvent(
            subject=subject,
            sequence=last.sequence + 1 if last else 1,
            previous=last.digest if last else "",
            action=action,
            user=user,
            assistant=assistant,
            data=data,
            vouchers=[each for each in map(vouch, vouch_for) if each["ids"]],
            key=key,
        )
        event.digest = event.compute_digest(secret)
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
    vouchers = models.JSONField(default=list)
    previous = models.CharField(max_length=64, blank=True)
    key = models.CharField(max_length=12)  # Names the secret, which is kept outside the database.
    digest = models.CharField(max_length=64)

    objects = AuditLog()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["subject", "sequence"], name="one_event_per_place_in_chain"
            )
        ]
        indexes = [models.Index(fields=["user", "action"], name="events_by_person_and_action")]

    @property
    def content(self) -> dict[str, Any]:
        """All that the digest covers."""
        return {
            "subject": self.subject,
            "sequence": self.sequence,
            "at": self.at.astimezone(UTC).isoformat(),
            "action": self.action,
            "user": self.user_id,
            "assistant": self.assistant,
            "data": self.data,
            "vouchers": self.vouchers,
            "previous": self.previous,
            "key": self.key,
        }

    def compute_digest(self, secret: bytes) -> str:
        message = json.dumps(self.content, sort_keys=True).encode()
        return hmac.new(secret, message, "sha256").hexdigest()
