"""What every document page does: find the document, name the actor, and say what happened."""

from collections.abc import Callable

from django.contrib import messages
from django.shortcuts import get_object_or_404

from documents.actors import Actor
from documents.models import Document
from documents.refusals import PageOutOfDate, Refused
from sources.roles import SignedInRequest


def document_for(request: SignedInRequest, reference: str) -> Document:
    """Another adviser's document is a 404, so that nobody learns that it exists."""
    visible = Document.objects.visible_to(request.user).readable()
    return get_object_or_404(visible, reference=reference if reference.isprintable() else "")


def actor(request: SignedInRequest) -> Actor:
    seen = request.POST.get("seen", "")
    return Actor(request.user, seen=int(seen) if seen.isdecimal() and len(seen) < 10 else None)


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
