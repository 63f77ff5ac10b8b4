"""Lists of documents: an adviser's own, and one client's."""

from uuid import uuid4

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from documents.forms.starting import ListFilter
from documents.jobs.batches import drafts_of, drafts_with_old_wording, recent_batches
from documents.models import Document, Review
from documents.models.document import DocumentQuerySet
from documents.states import State
from sources.models import Client
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, role_required, roles_of
from sources.search import search, search_text

SORTS = {
    "changed": "-changed_at",
    "client": "client__name",
    "reference": "reference",
    "state": "state",
}


def as_rows(found: DocumentQuerySet) -> DocumentQuerySet:
    reviews = Prefetch(
        "reviews",
        Review.objects.select_related("sent_back").only("document", "status", "sent_back__id"),
    )
    return found.with_alarms().prefetch_related("client", "blueprint", "adviser", reviews)


@role_required(Role.ADVISER, Role.COMPLIANCE)
def documents(request: SignedInRequest) -> HttpResponse:
    found = Document.objects.visible_to(request.user)
    found = search(request, found, "reference", "client__name", "client__reference")
    state = ListFilter.read(request.GET)["state"]
    found = found.filter(state=state) if state else found.exclude(state=State.CANCELLED)
    is_adviser = Role.ADVISER in roles_of(request.user)
    context = {
        "page": page_of(request, as_rows(found), SORTS),
        "states": State.choices,
        "filtered": bool(search_text(request) or state),
        "is_adviser": is_adviser,
        "old_wording": drafts_with_old_wording(request.user) if is_adviser else 0,
        "older": drafts_of(request.user).on_older_blueprints().count() if is_adviser else 0,
        "batches": recent_batches(request.user) if is_adviser else [],
        "key": uuid4(),
    }
    return render(request, "documents/list.html", context)


def of_client(request: SignedInRequest, reference: str) -> HttpResponse:
    client = get_object_or_404(
        Client.objects.visible_to(request.user), reference=reference.replace("\0", "")
    )
    found = Document.objects.visible_to(request.user).filter(client__in=client.with_members())
    context = {
        "client": client,
        "documents": as_rows(found).order_by("-pk")[:50],
        "may_start": client.is_advised_by(request.user),
    }
    return render(request, "documents/of_client.html", context)
