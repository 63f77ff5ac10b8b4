"""The admin's view of the seal and of deliveries. It shows references, and no client."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from documents import tasks
from documents.jobs import deliveries
from documents.models import Delivery, Typesetting
from documents.output import destinations, seal
from sources.nudging import nudge
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, role_required
from sources.search import search


@role_required(Role.ADMIN)
def outgoing(request: SignedInRequest) -> HttpResponse:
    unsealed = Typesetting.objects.exclude(problem="")
    match request.POST.get("action"):
        case "pause":
            deliveries.pause(request.user)
            messages.success(request, "Deliveries are paused. Requests wait until you resume them.")
        case "resume":
            deliveries.resume(request.user)
            nudge(tasks.sweep)
            messages.success(request, "Deliveries have resumed.")
        case "seal":
            for job in unsealed:
                nudge(tasks.typeset, job.review_id)
            messages.success(request, "Trying again. Reload this page in a minute.")
    if request.method == "POST":
        return redirect("documents:outgoing")
    rows = Delivery.objects.select_related("review__document").defer("review__frozen")
    rows = search(request, rows, "review__document__reference")
    try:
        certificate = seal.current()
    except seal.SealFailed:
        certificate = None
    context = {
        "certificate": certificate,
        "seal_warning": seal.warning(),
        "unsealed": unsealed.values_list("review__document__reference", "problem")[:25],
        "stores": list(destinations.configured()),
        "paused": deliveries.is_paused(),
        "page": page_of(request, rows, {"requested": "-requested_at", "status": "status"}),
    }
    return render(request, "reviews/outgoing.html", context)
