"""One field: its whole source row, the candidates passed over, and the ways to change it."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from documents.actors import Actor, Reason
from documents.blueprints.schema import Sourced, Table
from documents.changes import Change
from documents.contents import Entry, choosing, slots
from documents.forms import ChangeForm, is_advisers
from documents.refusals import PageOutOfDate
from documents.rendering.body import grid_markdown
from documents.rendering.html import to_html
from documents.views.common import actor, document_for
from documents.views.editing import change, cite
from documents.views.pages import tab
from documents.views.supplying import entry_forms
from sources.kinds import Kind
from sources.roles import SignedInRequest

MOST_CANDIDATES = 40


def field(request: SignedInRequest, reference: str, key: str) -> HttpResponse:
    document = document_for(request, reference)
    contents = document.contents()
    if key not in contents.entries:
        raise Http404
    entry = contents.entries[key]
    choices = {
        f"{c.record.pk}:{c.cell.name if c.cell else ''}": c
        for c in choosing.candidates(entry)[:MOST_CANDIDATES]
    }
    reason = Reason.ADVISER_REQUEST if entry.filled else Reason.INITIAL_POPULATION
    form = ChangeForm(
        request.POST if request.method == "POST" else None, initial={"reason": reason}
    )
    if form.is_valid():
        if not (request.POST.get("choice") or "clear" in request.POST):
            messages.error(request, "Choose one of the listed values.")
        elif change(request, document, lambda: apply(request, entry, choices, **form.cleaned_data)):
            return redirect(f"{document.get_absolute_url()}#field-{key}")
    cited = f"{entry.stored.record_id}:{entry.stored.cell}"
    return tab(
        request,
        contents,
        "field",
        entry=entry,
        form=form,
        entry_table=to_html(grid_markdown(entry.grid)) if entry.grid else "",
        candidates=[
            (value, c.record, entry.preview(c), value == cited) for value, c in choices.items()
        ],
        section=next(n for n, block in enumerate(contents.blocks) if entry in block.entries)
        if is_advisers(entry)
        else None,
        entry_forms=entry_forms(entry),
    )


def apply(
    request: SignedInRequest, entry: Entry, choices: dict[str, slots.Choice], reason: str, note: str
) -> list[Change]:
    document, by, chosen = entry.contents.document, actor(request), request.POST.get("choice", "")
    if "clear" in request.POST:
        return document.clear_field(entry.key, reason, by=by, note=note)
    if chosen in entry.absences:
        return document.attest_absence(entry.key, chosen, by=by)
    if not isinstance(entry.spec, Sourced | Table):
        return document.choose_option(entry.key, chosen, reason, by=by, note=note)
    if chosen not in choices:
        raise PageOutOfDate(
            "Nothing was saved, because that record has been withdrawn or no longer fits."
        )
    record = choices[chosen].record
    if (
        record.kind == Kind.VALUATION
        and entry.spec.follows_valuation
        and "only_this" not in request.POST
    ):
        changes = document.use_valuation(
            record.source_id, record.record_id, reason, by=by, as_of=record.as_of, note=note
        )
        # An optional field that was cleared stays so, unless it is the one being chosen.
        return changes + cite(document, entry.key, choices[chosen], reason, Actor(by.user), note)
    return cite(document, entry.key, choices[chosen], reason, by, note)
