"""Who may direct the assistant, and the record that they did."""

from agent.models.switch import Switch
from documents.actors import Actor
from documents.models import Document
from documents.refusals import Code, Refused
from documents.rules import guards
from sources.actions import Action
from sources.models import AuditEvent


def require_may_direct(document: Document, by: Actor) -> None:
    guards.require_adviser(document.client, by)
    require_switched_on()


def require_switched_on() -> None:
    if not Switch.is_on():
        raise Refused(
            Code.NOT_PERMITTED,
            "An admin has switched the assistant off. You can still fill every field by hand.",
        )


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
