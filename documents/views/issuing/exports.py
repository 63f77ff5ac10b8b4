"""The ways out. Each of them goes through the gate."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from documents.actors import Actor
from documents.choices import Copy
from documents.evidence.standing import standing_of
from documents.forms.issuing import CopyRequest, DeliveryRequest
from documents.output.seal import SealFailed
from documents.refusals import Refused
from documents.rendering.html import to_html
from documents.rules.freezing import markdown_of
from documents.views.common import attempt, document_for, refused
from documents.views.downloads import attachment
from sources.roles import Role, SignedInRequest, role_required


def copy_asked_for(request: SignedInRequest) -> dict[str, Any]:
    if not (form := CopyRequest(request.GET)).is_valid():
        raise Http404("Ask for the client or the file copy, and for a version by its number.")
    return form.cleaned_data


@require_GET
@role_required(Role.COMPLIANCE)
def read(request: SignedInRequest, reference: str) -> HttpResponse:
    """The approved copy in the page, which issues nothing."""
    document, asked = document_for(request, reference), copy_asked_for(request)
    try:
        review = document.gate_to(asked["version"], asked["copy"]).require_approval()
        frozen = review.read_copy(asked["copy"], by=Actor(request.user))
    except Refused as refusal:
        return refused(request, document, refusal)
    printout = frozen["printout"]
    context = {
        "document": document,
        "review": review,
        "standing": standing_of(review),
        "file_copy": asked["copy"] == Copy.FILE,
        "letterhead": printout["letterhead"],
        "html": to_html(markdown_of(frozen, asked["copy"]), printout["charts"], demote=1),
    }
    return render(request, "reviews/read.html", context)


@require_GET  # Not HEAD, which would issue a document without sending it.
def export(request: SignedInRequest, reference: str, format: str) -> HttpResponse:
    document, asked = document_for(request, reference), copy_asked_for(request)
    try:
        file = document.export(**asked, format=format, by=Actor(request.user))
    except Refused as refusal:
        return refused(request, document, refusal)
    except SealFailed as failure:
        context = {"document": document, "failure": failure}
        return render(request, "reviews/seal_failed.html", context, status=503)
    return attachment(file.content, file.name, file.content_type)


@require_POST
def deliver(request: SignedInRequest, reference: str) -> HttpResponse:
    document, by = document_for(request, reference), Actor(request.user)
    asked = DeliveryRequest.read(request.POST)
    attempt(
        request,
        lambda: document.request_delivery(**asked, by=by),
        "Asked for. Its progress is shown below.",
    )
    return redirect(document)
