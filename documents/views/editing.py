"""An adviser's clicks, translated into the model methods that the assistant also calls."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from documents import guards
from documents.actors import Actor, Reason
from documents.changes import Change
from documents.contents.slots import Choice
from documents.forms import AsAtForm, SectionForm
from documents.models import Document
from documents.views.common import actor, attempt, document_for
from documents.views.pages import fields_tab, next_to_write
from sources.kinds import Kind
from sources.roles import SignedInRequest


def progress(document: Document) -> str:
    if blank := len(document.contents().required_blank):
        return f"{blank} required {pluralize(blank, 'field is,fields are')} blank."
    return "Every required field is filled, so it can go for review."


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


def cite(
    document: Document, key: str, choice: Choice, reason: str, by: Actor, note: str = ""
) -> list[Change]:
    record, cell = choice.record, choice.cell.name if choice.cell else ""
    return document.point_field_at_record(
        key, record.source_id, record.record_id, cell, reason, by=by, as_of=record.as_of, note=note
    )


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
    document = document_for(request, reference)
    change(
        request,
        document,
        lambda: document.undo(edition, request.POST.get("key", ""), by=Actor(request.user)),
    )
    return redirect("documents:history", reference)


def write(request: SignedInRequest, reference: str, number: int) -> HttpResponse:
    """The Fields tab, with one section open as a form."""
    document = document_for(request, reference)
    contents = document.contents()
    if number >= len(contents.blocks):
        raise Http404
    form = SectionForm(contents.blocks[number], request.POST if request.method == "POST" else None)
    if form.is_valid() and change(
        request, document, lambda: save_section(document, form, actor(request))
    ):
        # A choice can bring another field into this same section, which then comes first.
        saved = document.contents()
        grew = SectionForm(saved.blocks[number], None).entries.keys() > form.entries.keys()
        return redirect(next_to_write(saved, number if grew else number + 1) or document)
    # After a refusal the form comes back as typed, beside the document as it now stands.
    return fields_tab(request, document_for(request, reference).contents(), number, form)


def save_section(document: Document, form: SectionForm, by: Actor) -> list[Change]:
    data, reason = form.cleaned_data, Reason.ADVISER_REQUEST
    clauses = {name: form.clauses.get(data.get(f"{name}__clause", "")) for name in form.entries}
    written = {
        entry.key: data[name]
        for name, entry in form.entries.items()
        if entry.takes_statement and data[name] not in ("", None)
    }
    with guards.locked(document, by, "write_statements", writes_records=True):  # All, or nothing.
        # This comes first because it checks that the page was fresh, even with nothing written.
        changes = document.write_statements(written, by=by)
        by = Actor(by.user)
        for name, entry in form.entries.items():
            if entry.key in written:
                continue
            if clause := clauses[name]:
                changes += cite(document, entry.key, clause, reason, by)
            elif data.get(name):
                changes += document.choose_option(entry.key, data[name], reason, by=by)
            elif entry.record and entry.record.kind in (Kind.STATEMENT, Kind.WORDING):
                changes += document.clear_field(entry.key, reason, by=by)
    return changes


@require_POST
def change_scope(request: SignedInRequest, reference: str) -> HttpResponse:
    document, by, data = document_for(request, reference), actor(request), request.POST
    kind, subject = data.get("kind", ""), data.get("subject", "")
    match data.get("do"):
        case "include":
            attempt(
                request,
                lambda: document.include_subject(kind, subject, by=by),
                "Included. Fill its fields from the sources next.",
            )
        case "leave_out":
            attempt(
                request,
                lambda: document.leave_out(kind, subject, data.get("reason", ""), by=by),
                "Left out.",
            )
        case "recommend":
            if attempt(
                request,
                lambda: document.add_recommendation(subject, by=by),
                "Added a recommendation. Write it below.",
            ):
                return redirect(document)
        case "blueprint":
            attempt(
                request,
                lambda: document.move_to_current_blueprint(by=by),
                "Moved to the current blueprint. Check the fields.",
            )
        case _:
            form = AsAtForm(data)
            if form.is_valid():
                attempt(
                    request,
                    lambda: document.move_as_at(form.cleaned_data["as_at"], by=by),
                    "Moved the date. No citation has changed.",
                )
            else:
                messages.error(request, f"As at: {form.errors['as_at'][0]}")
    return redirect("documents:scope", reference)
