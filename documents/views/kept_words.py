"""Keeping what a person types, from the moment that they type it."""

from collections.abc import Collection

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from documents.contents import Contents
from documents.contents.contents import Block
from documents.forms.drafting import KeepRequest, SectionRequest, SeenRequest
from documents.forms.file_checks import changes_in
from documents.forms.sections import SectionForm, Typed
from documents.models import Document, KeptWords
from documents.models.kept import Box, KeptQuerySet
from documents.views.common import document_for
from sources.roles import SignedInRequest

WORDS_IN = {
    Box.NOTE: "note",
    Box.COMMENT: "comment",
    Box.FINDING: "reason",
    Box.RETURN: "comment",
}
LONGEST_KEY = 200


def kept_for(request: SignedInRequest, document: Document) -> KeptQuerySet:
    return KeptWords.objects.of(document, request.user)


@require_POST
def keep(request: SignedInRequest, reference: str) -> HttpResponse:
    """The page sends a form here as it is typed in. Nothing in the document changes."""
    document, asked = document_for(request, reference), KeepRequest.read(request.POST)
    box, about = asked["box"], asked["about"]
    if not box or len(about) > LONGEST_KEY:
        return HttpResponseBadRequest()
    if "discard" in request.POST:
        kept_for(request, document).discard(box, [about])
        messages.success(request, "Those words are discarded.")
        is_advisers = box in (Box.FIELD, Box.NOTE)
        return redirect("documents:document" if is_advisers else "documents:review", reference)
    if box == Box.FIELD:
        keep_section(request, document, document.contents(), about)
    elif box == Box.CHECK:
        keep_check(request, document, about)
    else:
        keep_box(request, document, Box(box), about)
    if "stay" in request.POST:  # A press of the button, and not the page's own keeping.
        messages.success(request, "Your answers are kept. They are recorded with your decision.")
        return redirect("documents:review", reference)
    return HttpResponse(status=204)


def keep_box(request: SignedInRequest, document: Document, box: Box, about: str = "") -> None:
    asked, about = KeepRequest.read(request.POST), about[:LONGEST_KEY]
    words = asked[WORDS_IN[box]]
    controls = {name: [asked[name]] for name in ("stock_reason", "was") if asked[name]}
    if ticked := request.POST.getlist("reasons"):
        controls["reasons"] = ticked
    if words.split() != asked["was"].split() or asked["stock_reason"] or ticked:
        row = KeptWords(box=box, about=about, words=words, controls=controls)
        row.keep(document, request.user)
    else:
        kept_for(request, document).discard(box, [about])


def keep_check(request: SignedInRequest, document: Document, digest: str) -> None:
    """Keep only what this page changed, since another tab may have answered the rest."""
    controls, note = kept_for(request, document).file_check(digest)
    changed = changes_in(request.POST)
    note = changed.pop("note", note)
    controls |= {name: [each] for name, each in changed.items()}
    row = KeptWords(box=Box.CHECK, about=digest, words=note, controls=controls)
    row.keep(document, request.user)


def block_about(contents: Contents, first_key: str) -> Block | None:
    """Sections are renumbered when one is left out, so a form names its first field."""
    return next(
        (each for each in contents.blocks if first_key and each.first_key == first_key), None
    )


def fields_sent(request: SignedInRequest) -> Collection[str]:
    return str(SectionRequest.read(request.POST)["only"]).split()


def keep_section(
    request: SignedInRequest, document: Document, contents: Contents, about: str
) -> tuple[Typed, list[str]]:
    """Keep each field that the person has changed.

    Returns the controls that they touched, and the keys under which this form's words are kept.
    """
    seen = SeenRequest.read(request.POST)["seen"]
    seen = document.edition if seen is None else min(seen, document.edition)
    if not (block := block_about(contents, about)):
        keep_strays(request, document, contents, about, seen)
        return {}, []
    then = block if seen == document.edition else block_about(document.contents_at(seen), about)
    sent, now = (
        SectionForm(each, request.POST, only=fields_sent(request))
        for each in (then or block, block)
    )
    asked, kept = SectionRequest.read(request.POST), kept_for(request, document)
    touched, unsaved, rows, keys = sent.touched(), now.touched(), kept.by_place(), []
    for name, entry in sent.entries.items():
        own = {each: touched[each] for each in sent.names_of(entry) if each in touched}
        row = rows.get((Box.FIELD, entry.key))
        if row and not (
            entry.key in asked["typed"] or row.mark in asked["showed"] or row.controls == own
        ):
            continue  # Those words were typed in another tab.
        keys.append(entry.key)
        if any(each in unsaved or each not in now.fields for each in own):
            words = "".join(own.get(name, [])) if entry.takes_statement else ""
            row = KeptWords(box=Box.FIELD, about=entry.key, words=words, controls=own, seen=seen)
            row.keep(document, request.user)
        elif row:
            row.delete()
    return touched, keys


def keep_strays(
    request: SignedInRequest, document: Document, contents: Contents, about: str, seen: int
) -> None:
    """The section has been left out meanwhile. Its words are there if it comes back."""
    whose = "".join(about[:LONGEST_KEY].partition("@")[1:])
    for key, spec in contents.blueprint.fields.items():
        if spec.topic and (words := request.POST.get(key, "")).strip():
            row = KeptWords(
                box=Box.FIELD, about=key + whose, words=words, controls={key: [words]}, seen=seen
            )
            row.keep(document, request.user)
