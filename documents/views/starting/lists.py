"""Lists of documents: an adviser's own, and one client's."""

from uuid import uuid4

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from documents.forms.starting import ListFilter
from documents.jobs.batches import drafts_of, drafts_with_old_wording, recent_batches
from documents.models import Document, Review, Service
from documents.models.document import DocumentQuerySet
from documents.oversight.work import WORK
from documents.states import State
from sources.models import Client
from sources.paging import page_of
from sources.roles import PREPARERS, Role, SignedInRequest, is_preparer, role_required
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
    return found.with_alarms().prefetch_related("client", "blueprint", "adviser", "holder", reviews)


@role_required(*PREPARERS, Role.COMPLIANCE)
def documents(request: SignedInRequest) -> HttpResponse:
    found = Document.objects.visible_to(request.user)
    found = search(request, found, "reference", "client__name", "client__reference")
    asked = ListFilter.read(request.GET)
    state, work = asked["state"], WORK.get(asked["work"])
    if work:  # The piles are of one's own clients, even for someone who sees everybody's.
        own = found.filter(client__in=Client.objects.prepared_by(request.user))
        found = work[1](own, request.user)
    found = found.filter(state=state) if state else found.exclude(state=State.CANCELLED)
    prepares = is_preparer(request.user)
    context = {
        "page": page_of(request, as_rows(found), SORTS),
        "states": State.choices,
        "filtered": bool(search_text(request) or state or work),
        "pile": work and work[0],
        "prepares": prepares,
        "old_wording": drafts_with_old_wording(request.user) if prepares else 0,
        "older": drafts_of(request.user).on_older_blueprints().count() if prepares else 0,
        "batches": recent_batches(request.user) if prepares else [],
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
        "service": Service.objects.filter(client=client).select_related("terms").first(),
        "may_start": client.is_prepared_by(request.user),
    }
    return render(request, "documents/of_client.html", context)
