"""The firm's own records: its fees, allowances, benchmarks, model portfolios and risk scale."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from sources import entering
from sources.cells import Cell
from sources.forms.addresses import CopyRequest
from sources.forms.typed import form_class_for
from sources.kinds import RecordKind
from sources.models import Fact, Proposal, Record
from sources.models.records import CellReader
from sources.roles import Role, SignedInRequest, is_staff, require_admin, roles_of
from sources.views.shared import for_everyone, for_staff, posted
from sources.vocabulary import FIGURES, label_of, type_of


def firm_kinds() -> dict[str, RecordKind]:
    kinds = Fact.objects.kinds()
    return {name: kind for name, kind in kinds.items() if kind.about == "firm" and kind.form}


@for_everyone
def index(request: SignedInRequest) -> HttpResponse:
    kinds, roles = firm_kinds(), roles_of(request.user)
    may_propose = is_staff(request.user)
    records = Record.objects.current().filter(kind__in=kinds).readable().order_by("as_of")
    newest = {(each.kind, each.record_id): each for each in records}.values()
    waiting = list(Proposal.objects.waiting().filter(kind__in=kinds)) if may_propose else []
    tables = [
        {
            "kind": kind,
            "head": head_of(kind),
            "rows": [
                (record, cells)
                for record in sorted(newest, key=order)
                if record.kind == name and (cells := row_of(kind, record))
            ],
            "waiting": [each for each in waiting if each.kind == name],
            "may_add": may_propose if kind.needs_approval else Role.ADMIN in roles,
        }
        for name, kind in kinds.items()
    ]
    return render(request, "sources/firm.html", {"tables": tables})


def head_of(kind: RecordKind) -> list[tuple[str, bool]]:
    """Each column's label, and whether it holds figures."""
    if kind.own:
        return [("Fact", False), ("Value", True)]
    return [(label_of(meaning), type_of(meaning) in FIGURES) for meaning in kind.meanings]


def row_of(kind: RecordKind, record: Record) -> list[Cell | None]:
    cells = [record.cell_meaning(meaning) for meaning in kind.meanings]
    if not kind.own:
        return cells
    held = next(filter(None, cells), None)  # A retired fact's record holds none of them.
    return [Cell.typed("name", label_of(held.meaning)), held] if held else []


def order(record: Record) -> tuple[float, str]:
    return float(record.value_of("risk_rank") or 0), record.record_id


def as_typed(kind: RecordKind, earlier: CellReader) -> dict[str, Any]:
    typed = {meaning: earlier.value_of(meaning) for meaning in kind.meanings}
    for row, line in enumerate(earlier.lines, 1):
        typed |= {f"{row}_{meaning}": cell.value for meaning, cell in line.items()}
    return typed


def starting_point(request: SignedInRequest, kind: str) -> Record | Proposal | None:
    asked = CopyRequest.read(request.GET)
    if asked["proposal"]:
        return get_object_or_404(Proposal, pk=asked["proposal"], kind=kind)
    return get_object_or_404(Record, pk=asked["record"], kind=kind) if asked["record"] else None


@for_staff
def enter(request: SignedInRequest, kind: str) -> HttpResponse:
    """A record that is new, or a new version that starts from a record or a returned proposal."""
    if not (typed := firm_kinds().get(kind)) or not typed.form:
        raise Http404
    if not typed.needs_approval:
        require_admin(request.user)
    earlier = starting_point(request, kind)
    initial = as_typed(typed, earlier) if earlier else {}
    form = form_class_for(typed)(*posted(request), kind=typed, initial=initial)
    clash = bool(request.POST.get("reason"))
    if form.is_valid():
        (new, *others), evidence, name = form.records(), form.evidence_file, typed.meanings[0]
        if earlier and not typed.own and earlier.value_of(name) == form.cleaned_data[name]:
            new.record_id = earlier.record_id  # A file may have given it an id of its own.
        if typed.needs_approval:
            proposal = entering.propose(new, evidence, by=request.user)
            messages.success(
                request, "It can be cited once someone else in Compliance approves it."
            )
            return redirect("sources:proposal", proposal.pk)
        try:
            entering.enter([new, *others], form.cleaned_data["reason"], evidence, by=request.user)
        except ValidationError as error:
            form.add_error(None, error)
            clash |= isinstance(error, entering.AlreadyEntered)
        else:
            messages.success(request, "Saved under your name, ready to be cited.")
            return redirect("sources:firm")
    context = {"form": form, "title": typed.form.title, "clash": clash}
    return render(request, "sources/enter.html", context | {"back": reverse("sources:firm")})
