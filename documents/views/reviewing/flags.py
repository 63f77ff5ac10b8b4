"""The documents that a changed record touches, and the issued ones that Compliance must decide."""

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from documents.actors import Actor
from documents.forms.reviewing import AffectedRequest, FlagRequest
from documents.jobs import restatements
from documents.models import Flag
from documents.states import State
from documents.views.common import attempt
from sources.models import Client
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, role_required, roles_of
from sources.search import search

PARAMETERS = {"record": "record", "valuation": "valuation", "batch": "import"}


@role_required(*Role)
def affected(request: SignedInRequest) -> HttpResponse:
    """A page, or a fragment for the sources' pages. An admin sees references and states only."""
    asked = AffectedRequest.read(request.POST if request.method == "POST" else request.GET)
    ids = {chain: asked[name] for name, chain in PARAMETERS.items()}
    records, roles = restatements.records_of(**ids), roles_of(request.user)
    documents = restatements.citing(records).exclude(state=State.CANCELLED)
    if Role.ADMIN not in roles:
        documents = documents.visible_to(request.user)
    rows = (
        documents.readable()
        .with_alarms()
        .annotate(
            is_mine=Exists(Client.objects.prepared_by(request.user).filter(pk=OuterRef("client"))),
        )
    )
    context = {
        "page": page_of(request, rows, {"reference": "reference", "state": "state"}),
        "asked": [(name, pk) for name, chain in PARAMETERS.items() for pk in ids[chain]],
        "newer": asked["newer"],
        "sees_all": Role.COMPLIANCE in roles,
    }
    fragment = "HX-Request" in request.headers
    return render(request, f"reviews/affected{'_list' if fragment else ''}.html", context)


@role_required(Role.COMPLIANCE)
def flags(request: SignedInRequest) -> HttpResponse:
    restatements.follow_changes()  # The list must be whole even while the worker is behind.
    rows = Flag.objects.select_related("review__document__client").defer("review__frozen")
    decided = "decided" in request.GET
    rows = rows.exclude(status="open") if decided else rows.filter(status="open")
    rows = search(request, rows, "review__document__reference", "review__document__client__name")
    page = page_of(request, rows, {"raised": "-raised_at" if decided else "raised_at"})
    return render(request, "reviews/flags.html", {"page": page, "decided": decided})


@require_POST
@role_required(Role.COMPLIANCE)
def decide_flag(request: SignedInRequest, pk: int) -> HttpResponse:
    flag = get_object_or_404(Flag, pk=pk)
    asked = FlagRequest.read(request.POST)
    done = (
        "Recorded as immaterial. The restated copy still cannot be downloaded."
        if asked["outcome"] == Flag.Outcome.IMMATERIAL
        else "Its adviser has been asked for a correction."
    )
    by = Actor(request.user)
    attempt(request, lambda: flag.decide(**asked, by=by), done)
    return redirect("documents:flags")
