"""Delivering an export to the document store. Each attempt passes the gate again."""

from datetime import timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from documents import guards
from documents.actors import Actor
from documents.exporting import gate, stores
from documents.exporting.seal import SealFailed
from documents.models.exports import Delivery
from documents.refusals import Code, Refused
from documents.reviewing import mail
from sources.actions import Action
from sources.models import AuditEvent
from sources.nudging import nudge
from sources.roles import User

if TYPE_CHECKING:
    from documents.models import Document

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


def request_delivery(
    document: "Document",
    copy: str,
    format: str,
    destination: str,
    *,
    by: Actor,
    digest: str | None = None,
) -> Delivery:
    """Asking twice delivers once. Asking after a failure starts the attempts again."""
    from documents.tasks import deliver  # The tasks import the models.

    with guards.locked(document, by, "request_delivery"):
        gate.require_reader(document, by)
        gate.require_listed(copy, format)
        if destination not in stores.configured():
            raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, "No such document store is set up.")
        review = gate.Gate(document.contents(), copy).check(digest)
        delivery, created = review.deliveries.get_or_create(
            copy=copy, format=format, destination=destination, defaults={"requested_by": by.user}
        )
        if created or delivery.status == Status.FAILED:
            delivery.status, delivery.attempts, delivery.problem = Status.WAITING, 0, ""
            delivery.requested_by, delivery.due_at = by.user, timezone.now()
            delivery.save()
            document.log(Action.DELIVERY_REQUESTED, by, review=review.number, key=str(delivery.key))
            nudge(deliver, delivery.pk)
        return delivery


def attempt(delivery_id: int) -> None:
    now = timezone.now()
    due = Delivery.objects.filter(pk=delivery_id, status=Status.WAITING, due_at__lte=now)
    if is_paused() or not due.update(due_at=now + LEASE, attempts=F("attempts") + 1):
        return
    delivery = Delivery.objects.get(pk=delivery_id)
    review, by = delivery.review, Actor(delivery.requested_by)
    try:
        if (send := stores.configured().get(delivery.destination)) is None:
            raise stores.NotDelivered("That document store is no longer set up.")
        file = review.document.export(
            delivery.copy, delivery.format, by=by, via=delivery.destination, digest=review.digest
        )
        send(delivery, file)
    except Refused as refusal:
        finish(delivery, Status.FAILED, f"The gate refused it: {refusal.code}.")
    except (stores.NotDelivered, SealFailed) as failure:
        waits = settings.CITEBOUND_DELIVERY_RETRY_SECONDS[delivery.attempts - 1 :]
        delivery.due_at = timezone.now() + timedelta(seconds=waits[0] if waits else 0)
        finish(delivery, Status.WAITING if waits else Status.FAILED, str(failure))
    else:
        finish(delivery, Status.DELIVERED)


@transaction.atomic
def finish(delivery: Delivery, status: Status, problem: str = "") -> None:
    delivery.status, delivery.problem = status, problem
    delivery.save(update_fields=["status", "problem", "due_at"])
    document, by = delivery.review.document, delivery.requested_by
    details = {"key": str(delivery.key), "attempt": delivery.attempts, "problem": problem}
    document.log(Action.DELIVERY_FAILED if problem else Action.DELIVERED, Actor(by), **details)
    if status == Status.FAILED and by.is_active:
        mail.tell([by], f"{document} could not be delivered", document.get_absolute_url())
