"""The ways out. Each of them goes through the gate."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET, require_POST

from documents.actors import Actor
from documents.exporting.seal import SealFailed
from documents.models import Document
from documents.models.exports import Copy
from documents.refusals import Refused
from documents.views.common import attempt, document_for
from sources.roles import SignedInRequest


def attachment(content: bytes, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def refused(request: SignedInRequest, document: Document, refusal: Refused) -> HttpResponse:
    context = {"document": document, "refusal": refusal}
    return render(request, "reviews/refused.html", context, status=409)


@require_GET  # Not HEAD, which would issue a document without sending it.
def export(request: SignedInRequest, reference: str, format: str) -> HttpResponse:
    document, copy = document_for(request, reference), request.GET.get("copy", Copy.CLIENT)
    if copy not in Copy.values:
        raise Http404("Ask for the client or the file copy.")
    try:
        file = document.export(copy, format, by=Actor(request.user))
    except Refused as refusal:
        return refused(request, document, refusal)
    except SealFailed as failure:
        context = {"document": document, "failure": failure}
        return render(request, "reviews/seal_failed.html", context, status=503)
    return attachment(file.content, file.name, file.content_type)


@require_POST
def deliver(request: SignedInRequest, reference: str) -> HttpResponse:
    document, by = document_for(request, reference), Actor(request.user)
    copy, format, store = (request.POST.get(key, "") for key in ("copy", "format", "destination"))
    digest = request.POST.get("digest")
    attempt(
        request,
        lambda: document.request_delivery(copy, format, store, by=by, digest=digest),
        "Asked for. Its progress is shown below.",
    )
    return redirect(document)
