"""What every document page does: find the document, name the actor, and say what happened."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.defaultfilters import pluralize

from documents.actors import Actor
from documents.forms.drafting import SeenRequest
from documents.models import Document
from documents.refusals import PageOutOfDate, Refused
from documents.rules import readiness
from sources.roles import SignedInRequest


def document_for(request: SignedInRequest, reference: str) -> Document:
    """Another adviser's document is a 404, so that nobody learns that it exists."""
    visible = Document.objects.visible_to(request.user).readable()
    return get_object_or_404(visible, reference=reference if reference.isprintable() else "")


def actor(request: SignedInRequest) -> Actor:
    return Actor(request.user, **SeenRequest.read(request.POST))


def attempt(request: SignedInRequest, action: Callable[[], object], success: str = "") -> bool:
    """Run a model method, and queue its refusal or the success message for the next page."""
    try:
        action()
    except Refused as refusal:
        messages.error(request, f"{refusal.detail} ({refusal.code})")
    except PageOutOfDate as stale:
        messages.error(request, str(stale))
    else:
        if success:
            messages.success(request, success)
        return True
    return False


def refused(request: SignedInRequest, document: Document, refusal: Refused) -> HttpResponse:
    context = {"document": document, "refusal": refusal}
    return render(request, "reviews/refused.html", context, status=409)


def progress(document: Document) -> str:
    contents = document.contents()
    if blank := len(contents.required_blank):
        return f"{blank} required {pluralize(blank, 'field is,fields are')} blank."
    if refusal := readiness.obstacle(contents):
        return f"It cannot go for review yet. {refusal.detail}"
    return "Every required field is filled, so it can go for review."
