"""The review's part of a document's page."""

from collections.abc import Callable
from typing import Any

from django import template
from django.utils import timezone
from django.utils.text import Truncator

from documents.contents import Contents
from documents.findings import findings_in
from documents.jobs.deliveries import is_paused
from documents.models import Delivery, Document, Flag, Sending
from documents.output import destinations, seal
from documents.refusals import Refused
from documents.rules.independence import eligible_reviewers
from documents.states import TRANSITIONS, ReviewStatus, State
from sources.actions import Action
from sources.models import AuditEvent
from sources.roles import Role, User, roles_of

register = template.Library()
register.simple_tag(seal.warning, name="seal_warning")


def refusal_of(step: Callable[[], object]) -> Refused | None:
    try:
        step()
    except Refused as refusal:
        return refusal
    return None


@register.simple_tag
def review_status(document: Document, contents: Contents, user: User) -> dict[str, Any]:
    reviews = list(
        document.reviews.select_related("claimed_by", "issue", "typesetting", "referral")
    )
    last = reviews[-1] if reviews else None
    issued = [review for review in reviews if hasattr(review, "issue")]
    status: dict[str, Any] = {"reviews": reviews[::-1], "last": last}
    if document.state == State.DRAFT:
        status["findings"] = [
            (finding, [contents.entries[key] for key in finding.fields])
            for finding in findings_in(contents)
        ]
        if last and last.status == ReviewStatus.RETURNED:
            comments = last.field_comments.items()
            status["comments"] = [(contents.entries.get(key), text) for key, text in comments]
        elif last and last.status == ReviewStatus.APPROVED:
            moves = AuditEvent.objects.filter(subject=document.chain, action__in=TRANSITIONS)
            move = moves.select_related("user").latest("sequence")
            status["sent_back"] = move if move.action == Action.SENT_BACK and move.user else None
    elif document.state == State.IN_REVIEW:
        status["nobody_eligible"] = not eligible_reviewers(contents)
    elif document.state != State.CANCELLED:
        steps = {name: refusal_of(step) for name, step in document.gate(contents).steps().items()}
        status |= {
            "checklist": steps.items(),
            "refusal": next(filter(None, steps.values()), None),
            "unprintable": last and last.exports.exclude(unprintable="").first(),
            "stores": list(destinations.configured()),
        }
    if last:
        deliveries = list(Delivery.objects.filter(review__document=document).order_by("pk"))
        status |= {"deliveries": deliveries, "paused": deliveries and is_paused()}
    if issued:
        status |= {
            "issued": issued[-1],
            "flags": Flag.objects.filter(review=issued[-1]),
            "sendings": Sending.objects.filter(review=issued[-1]).select_related("by"),
            "methods": Sending.Method.choices,
            "today": timezone.localdate(),
            "is_compliance": Role.COMPLIANCE in roles_of(user),
        }
    return status


@register.filter
def is_admin(user: User) -> bool:
    return Role.ADMIN in roles_of(user)


@register.filter
def in_words(code: str) -> str:
    return code.replace("_", " ").capitalize()


@register.filter
def details(event: AuditEvent) -> str:
    def short(value: object) -> str:
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        return Truncator(text).chars(48)

    return " · ".join(f"{key} {short(value)}" for key, value in event.data.items() if value)
