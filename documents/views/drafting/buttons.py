"""An adviser's clicks, translated into the model methods that the assistant also calls."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from documents.actors import Actor
from documents.forms.drafting import ScopeRequest, UndoRequest
from documents.forms.starting import AsAtForm
from documents.views.common import actor, attempt, change, document_for
from documents.views.drafting.addresses import next_to_write
from sources.roles import SignedInRequest


@require_POST
def fill(request: SignedInRequest, reference: str) -> HttpResponse:
    document, nothing = document_for(request, reference), "The sources can fill nothing more"
    entries = document.contents().entries.values()
    if cleared := [each.title for each in entries if each.was_cleared and each.fillable]:
        nothing = f"Nothing was filled. It leaves what was cleared: {'; '.join(cleared)}"
    change(request, document, lambda: document.fill_from_sources(by=actor(request)), nothing)
    return redirect(document)


@require_POST
def take_new_values(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    change(
        request,
        document,
        lambda: document.take_new_values(by=actor(request)),
        "It has the new values",
    )
    return redirect(document)


@require_POST
def undo(request: SignedInRequest, reference: str, edition: int) -> HttpResponse:
    document, key = document_for(request, reference), UndoRequest.read(request.POST)["key"]
    change(
        request,
        document,
        lambda: document.undo(edition, key, by=Actor(request.user)),
        "It is back as it was",
    )
    return redirect("documents:history", reference)


@require_POST
def change_scope(request: SignedInRequest, reference: str) -> HttpResponse:
    document, by = document_for(request, reference), actor(request)
    asked = ScopeRequest.read(request.POST)
    kind, subject = asked["kind"], asked["subject"]
    match asked["do"]:
        case "include":
            attempt(
                request,
                lambda: document.include_subject(kind, subject, by=by),
                "Included. Fill its fields from the sources next.",
            )
        case "leave_out":
            attempt(
                request,
                lambda: document.leave_out(kind, subject, asked["reason"], by=by),
                "Left out.",
            )
        case "recommend":
            # The second half of a double click finds the recommendation that the first added.
            held = document.subjects.filter(kind="recommendation", left_out="").count()
            is_added = asked["place"] == held and by.seen == document.edition - 1
            if attempt(
                request,
                lambda: is_added or document.add_recommendation(subject, by=by),
                "Added a recommendation. Write it below.",
            ):
                contents = document.contents()
                added = contents.subjects_of("recommendation")[-1]
                first = next((n for n, b in enumerate(contents.blocks) if b.subject == added), 0)
                return redirect(next_to_write(contents, first) or document)
        case "reassign":
            if attempt(
                request,
                lambda: document.reassign_recommendation(subject, asked["person"], by=by),
                "Saved whom it is for. Check that its plans and its words are theirs.",
            ):
                return redirect(next_to_write(document.contents()) or document)
        case "move":
            attempt(
                request,
                lambda: document.move_recommendation(subject, asked["place"] or 0, by=by),
                "Moved it.",
            )
        case "blueprint":
            attempt(
                request,
                lambda: document.move_to_current_blueprint(by=by),
                "Moved to the current blueprint. Check the fields, and choose again where an "
                "option has been reworded.",
            )
        case _:
            form = AsAtForm(request.POST)
            if form.is_valid():
                attempt(
                    request,
                    lambda: document.move_as_at(form.cleaned_data["as_at"], by=by),
                    "Moved the date. No citation has changed.",
                )
            else:
                messages.error(request, f"As at: {form.errors['as_at'][0]}")
    return redirect("documents:scope", reference)
