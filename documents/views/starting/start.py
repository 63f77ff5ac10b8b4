"""Starting drafts, for one client or for many."""

from datetime import date
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from documents.forms.starting import OnceRequest, StartForm, StartRequest
from documents.jobs import batches
from documents.models import Batch, Document
from documents.views.common import progress
from sources.models import Client
from sources.paging import page_of
from sources.request_forms import ListField
from sources.roles import PREPARERS, SignedInRequest, role_required
from sources.search import search


@role_required(*PREPARERS)
def start(request: SignedInRequest) -> HttpResponse:
    if request.POST.keys() & {"find", "page"}:
        return keeping_choices(request)
    mine, asked = Client.objects.prepared_by(request.user).in_use(), StartRequest.read(request.GET)
    matching = search(request, mine, "name", "reference")
    if asked["client"]:
        matching = matching.filter(reference=asked["client"])
    initial = {"blueprint": asked["blueprint"], "fill": not asked["unfilled"]}
    initial |= {"as_at": asked["as_at"]} if asked["as_at"] else {}
    form = StartForm(mine, matching, request.POST or None, initial=initial)
    if form.is_valid():
        return started(request, **form.cleaned_data)
    page = page_of(request, matching.select_related("household"), {"name": "name"})
    ticked = ListField().to_python(request.POST.getlist("client")) or asked["tick"]
    if len(page) == 1 and not ticked:
        ticked = [page[0].reference]
    elsewhere = mine.filter(reference__in=ticked).exclude(pk__in=[each.pk for each in page])
    context = {"form": form, "page": page, "ticked": ticked, "key": uuid4()}
    context["elsewhere"] = elsewhere.select_related("household").order_by("name")
    return render(request, "documents/start.html", context)


def keeping_choices(request: SignedInRequest) -> HttpResponse:
    """Search, or turn the page, with all that has been ticked and chosen."""
    sent = request.POST
    query = {name: sent.get(name, "") for name in ("q", "page", "blueprint", "as_at", "everyone")}
    chosen = query | {"tick": sent.getlist("client"), "unfilled": "" if "fill" in sent else "on"}
    return redirect(reverse("documents:start", query={k: v for k, v in chosen.items() if v}))


def started(
    request: SignedInRequest,
    blueprint: str,
    clients: list[Client],
    as_at: date,
    fill: bool,
    **others: Any,
) -> HttpResponse:
    adviser, key = request.user, OnceRequest.read(request.POST)["key"]
    if len(clients) > 1:
        return redirect(batches.start_many(blueprint, clients, as_at, adviser, fill=fill, key=key))
    document = batches.start_one(blueprint, clients[0], as_at, adviser, fill=fill, key=key)
    messages.success(request, f"Started {document}. {progress(document)}")
    if (
        other := Document.objects.unissued(blueprint, document.client)
        .exclude(pk=document.pk)
        .last()
    ):
        state = other.get_state_display().lower()
        messages.warning(
            request, f"{document.client} already has {other} ({state}). Cancel either one."
        )
    return redirect(document)


@require_POST
@role_required(*PREPARERS)
def refresh(request: SignedInRequest) -> HttpResponse:
    key, moves = OnceRequest.read(request.POST)["key"], "move" in request.POST
    return redirect(batches.refresh_drafts(request.user, key, moves=moves))


@role_required(*PREPARERS)
def batch(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk, adviser=request.user)
    counts = batch.items.aggregate(total=Count("pk"), finished=Count("pk", filter=Q(done=True)))
    items = batch.items.filter(done=True, client__in=Client.objects.prepared_by(request.user))
    if not (batch.blueprint or batch.moves):
        items = items.exclude(changed=0, problem="")
    page = page_of(request, items.select_related("client", "document"), {"client": "client__name"})
    return render(request, "documents/batch.html", {"batch": batch, "page": page, **counts})
