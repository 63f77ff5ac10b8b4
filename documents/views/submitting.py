"""The adviser's buttons: submit, withdraw or reopen, cancel, and recording the sending."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from documents.views.common import actor, attempt, document_for

from documents.reviewing.forms import SendingForm
from documents.reviewing.independence import eligible_reviewers
from documents.states import State
from sources.roles import SignedInRequest

NOBODY_ELIGIBLE = (
    "Nobody can review it yet: it needs someone in Compliance who had no hand in it. "
    "Ask an admin to give that role to a second person."
)


@require_POST
def submit(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    done = "Submitted. Its fields are locked while Compliance reviews it."
    submitted = attempt(request, lambda: document.submit(by=actor(request)), done)
    if submitted and not eligible_reviewers(document.contents()):
        messages.warning(request, NOBODY_ELIGIBLE)
    return redirect(document)


@require_POST
def reopen(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    done = (
        f"Version {document.version + 1} is a draft. What was issued is kept as it was."
        if document.state == State.ISSUED
        else "It is a draft again. Submit it when it is ready for a new review."
    )
    attempt(request, lambda: document.reopen(by=actor(request)), done)
    return redirect(document)


@require_POST
def cancel(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    attempt(request, lambda: document.cancel(by=actor(request)), "Cancelled. Its history is kept.")
    return redirect(document)


@require_POST
def record_sending(request: SignedInRequest, reference: str) -> HttpResponse:
    document, form = document_for(request, reference), SendingForm(request.POST)
    if form.is_valid():
        attempt(
            request,
            lambda: document.record_sending(**form.cleaned_data, by=actor(request)),
            "Recorded as sent.",
        )
    else:
        messages.error(request, "Give the date on which it was sent, and how.")
    return redirect(document)
