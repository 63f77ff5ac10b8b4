"""The review's part of a document's page."""

from collections.abc import Callable, Mapping
from typing import Any

from django import template
from django.utils import timezone

from documents.blueprints import slots
from documents.contents import Contents
from documents.findings import findings_in
from documents.jobs.deliveries import is_paused
from documents.models import Delivery, Document, Flag, Review, Sending, Shelf
from documents.output import destinations, seal
from documents.refusals import Refused
from documents.rules.independence import eligible_reviewers
from documents.states import TRANSITIONS, ReviewStatus, State
from sources.actions import Action
from sources.models import AuditEvent, Clipping, Paper
from sources.roles import Role, User, roles_of

register = template.Library()
register.simple_tag(seal.warning, name="seal_warning")


@register.simple_tag(takes_context=True)
def stopped_by(context: template.Context, record_id: str, text: str) -> list[str]:
    """A page asks this of each proposal in turn, so the shelf is read once."""
    page: dict[Any, Any] = context.render_context.dicts[0]
    return slots.stopped_by(record_id, text, page.setdefault("shelf", Shelf()).specs)


def refusal_of(step: Callable[[], object]) -> Refused | None:
    try:
        step()
    except Refused as refusal:
        return refusal
    return None


@register.simple_tag
def review_status(document: Document, contents: Contents, user: User) -> dict[str, Any]:
    reviews = list(
        document.reviews.select_related(
            "claimed_by", "issue", "typesetting", "referral", "sent_back"
        )
    )
    issued = [review for review in reviews if review.is_issued]
    # A review after the last issue may be of a version that was abandoned.
    last = next(reversed(issued if document.state == State.ISSUED else reviews), None)
    status: dict[str, Any] = {
        "reviews": reviews[::-1],
        "last": last,
        "is_compliance": Role.COMPLIANCE in roles_of(user),
    }
    if document.state == State.DRAFT:
        status["asked"] = last and last.request_for_changes
        if last and last.status == ReviewStatus.APPROVED and not status["asked"]:
            # Earlier releases kept no reason, so only the log says who sent it back.
            moves = AuditEvent.objects.filter(subject=document.chain, action__in=TRANSITIONS)
            move = moves.select_related("user").latest("sequence")
            status["sent_back"] = move if move.action == Action.SENT_BACK and move.user else None
    elif document.state == State.IN_REVIEW:
        status["nobody_eligible"] = not eligible_reviewers(contents)
        status["blocking"] = [finding for finding in findings_in(contents) if finding.blocks]
    elif document.state != State.CANCELLED:
        steps = {name: refusal_of(step) for name, step in document.gate(contents).steps().items()}
        status |= {
            "checklist": steps.items(),
            "refusal": next(filter(None, steps.values()), None),
            "unprintable": last and last.exports.exclude(unprintable="").first(),
            "stores": list(destinations.configured()),
        }
        if status["refusal"] and document.state == State.APPROVED:
            status["blocking"] = [finding for finding in findings_in(contents) if finding.blocks]
    if last:
        deliveries = list(Delivery.objects.filter(review__document=document).order_by("pk"))
        status |= {
            "versions": [
                version_status(review, deliveries)
                for review in reversed(reviews)
                if review.is_issued or (review == last and document.state == State.APPROVED)
            ],
            "paused": deliveries and is_paused(),
            "is_delivering": any(
                each.status == Delivery.Status.WAITING and not each.problem for each in deliveries
            ),
        }
    if issued:
        flags = list(issued[-1].flags.exclude(status__in=Flag.CLOSED_UNDECIDED))
        as_issued = contents if document.state == State.ISSUED else flags and issued[-1].contents()
        status |= {
            "issued": issued[-1],
            "flags": flags if as_issued and as_issued.faults else [],
            "methods": Sending.Method.choices,
            "today": timezone.localdate(),
        }
    return status


def version_status(review: Review, deliveries: list[Delivery]) -> dict[str, Any]:
    return {
        "review": review,
        "deliveries": [each for each in deliveries if each.review_id == review.pk],
        "sendings": review.sendings.select_related("by") if review.is_issued else [],
    }


@register.filter
def is_admin(user: User) -> bool:
    return Role.ADMIN in roles_of(user)


@register.filter
def under(mapping: Mapping[str, object], key: str) -> object:
    return mapping[key]


@register.inclusion_tag("documents/spot.html", takes_context=True)
def spot(context: template.Context, clipping: Clipping) -> dict[str, Any]:
    """A household's paper is not shown to an adviser who has only one of its members."""
    page: dict[Any, Any] = context.render_context.dicts[0]
    if (key := ("may open", clipping.paper_id)) not in page:
        page[key] = Paper.objects.visible_to(context["user"]).filter(pk=clipping.paper_id).exists()
    picture = page[key] and clipping.page and clipping.page.get_absolute_url()
    return {"clipping": clipping, "may_open": page[key], "picture": picture}
