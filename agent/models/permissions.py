"""Who may direct the assistant, and the record that they did."""

from django.db.models import Exists, OuterRef

from agent.models.switch import Switch
from documents.actors import Actor
from documents.models import Document
from documents.refusals import Code, Refused
from documents.rules import guards
from sources.actions import Action
from sources.details.circles import Circle
from sources.models import AuditEvent, Detail, DetailChange, Paper
from sources.models.papers import PaperQuerySet


def require_may_direct(document: Document, by: Actor) -> None:
    guards.require_preparer(document.client, by)
    require_switched_on()


def require_switched_on() -> None:
    if not Switch.is_on():
        raise Refused(
            Code.NOT_PERMITTED,
            "An admin has switched the assistant off. You can still fill every field by hand.",
        )


def require_sharing() -> None:
    if not Switch.is_sharing():
        raise Refused(
            Code.NOT_PERMITTED,
            "The firm does not send papers to the assistant. An admin can allow it. You can still "
            "click values in them, from the Papers tab.",
        )


def shared_about(document: Document) -> set[str]:
    """What the firm's switch lets the model read of this client just now."""
    if not Switch.is_sharing():
        return set()
    return {"comments", *(paper.chain for paper in papers_about(Circle(document.client)))}


def papers_about(circle: Circle) -> PaperQuerySet:
    """Less a household's own papers from before someone left it, which may be about them."""
    later_moves = DetailChange.objects.filter(
        detail=Detail.HOUSEHOLD, before=circle.client.pk, at__gt=OuterRef("added_at")
    ).exclude(client__in=list(circle.people))
    papers = Paper.objects.about(circle.people.values())
    return papers.exclude(Exists(later_moves), client=circle.client)


def record_direction(document: Document, by: Actor) -> None:
    """Logged once a version, because it bars that person from approving the version."""
    logged = AuditEvent.objects.filter(
        subject=document.chain,
        action=Action.ASSISTANT_DIRECTED,
        user=by.user,
        data__version=document.version,
    )
    if not logged.exists():
        document.log(Action.ASSISTANT_DIRECTED, Actor(by.user))
