"""The wording library: its versions, and Compliance's approval of new ones."""

import json
from itertools import pairwise

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from sources.cells import BLANK
from sources.entering import evidence_sheet
from sources.forms.addresses import TickedProposals
from sources.forms.records import DecisionForm, WordingForm
from sources.importing import import_file
from sources.kinds import KINDS, Kind
from sources.models import Proposal, Record
from sources.models.records import CellReader
from sources.models.wording import version_mark
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, is_staff, role_required, roles_of
from sources.search import search
from sources.views.shared import (
    download,
    errors_on,
    for_admins,
    for_everyone,
    for_staff,
    form_page,
    posted,
)
from sources.vocabulary import label_of
from sources.word_diff import word_diff


def compared(new: Record | Proposal, old: Record | None) -> dict[str, object]:
    def shown(version: CellReader, meaning: str) -> str:
        return cell.display if (cell := version.cell_meaning(meaning)) else BLANK

    def text(version: CellReader) -> str:
        rows = (" · ".join(cell.display for cell in line.values()) for line in version.lines)
        return "\n".join(rows) if kind.lines else shown(version, prose)

    kind, before = KINDS[new.kind], old or new
    prose = "risk_description" if new.kind == Kind.RISK_LEVEL else "wording"
    others = [each for each in kind.meanings if each not in (prose, "record_id")]
    details = [(label_of(m), shown(before, m), shown(new, m)) for m in others]
    return {
        "item": new,
        "runs": word_diff(text(before), text(new)),
        "details": [row for row in details if row[1:] != (BLANK, BLANK)],
    }


@for_everyone
def index(request: SignedInRequest) -> HttpResponse:
    wording = Record.objects.current().filter(kind=Kind.WORDING)
    later = wording.filter(
        source=OuterRef("source"), record_id=OuterRef("record_id"), as_of__gt=OuterRef("as_of")
    )
    newest = wording.exclude(Exists(later)).readable()
    newest = search(request, newest, "record_id", "packed_cells")
    may_propose = is_staff(request.user)
    returned = Proposal.objects.filter(state=Proposal.State.RETURNED, author=request.user)
    redone = Proposal.objects.filter(record_id=OuterRef("record_id"), pk__gt=OuterRef("pk"))
    proposals = Proposal.objects.waiting() | returned.exclude(Exists(redone))
    shown = (
        list(proposals.select_related("author", "sheet").order_by("pk")[:100])
        if may_propose
        else []
    )
    approved = Record.objects.current().filter(kind__in={each.kind for each in shown})
    in_force = approved.filter(record_id__in=[each.record_id for each in shown]).readable()
    olds = {(each.source_id, each.record_id): each for each in in_force.order_by("as_of")}
    approves = Role.COMPLIANCE in roles_of(request.user)
    waiting = [
        compared(each, old := olds.get((each.source_id, each.record_id)))
        | {
            "compared_with": version_mark(old),
            # A second approval in a day needs the warning on the proposal's own page.
            "may_tick": approves
            and each.author != request.user
            and each.state == "waiting"
            and not (old and old.as_of == timezone.localdate()),
        }
        for each in shown
    ]
    context = {
        "may_approve": any(each["may_tick"] for each in waiting),
        "page": page_of(request, newest, {"id": "record_id", "date": "as_of"}),
        "proposals": waiting,
        "is_staff": may_propose,
        "samples": Role.ADMIN in roles_of(request.user) and any(samples_lacking()[1].values()),
        "is_admin": Role.ADMIN in roles_of(request.user),
    }
    return render(request, "sources/wording.html", context)


@role_required(Role.COMPLIANCE)
@require_POST
def approve_ticked(request: SignedInRequest) -> HttpResponse:
    ticked = TickedProposals.read(request.POST)["approve"]
    approved = 0
    for each in Proposal.objects.filter(pk__in=ticked).order_by("pk"):
        try:
            each.approve(ticked[each.pk], by=request.user)
            approved += 1
        except ValidationError as error:
            messages.error(request, f"{each} was not approved. {error.messages[0]}")
    if approved:
        messages.success(request, f"Approved {approved}, which documents can now cite.")
    elif not ticked:
        messages.warning(request, "Tick the wording that you have read and approve.")
    return redirect("sources:wording")


def samples_lacking() -> tuple[dict[str, str], dict[str, list[dict[str, str]]]]:
    """The sample file's envelope, and its rows for which the firm has nothing of its own."""
    content = json.loads(settings.CITEBOUND_SAMPLE_WORDING.read_bytes())
    envelope = {key: content.pop(key) for key in list(content) if key.startswith("_")}
    kinds = [Kind.WORDING, Kind.RISK_LEVEL]
    held = [rows.filter(kind__in=kinds) for rows in (Record.objects, Proposal.objects.waiting())]
    ids = dict(pair for rows in held for pair in rows.values_list("record_id", "kind"))
    if Kind.RISK_LEVEL in ids.values():  # Two scales cannot be mixed.
        content.pop("risk_levels", None)
    return envelope, {
        k: [r for r in rows if r["record_id"] not in ids] for k, rows in content.items()
    }


@for_admins
@require_POST
def load_sample(request: SignedInRequest) -> HttpResponse:
    envelope, tables = samples_lacking()
    if not (lacking := {name: rows for name, rows in tables.items() if rows}):
        return redirect("sources:wording")
    content, name = json.dumps(envelope | lacking).encode(), settings.CITEBOUND_SAMPLE_WORDING.name
    result = import_file(content, name, by=request.user)
    if result.ok:
        messages.success(request, "The samples are loaded. Compliance must read and approve each.")
    else:
        messages.error(request, " ".join(result.problems))
    return redirect("sources:wording")


@for_everyone
def versions(request: SignedInRequest, pk: int) -> HttpResponse:
    record = get_object_or_404(Record.objects.filter(kind=Kind.WORDING), pk=pk)
    every = Record.objects.filter(source=record.source_id, record_id=record.record_id)
    records = list(every.readable().order_by("-as_of"))
    approvals = Proposal.objects.filter(record_id=record.record_id, state=Proposal.State.APPROVED)
    context = {
        "record": record,
        "newest": next((each for each in records if not each.withdrawn), records[0]),
        "versions": [compared(new, old) for new, old in pairwise([*records, None]) if new],
        "cited": [each.pk for each in records],
        "approvals": approvals.select_related("author", "decided_by", "sheet").order_by("-pk"),
        "is_staff": is_staff(request.user),
    }
    return render(request, "sources/wording_versions.html", context)


@for_staff
def propose(request: SignedInRequest, pk: int = 0, proposal_id: int = 0) -> HttpResponse:
    current: Record | Proposal | None = None
    if pk:
        current = get_object_or_404(Record.objects.filter(kind=Kind.WORDING), pk=pk)
    elif proposal_id:
        current = get_object_or_404(Proposal, pk=proposal_id)
        if current.kind != Kind.WORDING:
            query = {"proposal": proposal_id}
            return redirect(reverse("sources:enter_firm", args=[current.kind], query=query))
    form = WordingForm(*posted(request), current=current)
    if form.is_valid():
        with transaction.atomic():
            proposal = Proposal.objects.propose(
                source_id=current.source_id if current else KINDS[Kind.WORDING].sources[0],
                record_id=current.record_id if current else form.cleaned_data["record_id"],
                cells=form.cells(),
                sheet=evidence_sheet(form.evidence_file),
                by=request.user,
            )
        messages.success(request, "It can be cited once someone else in Compliance approves it.")
        return redirect("sources:proposal", proposal.pk)
    title = f"Propose a new version of {current}" if current else "Propose new wording"
    return form_page(request, form, title, "Send for approval", reverse("sources:wording"))


@for_staff
def proposal(request: SignedInRequest, proposal_id: int) -> HttpResponse:
    proposal = get_object_or_404(Proposal, pk=proposal_id)
    form = DecisionForm(*posted(request), initial={"compared_with": proposal.compared_with()})
    if form.is_valid():
        with errors_on(form):
            if "approve" in request.POST:
                proposal.approve(form.cleaned_data["compared_with"], by=request.user)
                messages.success(
                    request,
                    f"{proposal.title} is approved. Refresh any draft that cites an older version.",
                )
            else:
                proposal.send_back(form.cleaned_data["comment"], by=request.user)
                messages.success(request, f"{proposal.title} is returned to its author.")
            return redirect("sources:wording")
        messages.error(request, str(form.non_field_errors()[0]))
        return redirect("sources:proposal", proposal.pk)
    old = proposal.in_force() if proposal.state == Proposal.State.WAITING else None
    context = {
        "proposal": proposal,
        "form": form,
        "version": compared(proposal, old),
        "old": old,
        "cited": [old.pk] if old else [],
        "same_day": old and old.as_of == timezone.localdate(),
        "is_author": proposal.author == request.user,
        "is_compliance": Role.COMPLIANCE in roles_of(request.user),
    }
    return render(request, "sources/proposal.html", context)


@for_staff
def evidence(request: SignedInRequest, proposal_id: int) -> FileResponse:
    sheet = get_object_or_404(Proposal, pk=proposal_id).sheet
    if not (sheet and sheet.original):
        raise Http404
    return download(request, sheet.original)
