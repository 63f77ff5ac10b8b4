"""Work for the worker. Each task is safe to repeat, and `sweep` finds any that lost its nudge."""

import contextlib
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from documents.batches import sweep_batches
from documents.exporting import files
from documents.exporting.seal import SealFailed
from documents.models import Review, Typesetting
from sources.jobs import nudge

TYPESET_AGAIN_AFTER = timedelta(minutes=10)


@shared_task
def typeset(review_id: int) -> None:
    with contextlib.suppress(SealFailed):  # Its cause is on the row, for the page to show.
        files.make_all(Review.objects.get(pk=review_id))


@shared_task
def sweep() -> None:
    sweep_batches()
    now = timezone.now()
    for job in Typesetting.objects.filter(nudged_at__lt=now - TYPESET_AGAIN_AFTER):
        Typesetting.objects.filter(pk=job.pk).update(nudged_at=now)
        nudge(typeset, job.review_id)
