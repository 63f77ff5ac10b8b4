"""Work for the worker. Each task is safe to repeat, and `sweep` finds any that lost its nudge."""

import contextlib
from datetime import timedelta

from celery import shared_task
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from documents.jobs import audits, batches, counting, deliveries, digests, restatements
from documents.models import BatchItem, Delivery, Export, Review, Typesetting
from documents.output import mail, seal
from sources.actions import Action
from sources.models import AuditEvent
from sources.nudging import nudge
from sources.roles import Role, holders_of

TYPESET_AGAIN_AFTER = timedelta(minutes=1)
WARN_AGAIN_AFTER = timedelta(days=7)


@shared_task(name=batches.RUN_ITEM)
def run_item(item_id: int) -> None:
    BatchItem.objects.select_related("batch__adviser", "client", "document").get(pk=item_id).run()


@shared_task
def typeset(review_id: int) -> None:
    with contextlib.suppress(seal.SealFailed):  # The cause is on the row, for the pages to show.
        Export.objects.make_all(Review.objects.get(pk=review_id))


@shared_task
def deliver(delivery_id: int) -> None:
    deliveries.attempt(delivery_id)


@shared_task
def check_blueprint(proposal_id: int) -> None:
    audits.check(proposal_id)


@shared_task
def follow_changes() -> None:
    restatements.follow_changes()


@shared_task
def sweep() -> None:
    now = timezone.now()
    batches.sweep_batches()
    audits.sweep()
    for job in Typesetting.objects.filter(nudged_at__lt=now - TYPESET_AGAIN_AFTER):
        Typesetting.objects.filter(pk=job.pk).update(nudged_at=now)
        nudge(typeset, job.review_id)
    if not deliveries.is_paused():
        for due in Delivery.objects.filter(status=Delivery.Status.WAITING, due_at__lte=now):
            nudge(deliver, due.pk)
    warn_about_the_seal()
    restatements.follow_changes()
    restatements.recheck()
    counting.follow_the_calendar()
    digests.send_digests()


def warn_about_the_seal() -> None:
    warned = AuditEvent.objects.filter(subject="seal", at__gt=timezone.now() - WARN_AGAIN_AFTER)
    if (warning := seal.warning()) and not warned.exists():
        with transaction.atomic():
            AuditEvent.objects.log("seal", Action.ADMINS_WARNED, None)
            mail.tell(holders_of(Role.ADMIN), warning.rstrip("."), reverse("documents:outgoing"))
