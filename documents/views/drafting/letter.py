"""The letter, which is the page that a document opens on."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse

from documents import rendering
from documents.forms.sections import SectionForm
from documents.models import KeptWords
from documents.models.kept import Box
from documents.refusals import Refused
from documents.rendering.charts import charts
from documents.rules.freezing import foreign_records
from documents.rules.gate import WITHHELD_COPY
from documents.views.common import document_for
from documents.views.drafting.frame import Frame
from documents.views.drafting.sheet import Sheet, Stretch
from sources.roles import SignedInRequest


def document(request: SignedInRequest, reference: str) -> HttpResponse:
    return letter_page(Frame(request, document_for(request, reference)))


def letter_page(frame: Frame, **context: Any) -> HttpResponse:
    review = frame.document.standing_review()
    if review is None:
        return draft_page(frame, sheet_of(frame), **context)
    try:
        frozen = review.intact()
    except Refused as refusal:
        return frame.tab("document", withheld=refusal.detail, **context)
    printout = frozen["printout"]
    if foreign_records(frozen, frame.contents):
        context["withheld"] = WITHHELD_COPY
    else:
        paragraphs = Sheet(frame, printout["charts"]).drawn(rendering.frozen_letter(printout))
        context |= {"stretches": [Stretch(None, paragraphs)], "letterhead": printout["letterhead"]}
    context |= {"has_no_origins": "origins" not in printout, "homeless": homeless(frame)}
    return frame.tab("document", **context)


def sheet_of(frame: Frame) -> Sheet:
    try:
        return Sheet(frame, charts(frame.contents, frame.letterhead["colour"]))
    except Refused as refusal:  # The letter must still open, so that the picture can be replaced.
        messages.error(frame.request, refusal.detail)
        return Sheet(frame, [])


def draft_page(
    frame: Frame,
    sheet: Sheet,
    form: SectionForm | None = None,
    at: int | None = None,
    **context: Any,
) -> HttpResponse:
    stretches = sheet.stretches(form, at)
    return frame.tab(
        "document",
        stretches=stretches,
        loose_notes=sheet.pin_notes(stretches, form),
        letterhead=frame.letterhead,
        homeless=homeless(frame),
        form=form,
        **context,
    )


def homeless(frame: Frame) -> list[KeptWords]:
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
