"""Delivering an export to the document store. Each attempt passes the gate again."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from documents.actors import Actor
from documents.jobs import restatements
from documents.models.exports import Delivery
from documents.output import destinations
from documents.output.destinations import Parcel
from documents.output.seal import SealFailed
from documents.refusals import Refused
from sources.actions import Action
from sources.models import AuditEvent
from sources.roles import User

Status = Delivery.Status
LEASE = timedelta(minutes=10)  # An attempt that is silent for this long is taken to have died.


def pause(by: User | None = None) -> None:
    """Hold every delivery until an admin resumes them."""
    AuditEvent.objects.log("deliveries", Action.DELIVERIES_PAUSED, by)


def resume(by: User) -> None:
    AuditEvent.objects.log("deliveries", Action.DELIVERIES_RESUMED, by)


def is_paused() -> bool:
    last = AuditEvent.objects.filter(subject="deliveries").order_by("sequence").last()
    return last is not None and last.action == Action.DELIVERIES_PAUSED


def attempt(delivery_id: int) -> None:
    now = timezone.now()
    due = Delivery.objects.filter(pk=delivery_id, status=Status.WAITING, due_at__lte=now)
    if is_paused() or not due.update(due_at=now + LEASE, attempts=F("attempts") + 1):
        return
    delivery = Delivery.objects.get(pk=delivery_id)
    review, document = delivery.review, delivery.review.document
    about = (str(delivery.key), document.reference, review.version, document.client.reference)
    try:
        if (send := destinations.configured().get(delivery.destination)) is None:
            raise destinations.NotDelivered("That document store is no longer set up.")
        with document.delivering(delivery) as file:
            send(Parcel(*about, delivery.copy, file))
    except Refused as refusal:
        finish(delivery, Status.FAILED, f"The gate refused it: {refusal.code}.")
    except (destinations.NotDelivered, SealFailed) as failure:
        waits = settings.CITEBOUND_DELIVERY_RETRY_SECONDS[delivery.attempts - 1 :]
        delivery.due_at = timezone.now() + timedelta(seconds=waits[0] if waits else 0)
        finish(delivery, Status.WAITING if waits else Status.FAILED, str(failure))
    else:
        finish(delivery, Status.DELIVERED)
    restatements.follow(document)  # A restatement waits while the file is on its way.


@transaction.atomic
def finish(delivery: Delivery, status: Status, problem: str = "") -> None:
    delivery.status, delivery.problem = status, problem
    delivery.save(update_fields=["status", "problem", "due_at"])
    document, by = delivery.review.document, delivery.requested_by
    details = {"key": str(delivery.key), "attempt": delivery.attempts, "problem": problem}
    document.log(Action.DELIVERY_FAILED if problem else Action.DELIVERED, Actor(by), **details)
