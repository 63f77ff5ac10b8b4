"""An adviser's clicks, translated into the model methods that the assistant also calls."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from documents.actors import Actor
from documents.forms.drafting import ScopeRequest, SectionRequest, UndoRequest
from documents.forms.sections import SectionForm
from documents.forms.starting import AsAtForm
from documents.models import Document
from documents.rules.changes import Change
from documents.views.common import actor, attempt, document_for, progress
from documents.views.drafting.tabs import fields_tab, next_to_write, section_url, supplying_forms
from sources.roles import SignedInRequest
from sources.views.shared import posted


def change(
    request: SignedInRequest, document: Document, action: Callable[[], list[Change]]
) -> bool:
    """Make a change, and say what moved and what is left."""
    changes: list[Change] = []
    if not attempt(request, lambda: changes.extend(action())):
        return False
    if len(changes) == 1:
        before, after = (
            Truncator(text).chars(60) for text in (changes[0].before, changes[0].after)
        )
        what = f"{changes[0].label}: {before} → {after.rstrip('.')}"
    else:
        what = f"{len(changes)} fields changed" if changes else "Nothing changed"
    messages.success(request, f"{what}. {progress(document)}")
    return True


@require_POST
def fill(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    change(request, document, lambda: document.fill_from_sources(by=actor(request)))
    return redirect(document)


@require_POST
def take_new_values(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    change(request, document, lambda: document.take_new_values(by=actor(request)))
    return redirect(document)


@require_POST
def undo(request: SignedInRequest, reference: str, edition: int) -> HttpResponse:
    document, key = document_for(request, reference), UndoRequest.read(request.POST)["key"]
    change(request, document, lambda: document.undo(edition, key, by=Actor(request.user)))
    return redirect("documents:history", reference)


def write(request: SignedInRequest, reference: str, number: int) -> HttpResponse:
    """The Fields tab, with one section open as a form."""
    document = document_for(request, reference)
    contents = document.contents()
    asked = SectionRequest.read(request.POST)
    if about := asked["about"]:
        # Sections are renumbered when one is left out, and the words are for the one on screen.
        found = [n for n, block in enumerate(contents.blocks) if block.first_key == about]
        if not found:
            typed = {k: v for k, v in request.POST.items() if k in contents.blueprint.fields}
            messages.error(request, "Nothing was saved, because that section is no longer in it.")
            return fields_tab(request, document, unsaved=list(filter(None, typed.values())))
        number = found[0]
    if number >= len(contents.blocks):
        raise Http404
    form = SectionForm(contents.blocks[number], *posted(request))
    if form.is_valid() and change(
        request,
        document,
        lambda: document.write_section(form.words(), form.picks(), by=actor(request)),
    ):
        if (then := asked["then"]) in [
            url for _, url in supplying_forms(document, contents, number)
        ]:
            return redirect(then)
        # A choice can bring another field into this same section, which then comes first.
        saved = document.contents()
        grew = SectionForm(saved.blocks[number], None).entries.keys() > form.entries.keys()
        return redirect(
            section_url(saved, number) if grew else next_to_write(saved, number + 1) or document
        )
    # After a refusal the form comes back as typed, beside the document as it now stands.
    return fields_tab(request, document_for(request, reference), number, form)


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
            if attempt(
                request,
                lambda: document.add_recommendation(subject, by=by),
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
                "Moved to the current blueprint. Check the fields.",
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
