"""One field: its whole source row, the candidates passed over, and the ways to change it."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from documents.actors import Reason
from documents.contents import Entry
from documents.contents.rows import Choice
from documents.forms.drafting import ChangeForm
from documents.models import Document
from documents.refusals import PageOutOfDate
from documents.rendering.html import to_html
from documents.rendering.sections import grid_markdown
from documents.rules.changes import Change
from documents.views.common import actor, document_for
from documents.views.drafting.buttons import change
from documents.views.drafting.supplying import entry_forms
from documents.views.drafting.tabs import tab
from sources.roles import SignedInRequest

MOST_CANDIDATES = 40


def field(request: SignedInRequest, reference: str, key: str) -> HttpResponse:
    document = document_for(request, reference)
    contents = document.contents()
    if key not in contents.entries:
        raise Http404
    entry = contents.entries[key]
    choices = {f"{c.record.pk}:{c.cell_name}": c for c in entry.candidates()[:MOST_CANDIDATES]}
    reason = Reason.ADVISER_REQUEST if entry.filled else Reason.INITIAL_POPULATION
    form = ChangeForm(
        request.POST if request.method == "POST" else None, initial={"reason": reason}
    )
    if form.is_valid():
        if not (form.cleaned_data["choice"] or "clear" in request.POST):
            messages.error(request, "Choose one of the listed values.")
        elif change(
            request, document, lambda: apply(request, document, entry, choices, **form.cleaned_data)
        ):
            return redirect(f"{document.get_absolute_url()}#field-{key}")
    cited = f"{entry.stored.record_id}:{entry.stored.cell}"
    return tab(
        request,
        document,
        contents,
        "field",
        entry=entry,
        form=form,
        entry_table=to_html(grid_markdown(entry.grid)) if entry.grid else "",
        candidates=[
            (value, c.record, entry.preview(c), value == cited) for value, c in choices.items()
        ],
        section=next(n for n, block in enumerate(contents.blocks) if entry in block.entries)
        if entry.is_advisers
        else None,
        entry_forms=entry_forms(document, entry),
    )


def apply(
    request: SignedInRequest,
    document: Document,
    entry: Entry,
    choices: dict[str, Choice],
    reason: str,
    note: str,
    choice: str,
) -> list[Change]:
    by = actor(request)
    if "clear" in request.POST:
        return document.clear_field(entry.key, reason, by=by, note=note)
    if choice in entry.absences:
        return document.attest_absence(entry.key, choice, by=by)
    if not entry.spec.kinds:
        return document.choose_option(entry.key, choice, reason, by=by, note=note)
    if not (cell := choices.get(choice)):
        raise PageOutOfDate(
            "Nothing was saved, because that record has been withdrawn or no longer fits."
        )
    if entry.brings_its_valuation(cell) and "only_this" not in request.POST:
        return document.cite_with_its_valuation(entry.key, cell, reason, by=by, note=note)
    return document.cite(entry.key, cell, reason, by=by, note=note)
