"""One document's tabs. None of them changes anything."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from documents import rendering
from documents.contents import Contents, Entry
from documents.forms import AsAtForm, SectionForm, is_advisers
from documents.models import Subject
from documents.refusals import Refused
from documents.rendering.appendices import origin
from documents.rendering.html import to_html
from documents.reviewing.freezing import foreign_records
from documents.revisions import revisions
from documents.states import State
from documents.views.common import document_for
from documents.views.exports import refused
from documents.views.supplying import entry_forms
from sources.roles import SignedInRequest

TABS = {
    "document": "Fields",
    "preview": "Preview",
    "provenance": "Provenance",
    "history": "History",
    "scope": "Scope",
}


def tab(request: SignedInRequest, contents: Contents, name: str, **context: Any) -> HttpResponse:
    document = contents.document
    is_mine = document.client.is_advised_by(request.user)
    context |= {
        "document": document,
        "contents": contents,
        "is_mine": is_mine,
        "editable": is_mine and document.state == State.DRAFT,
        "filled": len(contents.shown) - len(contents.blank),
        "tabs": [(f"documents:{key}", label, key == name) for key, label in TABS.items()],
    }
    return render(request, f"documents/{name}.html", context)


def next_to_write(contents: Contents, start: int = 0) -> str:
    """The address of the next section that waits for the adviser's own words or choices."""
    for number, block in enumerate(contents.blocks):
        if number >= start and any(
            is_advisers(e) and e.required and not e.filled for e in block.entries
        ):
            url = reverse("documents:write", args=[contents.document.reference, number])
            return f"{url}#section-{number}"
    return ""


def only_form(entry: Entry) -> tuple[str, str] | None:
    forms = [] if entry.filled or entry.fillable else entry_forms(entry)
    return forms[0] if len(forms) == 1 else None


def fields_tab(
    request: SignedInRequest,
    contents: Contents,
    writing: int | None = None,
    form: SectionForm | None = None,
) -> HttpResponse:
    cards = [
        {
            "number": number,
            "block": block,
            "rows": [(entry, only_form(entry)) for entry in entries],
            "has_form": any(map(is_advisers, entries)),
        }
        for number, block in enumerate(contents.blocks)
        if (entries := [entry for entry in block.entries if entry.shown])
    ]
    references = []
    if writing is not None:
        subject = contents.blocks[writing].subject
        references = [
            (f"{{{entry.spec.key if entry.subject is subject else entry.key}}}", entry)
            for entry in contents.shown
            if entry.filled and entry.type != "text" and not entry.grid
        ]
    return tab(
        request,
        contents,
        "document",
        cards=cards,
        writing=writing,
        form=form,
        references=references,
        fillable=sum(entry.fillable and not entry.was_cleared for entry in contents.blank),
        to_write=next_to_write(contents),
    )


def document(request: SignedInRequest, reference: str) -> HttpResponse:
    return fields_tab(request, document_for(request, reference).contents())


def preview(request: SignedInRequest, reference: str) -> HttpResponse:
    contents = document_for(request, reference).contents()
    review, file_copy = contents.document.standing_review(), request.GET.get("copy") == "file"
    try:
        frozen = review and review.intact()
    except Refused as refusal:
        return refused(request, contents.document, refusal)
    if frozen and foreign_records(frozen, contents, history=file_copy):
        return tab(request, contents, "preview", file_copy=file_copy)
    printout = frozen["printout"] if frozen else rendering.printout(contents)
    html = to_html(printout["file" if file_copy else "client"], printout["charts"], demote=1)
    return tab(request, contents, "preview", html=html, file_copy=file_copy)


def provenance(request: SignedInRequest, reference: str) -> HttpResponse:
    contents = document_for(request, reference).contents()
    return tab(
        request,
        contents,
        "provenance",
        lines=[(entry, origin(entry)) for entry in contents.shown if entry.filled],
    )


def history(request: SignedInRequest, reference: str) -> HttpResponse:
    contents = document_for(request, reference).contents()
    lines = []
    for revision in reversed(revisions(contents)):
        entry = contents.entries.get(revision.key)
        latest = entry and entry.stored.edition == revision.edition
        lines.append((revision, latest and entry and (revision.replaced or entry.person_may_clear)))
    return tab(request, contents, "history", lines=lines)


def scope(request: SignedInRequest, reference: str) -> HttpResponse:
    contents = document_for(request, reference).contents()
    return tab(
        request,
        contents,
        "scope",
        subjects=[*contents.subjects, *contents.missing_subjects],
        people=contents.subjects_of("person"),
        exclusions=Subject.Exclusion.choices,
        form=AsAtForm(initial={"as_at": contents.document.as_at}),
    )
