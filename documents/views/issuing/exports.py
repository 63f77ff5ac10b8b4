"""The ways out. Each of them goes through the gate."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from documents.actors import Actor
from documents.choices import Copy
from documents.forms.issuing import DeliveryRequest
from documents.output.seal import SealFailed
from documents.refusals import Refused
from documents.views.common import attempt, document_for, refused
from documents.views.downloads import attachment
from sources.roles import SignedInRequest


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
    asked = DeliveryRequest.read(request.POST)
    attempt(
        request,
        lambda: document.request_delivery(**asked, by=by),
        "Asked for. Its progress is shown below.",
    )
    return redirect(document)
