"""The adviser's buttons: submit, withdraw or reopen, cancel, and recording the sending."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from documents.views.common import actor, attempt, document_for

from documents.models import Document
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


def confirm(request: SignedInRequest, document: Document, **words: str) -> HttpResponse:
    return render(request, "reviews/confirm.html", {"document": document, **words})


def reopen(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    if document.state == State.ISSUED:
        question, button = f"Start version {document.version + 1}?", "Start the next version"
        consequence = (
            f"Version {document.version} is kept as evidence, and can no longer be downloaded "
            "here. The next version will say that it supersedes it, and needs its own approval."
        )
        done = f"Version {document.version + 1} is a draft. What was issued is kept as it was."
    else:
        question, button = "Reopen this document?", "Reopen"
        consequence = "Its review ends, and Compliance must approve it again."
        done = "It is a draft again. Submit it when it is ready for a new review."
    if request.method != "POST":
        return confirm(request, document, question=question, consequence=consequence, button=button)
    attempt(request, lambda: document.reopen(by=actor(request)), done)
    return redirect(document)


def cancel(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    if request.method != "POST":
        return confirm(
            request,
            document,
            question="Cancel this document?",
            consequence="It can never be changed, approved or sent. Its history is kept.",
            button="Cancel the document",
        )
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
