"""Work for the worker. Each task is safe to repeat, and `sweep` finds any that lost its nudge."""

import contextlib
from datetime import timedelta

from celery import shared_task
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from documents.batches import sweep_batches
from documents.exporting import delivery, files, seal
from documents.models import Delivery, Review, Typesetting
from documents.reviewing import mail, restatements
from sources.actions import Action
from sources.models import AuditEvent
from sources.nudging import nudge
from sources.roles import Role

TYPESET_AGAIN_AFTER = timedelta(minutes=1)
WARN_AGAIN_AFTER = timedelta(days=7)


@shared_task
def typeset(review_id: int) -> None:
    with contextlib.suppress(seal.SealFailed):  # Its cause is on the row, for the pages to show.
        files.make_all(Review.objects.get(pk=review_id))


@shared_task
def deliver(delivery_id: int) -> None:
    delivery.attempt(delivery_id)


@shared_task
def follow_changes() -> None:
    restatements.follow_changes()


@shared_task
def sweep() -> None:
    now = timezone.now()
    sweep_batches()
    for job in Typesetting.objects.filter(nudged_at__lt=now - TYPESET_AGAIN_AFTER):
        Typesetting.objects.filter(pk=job.pk).update(nudged_at=now)
        nudge(typeset, job.review_id)
    if not delivery.is_paused():
        for due in Delivery.objects.filter(status=Delivery.Status.WAITING, due_at__lte=now):
            nudge(deliver, due.pk)
    warn_about_the_seal()
    restatements.follow_changes()


def warn_about_the_seal() -> None:
    warned = AuditEvent.objects.filter(subject="seal", at__gt=timezone.now() - WARN_AGAIN_AFTER)
    if (warning := seal.warning()) and not warned.exists():
        with transaction.atomic():
            AuditEvent.objects.log("seal", Action.ADMINS_WARNED, None)
            mail.tell(mail.holding(Role.ADMIN), warning.rstrip("."), reverse("documents:outgoing"))
