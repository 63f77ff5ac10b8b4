"""Writing and choosing in one section of the letter."""

from dataclasses import dataclass
from typing import NamedTuple

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import BoundField
from django.forms.utils import ErrorDict
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from documents.contents import Contents, Entry
from documents.contents.contents import Block
from documents.forms.drafting import PlaceRequest, SectionRequest
from documents.forms.sections import SectionForm, Typed, WordsField, family_of
from documents.models import Document, KeptWords
from documents.models.kept import Box
from documents.rules.changes import Change
from documents.rules.guards import missed_since
from documents.views.common import actor, announce, document_for, nothing_new, problem_with
from documents.views.drafting.addresses import anchor_of, next_to_write, waiting_in, writing_url
from documents.views.drafting.frame import Frame
from documents.views.drafting.letter import draft_page, letter_page, working_letter
from documents.views.drafting.supplying import supplying_forms
from documents.views.kept_words import (
    block_about,
    fields_sent,
    keep_section,
    kept_for,
)
from sources.cells import BLANK
from sources.roles import SignedInRequest


@dataclass
class Control:
    """All that the form has for one field."""

    fields: list[BoundField]
    takes_figures: bool
    kept: KeptWords | None = None
    missed: str = ""  # What was done to the field after the kept words were typed.
    last_time: str = ""
    is_from_last_time: bool = False


class Refusal(NamedTuple):
    about: str
    touched: Typed
    errors: ErrorDict


def write(request: SignedInRequest, reference: str, number: int) -> HttpResponse:
    """The letter, with one section open as a form."""
    frame = Frame(request, document_for(request, reference))
    if request.method == "POST":
        return save(frame, number)
    if number >= len(frame.contents.blocks):
        raise Http404
    return page_with_form(frame, number)


def save(frame: Frame, number: int) -> HttpResponse:
    request, document, contents = frame.request, frame.document, frame.contents
    asked = SectionRequest.read(request.POST)
    if not asked["about"] and number >= len(contents.blocks):
        raise Http404
    about = asked["about"] or contents.blocks[number].first_key
    touched, kept = keep_section(request, document, contents, about)
    if not (block := block_about(contents, about)):
        messages.error(request, "Nothing was saved, because that section is no longer in it.")
        return redirect(document)
    if "discard" in request.POST:
        kept_for(request, document).discard(Box.FIELD, kept)
        messages.success(request, "What you had not attested is discarded.")
        return redirect(document)
    number, blank = contents.blocks.index(block), SectionForm(block, only=fields_sent(request))
    if dropped := touched.keys() - blank.fields.keys():
        labels = (contents.blueprint.fields[each.partition("__")[0]].label for each in dropped)
        said = f"The letter no longer asks for this, so it was not saved: {'; '.join(labels)}."
        messages.error(request, said)
    # Going off to enter a record saves the choices, and leaves the words to be attested later.
    is_leaving = asked["then"] in [url for _, url in supplying_forms(document, contents, number)]
    if is_leaving:
        chosen = [name for name, entry in blank.entries.items() if not entry.takes_statement]
        blank = SectionForm(block, only=chosen)
    form, changes = blank.with_changes(touched, request.FILES, asked["occasion"]), []

    def attest() -> None:
        changes.extend(document.write_section(form.words(), form.picks(), by=actor(request)))

    if form.is_valid() and (problem := problem_with(attest)):
        form.add_error(None, problem)
    if form.errors:
        # The form comes back as typed, beside the document as it now stands.
        frame = Frame(request, document_for(request, document.reference))
        return page_with_form(frame, number, Refusal(about, touched, form.errors))
    kept_for(request, document).discard(Box.FIELD, {e.key for e in form.entries.values()} & {*kept})
    if changes or not dropped:
        announce(request, document, changes, nothing_new(request, document))
    if not is_leaving:
        return redirect(after_saving(request, document, block, changes))
    is_in_place = "HX-Request" in request.headers
    return (HttpResponseClientRedirect if is_in_place else HttpResponseRedirect)(asked["then"])


def after_saving(
    request: SignedInRequest, document: Document, was: Block, changes: list[Change]
) -> str:
    """Where to go next."""
    contents, letter = document.contents(), document.get_absolute_url()
    if not (block := block_about(contents, was.first_key)):
        return letter
    if doubted := written_for_another_choice(contents, changes):
        labels = "; ".join(each.spec.label for each in doubted)
        messages.warning(
            request,
            f"You wrote these before that change. Check that they are still true: {labels}.",
        )
    # A choice can bring another field into this same section, which then comes first.
    had = {each.key for each in was.entries if each.is_advisers}
    grown = [each for each in SectionForm(block).entries.values() if each.key not in had]
    if first := [*grown, *doubted]:
        return writing_url(contents, first[0])
    url = (
        next_to_write(contents, contents.blocks.index(block) + 1) if "go_on" in request.POST else ""
    )
    return url or letter + anchor_of(was.first_key)


def written_for_another_choice(contents: Contents, changes: list[Change]) -> list[Entry]:
    """The statements that stand beside a verdict or a choice of plans that has been replaced."""
    replaced = (contents.entries[each.key] for each in changes if each.before != BLANK)
    subjects = [e.subject for e in replaced if e.spec.choices or e.spec.kind == "selection"]
    changed = {each.key for each in changes}
    return [
        each
        for each in contents.shown
        if each.stored.meaning == "statement"
        and each.subject in subjects
        and each.key not in changed
        and not each.broken
    ]


def page_with_form(frame: Frame, number: int, refused: Refusal | None = None) -> HttpResponse:
    contents, place = frame.contents, PlaceRequest.read(frame.request.GET)
    block = block_about(contents, refused.about) if refused else contents.blocks[number]
    if not (frame.editable and block and any(each.is_advisers for each in block.entries)):
        for problem in refused.errors.get(NON_FIELD_ERRORS, ()) if refused else ():
            messages.error(frame.request, str(problem))
        return letter_page(frame)
    number, letter = contents.blocks.index(block), working_letter(frame)
    at, only = letter.homes[number], []
    if place["at"] in letter.homes and place["at"] != at:
        # Away from its own section, a form has just the fields that print there.
        there = letter.keys_in(place["at"])
        if only := [e.spec.key for e in block.entries if e.key in there and e.is_advisers]:
            at = place["at"]
    form = SectionForm(block, only=only)
    if refused:
        form = form.with_changes(refused.touched, None, "")
        form.errors.update(
            {k: v for k, v in refused.errors.items() if k in form.fields or k == NON_FIELD_ERRORS}
        )
    controls = {entry.key: control_for(frame, form, entry) for entry in form.entries.values()}
    if not refused:
        asked = (
            e for e in form.entries.values() if place["field"] in {f.key for f in family_of(e)}
        )
        first = controls[next(asked, next(iter(form.entries.values()))).key].fields
        for field in first[:1]:
            field.field.widget.attrs["autofocus"] = True
    return draft_page(
        frame,
        letter,
        form,
        at,
        controls=controls,
        links=[] if only else supplying_forms(frame.document, contents, number),
        has_more=any(waiting_in(each) for each in contents.blocks if each is not block)
        or any(e.spec.key == "action" for e in form.entries.values()),
        has_last_times=any(each.is_from_last_time for each in controls.values()),
        asks_whose="action" in form.entries,
        people=contents.subjects_of("person"),
    )


def control_for(frame: Frame, form: SectionForm, entry: Entry) -> Control:
    name = entry.spec.key
    control = Control(
        [form[each] for each in form.names_of(entry)],
        takes_figures=isinstance(form.fields.get(name), WordsField),
        last_time=form.last_time(entry),
    )
    if kept := frame.kept.get((Box.FIELD, entry.key)):
        form.start_from(kept.controls)
        control.kept = kept
        control.is_from_last_time = (
            bool(kept.words) and kept.words.split() == control.last_time.split()
        )
        if kept.seen != frame.document.edition:
            keys = [each.key for each in family_of(entry)]
            control.missed = missed_since(frame.contents, keys, kept.seen)
    elif control.last_time and entry.required and not (entry.stored.edition or form.is_bound):
        form.start_from({name: [control.last_time]})
        control.is_from_last_time = True
    return control
