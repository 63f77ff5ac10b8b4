"""Handing a draft to a colleague, and the page on which its adviser attests it."""

from dataclasses import replace
from itertools import groupby

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from documents.contents import Entry
from documents.contents.revisions import made_by
from documents.contents.rows import HistoryRow, content
from documents.forms.issuing import HandForm
from documents.refusals import Code
from documents.rules import readiness, signing
from documents.states import State
from documents.views.common import actor, attempt, document_for, problem_with
from documents.views.drafting.addresses import writing_url
from documents.views.issuing.submitting import back_to_unsaved_words, submit_once
from sources.roles import SignedInRequest


def hand(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    if document.state != State.DRAFT or not document.client.is_prepared_by(request.user):
        messages.error(request, "Only a draft can be handed on, by someone who works on it.")
        return redirect(document)
    if unsaved := back_to_unsaved_words(request, document, "handed on"):
        return unsaved
    form = HandForm(request.POST or None, document=document, user=request.user)
    if form.is_valid():
        to, note, by = form.cleaned_data["to"], form.cleaned_data["note"], actor(request)
        is_passing = to != document.adviser and to in form.advisers
        step = document.pass_to if is_passing else document.hand_to
        if not (problem := problem_with(lambda: step(to, note, by=by))):
            if to == request.user:
                messages.success(request, f"You now sign {document}. Read it, and attest it.")
                return redirect(document)
            messages.success(request, f"{document} is with {to}, and is on their home page.")
            return redirect("home")
        form.add_error(None, problem)
    return render(request, "documents/hand.html", {"document": document, "form": form})


def attest(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    if unsaved := back_to_unsaved_words(request, document, "attested"):
        return unsaved
    if request.method == "POST" and request.POST.get("confirm"):
        by = actor(request)
        # The second half of a double click finds it submitted, and `submit_once` knows why.
        is_draft = document.state == State.DRAFT
        if is_draft and not attempt(request, lambda: document.attest_draft(by=by)):
            return redirect("documents:attest", reference)
        if "submit" in request.POST:
            return submit_once(request, document, replace(by, seen=(by.seen or 0) + 1))
        messages.success(request, "You have attested it.")
        return redirect(document)
    contents = document.contents()
    is_waiting = document.state == State.DRAFT and signing.awaits_attesting(contents)
    if not (is_waiting and document.adviser == request.user):
        return redirect(document)
    if request.method == "POST":
        messages.error(request, "To attest it, tick the box to say that you have read it.")
    history = contents.background.history()
    obstacle = readiness.obstacle(contents)
    context = {
        "document": document,
        "lines": [
            (each, author_of(each, history), each.is_advisers and writing_url(contents, each))
            for each in signing.to_attest(contents)
        ],
        "left_out": [s for s in contents.subjects if s.left_out and contents.library.has(s)],
        "obstacle": obstacle if obstacle and obstacle.code != Code.ATTESTATION_REQUIRED else None,
        "declaration": signing.DECLARATION,
    }
    return render(request, "documents/attest.html", context)


def author_of(entry: Entry, history: list[HistoryRow]) -> str:
    """Whoever first gave the field this value, and anyone else who last brought it back."""
    runs = groupby((row for row in history if row.key == entry.key), content)
    given = [next(rows) for held, rows in runs if held == content(entry.stored)]
    first, last = made_by(given[0]), made_by(given[-1])
    return first if first == last else f"{first}. Put back by: {last}"
