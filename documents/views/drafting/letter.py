"""The letter, which is the page that a document opens on."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse

from documents import rendering
from documents.choices import Copy
from documents.forms.sections import SectionForm
from documents.models import KeptWords
from documents.models.kept import Box
from documents.refusals import Refused
from documents.rendering.charts import charts
from documents.rules.gate import require_own_values
from documents.views.common import document_for
from documents.views.drafting.frame import Frame
from documents.views.drafting.working_letter import Stretch, WorkingLetter
from sources.roles import SignedInRequest


def document(request: SignedInRequest, reference: str) -> HttpResponse:
    return letter_page(Frame(request, document_for(request, reference)))


def letter_page(frame: Frame, **context: Any) -> HttpResponse:
    review = frame.document.standing_review()
    if review is None:
        return draft_page(frame, working_letter(frame), **context)
    try:
        require_own_values(frozen := review.intact(), frame.contents, Copy.CLIENT)
    except Refused as refusal:
        return frame.tab("document", withheld=refusal.detail, strays=strays(frame), **context)
    printout = frozen["printout"]
    paragraphs = WorkingLetter(frame, printout["charts"]).drawn(rendering.frozen_letter(printout))
    return frame.tab(
        "document",
        stretches=[Stretch(None, paragraphs)],
        letterhead=printout["letterhead"],
        has_no_origins="origins" not in printout,
        strays=strays(frame),
        **context,
    )


def working_letter(frame: Frame) -> WorkingLetter:
    try:
        return WorkingLetter(frame, charts(frame.contents, frame.letterhead["colour"]))
    except Refused as refusal:  # The letter must still open, so that the picture can be replaced.
        messages.error(frame.request, refusal.detail)
        return WorkingLetter(frame, [])


def draft_page(
    frame: Frame,
    letter: WorkingLetter,
    form: SectionForm | None = None,
    at: int | None = None,
    **context: Any,
) -> HttpResponse:
    stretches = letter.stretches(form, at)
    return frame.tab(
        "document",
        stretches=stretches,
        loose_notes=letter.pin_notes(stretches, form),
        letterhead=frame.letterhead,
        strays=strays(frame),
        form=form,
        **context,
    )


def strays(frame: Frame) -> list[KeptWords]:
    """Kept words for which the page has no box, as when the document was locked meanwhile."""
    entries = frame.contents.entries
    return [
        row
        for (box, key), row in frame.kept.items()
        if box in (Box.FIELD, Box.NOTE)
        and row.words
        and not (
            frame.editable and key in entries and (box == Box.NOTE or entries[key].is_advisers)
        )
    ]
