"""One document's tabs. None of them changes anything."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from documents import rendering
from documents.choices import exclusions
from documents.contents import Contents, Entry
from documents.contents.revisions import revisions
from documents.forms.sections import SectionForm
from documents.forms.starting import AsAtForm
from documents.models import Document
from documents.refusals import Refused
from documents.rendering.appendices import origin
from documents.rendering.html import to_html
from documents.rules.freezing import foreign_records
from documents.states import State
from documents.views.common import document_for, refused
from documents.views.drafting.supplying import entry_forms
from sources.roles import SignedInRequest

TABS = {
    "document": "Fields",
    "preview": "Preview",
    "provenance": "Provenance",
    "history": "History",
    "scope": "Scope",
}


def tab(
    request: SignedInRequest, document: Document, contents: Contents, name: str, **context: Any
) -> HttpResponse:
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


def section_url(contents: Contents, number: int) -> str:
    url = reverse("documents:write", args=[contents.document.reference, number])
    return f"{url}#section-{number}"


def next_to_write(contents: Contents, start: int = 0) -> str:
    """The address of the next section that waits for the adviser's own words or choices."""
    for number, block in enumerate(contents.blocks):
        if number >= start and any(
            e.is_advisers and ((e.required and not e.filled) or e.awaits_its_writer)
            for e in block.entries
        ):
            return section_url(contents, number)
    return ""


def only_form(document: Document, entry: Entry) -> tuple[str, str] | None:
    forms = [] if entry.filled or entry.fillable else entry_forms(document, entry)
    return forms[0] if len(forms) == 1 else None


def supplying_forms(document: Document, contents: Contents, number: int) -> list[tuple[str, str]]:
    """The forms for what a section's lists may lack. Each comes back to that section."""
    picked = (each for each in contents.blocks[number].entries if each.is_picked and each.offered)
    back = section_url(contents, number)
    return list(dict.fromkeys(link for e in picked for link in entry_forms(document, e, back)))


def is_listed(entry: Entry) -> bool:
    """A blank that the letter does without is listed only if there is something to do about it."""
    return entry.shown or entry.fillable or (entry.is_advisers and not entry.spec.head)


def fields_tab(
    request: SignedInRequest,
    document: Document,
    writing: int | None = None,
    form: SectionForm | None = None,
    unsaved: Sequence[object] = (),
) -> HttpResponse:
    contents = document.contents()
    cards = [
        {
            "number": number,
            "block": block,
            "rows": [(entry, only_form(document, entry)) for entry in entries],
            "has_form": any(entry.is_advisers for entry in entries),
            "asks_whose": any(entry.spec.key == "action" for entry in entries),
        }
        for number, block in enumerate(contents.blocks)
        if (entries := list(filter(is_listed, block.entries)))
    ]
    references, links = [], []
    if writing is not None:
        links = supplying_forms(document, contents, writing)
        block = contents.blocks[writing]
        takes_words = any(each.spec.usual_meaning == "statement" for each in block.entries)
        references = [
            (f"{{{entry.spec.key if entry.subject is block.subject else entry.key}}}", entry)
            for entry in contents.shown
            if takes_words and entry.filled and entry.type != "text" and entry.can_be_quoted
        ]
    return tab(
        request,
        document,
        contents,
        "document",
        cards=cards,
        writing=writing,
        form=form,
        unsaved=unsaved,
        references=references,
        links=links,
        people=contents.subjects_of("person"),
        fillable=len(contents.fillable),
        to_write=next_to_write(contents),
    )


def document(request: SignedInRequest, reference: str) -> HttpResponse:
    return fields_tab(request, document_for(request, reference))


def preview(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    contents = document.contents()
    review, file_copy = document.standing_review(), request.GET.get("copy") == "file"
    try:
        frozen = review and review.intact()
        printout = frozen["printout"] if frozen else rendering.printout(contents)
    except Refused as refusal:
        return refused(request, document, refusal)
    if frozen and foreign_records(frozen, contents, history=file_copy):
        return tab(request, document, contents, "preview", file_copy=file_copy)
    html = to_html(printout["file" if file_copy else "client"], printout["charts"], demote=1)
    return tab(request, document, contents, "preview", html=html, file_copy=file_copy)


def provenance(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    contents = document.contents()
    return tab(
        request,
        document,
        contents,
        "provenance",
        lines=[(entry, origin(entry)) for entry in contents.shown if entry.filled],
    )


def history(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    contents = document.contents()
    lines = []
    for revision in reversed(revisions(contents)):
        entry = contents.entries.get(revision.key)
        latest = entry and entry.stored.edition == revision.edition
        lines.append((revision, latest and entry and (revision.replaced or entry.person_may_clear)))
    return tab(request, document, contents, "history", lines=lines)


def scope(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    contents = document.contents()
    return tab(
        request,
        document,
        contents,
        "scope",
        subjects=[
            (subject, exclusions(subject.kind))
            for subject in (*contents.subjects, *contents.missing_subjects)
            if contents.library.has(subject)
        ],
        people=contents.subjects_of("person"),
        recommendations=contents.subjects_of("recommendation"),
        form=AsAtForm(initial={"as_at": document.as_at}),
    )
