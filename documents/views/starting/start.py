"""Starting drafts, for one client or for many."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from documents.actors import Actor
from documents.forms.starting import StartForm, StartRequest
from documents.jobs import batches
from documents.models import Batch, Document
from documents.states import State
from documents.views.common import progress
from sources.models import Client
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, role_required
from sources.search import search


@role_required(Role.ADVISER)
def start(request: SignedInRequest) -> HttpResponse:
    clients = search(request, Client.objects.advised_by(request.user).in_use(), "name", "reference")
    asked = StartRequest.read(request.GET)
    if asked["client"]:
        clients = clients.filter(reference=asked["client"])
    form = StartForm(clients, request.POST or None, initial={"blueprint": asked["blueprint"]})
    if form.is_valid():
        data, by = form.cleaned_data, Actor(request.user)
        if len(data["clients"]) > 1:
            batch = batches.start_many(
                data["blueprint"], data["clients"], data["as_at"], request.user
            )
            return redirect("documents:batch", batch.pk)
        document = Document.objects.start(
            data["blueprint"], data["clients"][0], by=by, as_at=data["as_at"]
        )
        if data["fill"]:
            document.fill_from_sources(by=by)
        messages.success(request, f"Started {document}. {progress(document)}")
        others = document.client.documents.filter(blueprint__name=data["blueprint"])
        if other := others.filter(state=State.DRAFT).exclude(pk=document.pk).last():
            messages.warning(
                request, f"{document.client} already has {other} as a draft. Cancel either one."
            )
        return redirect(document)
    page = page_of(request, clients.select_related("household"), {"name": "name"})
    ticked = request.POST.getlist("client") or ([page[0].reference] if len(page) == 1 else [])
    return render(request, "documents/start.html", {"form": form, "page": page, "ticked": ticked})


@require_POST
@role_required(Role.ADVISER)
def refresh(request: SignedInRequest) -> HttpResponse:
    return redirect("documents:batch", batches.refresh_drafts(request.user).pk)


@role_required(Role.ADVISER)
def batch(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk, adviser=request.user)
    counts = batch.items.aggregate(total=Count("pk"), finished=Count("pk", filter=Q(done=True)))
    items = batch.items.filter(done=True, client__in=Client.objects.advised_by(request.user))
    if not batch.blueprint:
        items = items.exclude(changed=0, problem="")
    page = page_of(request, items.select_related("client", "document"), {"client": "client__name"})
    return render(request, "documents/batch.html", {"batch": batch, "page": page, **counts})
