"""Writing and choosing in one section of the letter."""

from dataclasses import dataclass

from django.contrib import messages
from django.forms import BoundField
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from documents.contents import Entry
from documents.forms.drafting import PlaceRequest, SectionRequest
from documents.forms.sections import SectionForm, WordsField, family_of
from documents.models import Document
from documents.models.kept import Box
from documents.rules.guards import missed_since
from documents.views.common import actor, announce, document_for, nothing_new, problem_with
from documents.views.drafting.addresses import anchor_of, next_to_write, section_url, waiting_in
from documents.views.drafting.frame import Frame
from documents.views.drafting.letter import draft_page, letter_page, working_letter
from documents.views.drafting.supplying import supplying_forms
from documents.views.kept_words import (
    block_about,
    fields_owned,
    fields_sent,
    keep_section,
    kept_for,
)
from sources.roles import SignedInRequest


@dataclass
class Control:
    """All that the form has for one field."""

    fields: list[BoundField]
    takes_figures: bool
    is_kept: bool = False
    missed: str = ""  # What was done to the field after the kept words were typed.
    last_time: str = ""
    is_from_last_time: bool = False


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
    touched = keep_section(request, document, contents, about)
    if not (block := block_about(contents, about)):
        messages.error(request, "Nothing was saved, because that section is no longer in it.")
        return redirect(document)
    number, blank = contents.blocks.index(block), SectionForm(block, only=fields_sent(request))
    # The kept words that this form had in it.
    keys = [
        each.key
        for each in blank.entries.values()
        if each.key in fields_owned(request) or touched.keys() & blank.names_of(each)
    ]
    if "discard" in request.POST:
        kept_for(request, document).discard(Box.FIELD, keys)
        messages.success(request, "What you had not attested is discarded.")
        return redirect(document)
    form = blank.with_changes(touched, request.FILES, asked["occasion"])

    def attest() -> None:
        changes = document.write_section(form.words(), form.picks(), by=actor(request))
        kept_for(request, document).discard(Box.FIELD, keys)
        if dropped := touched.keys() - form.fields.keys():
            labels = (contents.blueprint.fields[each.partition("__")[0]].label for each in dropped)
            said = f"The letter no longer asks for this, so it was not saved: {'; '.join(labels)}."
            messages.error(request, said)
        if changes or not dropped:
            announce(request, document, changes, nothing_new(request, document))

    if form.is_valid():
        if not (problem := problem_with(attest)):
            return after_saving(request, document, form, asked["then"])
        form.add_error(None, problem)
    # After a refusal the form comes back as typed, beside the document as it now stands.
    frame = Frame(request, document_for(request, document.reference))
    return page_with_form(frame, number, refused=form)


def after_saving(
    request: SignedInRequest, document: Document, form: SectionForm, then: str
) -> HttpResponse:
    contents = document.contents()
    if not (block := block_about(contents, form.block.first_key)):
        return redirect(document)
    number = contents.blocks.index(block)
    if then in [url for _, url in supplying_forms(document, contents, number)]:
        return (
            HttpResponseClientRedirect(then) if "HX-Request" in request.headers else redirect(then)
        )
    # A choice can bring another field into this same section, which then comes first.
    had = {each.key for each in form.block.entries if each.is_advisers}
    if grown := [each for each in SectionForm(block).entries.values() if each.key not in had]:
        return redirect(section_url(contents, number, grown[0].key))
    url = next_to_write(contents, number + 1) if "go_on" in request.POST else ""
    return redirect(url or document.get_absolute_url() + anchor_of(form.block.first_key))


def page_with_form(frame: Frame, number: int, refused: SectionForm | None = None) -> HttpResponse:
    contents, place = frame.contents, PlaceRequest.read(frame.request.GET)
    block = block_about(contents, refused.block.first_key) if refused else contents.blocks[number]
    if not (frame.editable and block and any(each.is_advisers for each in block.entries)):
        for problem in refused.non_field_errors() if refused else ():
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
        form = form.with_changes(refused.touched(), None, "")
        form.errors.update(
            {k: v for k, v in refused.errors.items() if k in form.fields or k == "__all__"}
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
        control.is_kept = True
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
