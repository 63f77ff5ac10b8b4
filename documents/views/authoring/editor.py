"""The page on which a blueprint is written, and what its script sends as a person types."""

from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import get_text_list
from django.views.decorators.http import require_POST

from documents.authoring.faults import Examination
from documents.authoring.nodes import Node, node
from documents.authoring.reading import inline, to_nodes
from documents.authoring.work import Part, Work
from documents.forms.blueprints import REPEATING, ArrangeRequest, HeadForm, PartForm
from documents.models import BlueprintProposal, Shelf
from documents.models.proposals import Stage
from documents.refusals import Refused
from documents.views.authoring.common import in_the_editor, previewed
from sources.roles import SignedInRequest


@in_the_editor
def edit(request: SignedInRequest, proposal: BlueprintProposal) -> HttpResponse:
    if proposal.stage != Stage.EDITING:
        return redirect(proposal)
    if request.method == "POST":
        try:
            return pressed(request, proposal)
        except Refused as refusal:
            messages.error(request, refusal.detail)
            return redirect("documents:edit_proposal", proposal.pk)
    work = proposal.work
    context = standing(request, proposal) | {
        "head": HeadForm(
            initial=work.head | {"note": proposal.note, "letters": work.head["prefix"]}
        ),
        "nodes": {part.id: nodes_of(work, part) for part in work.shown},
        "repeating": REPEATING
        | {each: f"For each {each}" for each in work.repeats - REPEATING.keys()},
        "tab": uuid4(),
    }
    return render(request, "blueprints/editor.html", context)


def pressed(request: SignedInRequest, proposal: BlueprintProposal) -> HttpResponse:
    here = reverse("documents:edit_proposal", args=[proposal.pk])
    if "propose" in request.POST:
        proposal.propose(by=request.user)
        messages.success(
            request, "Sent. Once the checks pass, someone else in Compliance can approve it."
        )
        return redirect(proposal)
    if "merge" in request.POST:
        say_what_clashed(request, proposal.take_in_changes(by=request.user))
        return redirect(here)
    with proposal.editing(request.user) as work:
        part = ArrangeRequest.apply(ArrangeRequest.read(request.POST), work)
    # The query makes the browser load the page again, which a new fragment alone would not.
    return redirect(f"{here}?at={uuid4().hex[:6]}#part-{part.id}" if part else here)


def say_what_clashed(request: SignedInRequest, clashes: list[str]) -> None:
    if not clashes:
        messages.success(request, "Their changes are in, beside yours.")
        return
    where = get_text_list([f"“{each}”" for each in clashes], "and")
    messages.warning(
        request,
        f"Their changes are in, but for the places in {where} that you both changed. Yours stand "
        "there, and the blueprint’s own page still has theirs.",
    )


def nodes_of(work: Work, part: Part) -> dict[str, Node]:
    def blocks(name: str) -> list[Node]:
        return to_nodes(part.section.get(name, ""), work.names) or [node("paragraph")]

    title = node("title", *inline(part.section["title"], work.names))
    beside = node("doc", *blocks("text_beside_previous"))
    return {"text": node("doc", title, *blocks("text")), "text_beside_previous": beside}


def standing(request: SignedInRequest, proposal: BlueprintProposal) -> dict[str, Any]:
    """All that follows from the work, which is drawn again after each change."""
    work, shelf = proposal.work, Shelf()
    found = proposal.examine(shelf)
    cards = [card(work, part, found) for part in work.parts if part.removed or part in work.shown]
    shown = {each["part"].id for each in cards}
    return (previewed(request, found.blueprint) if found.blueprint else {}) | {
        "proposal": proposal,
        "cards": cards,
        "loose_notes": [note for note in found.notes if note.part not in shown],
        "stopping": found.stopping,
        "part_ids": " ".join(str(part.id) for part, _ in found.laid_out),
        "rivals": proposal.rivals(),
        "is_overtaken": proposal.is_overtaken(shelf),
    }


def card(work: Work, part: Part, found: Examination) -> dict[str, Any]:
    return {
        "part": part,
        "heading": work.names.heading(part.section),
        "condition": work.names.only_if(part.section),
        "listed": [work.declared[key].spec for key in work.listed_in(part)],
        "notes": [note for note in found.notes if note.part == part.id],
    }


@in_the_editor
def preview(request: SignedInRequest, proposal: BlueprintProposal) -> HttpResponse:
    return render(request, "blueprints/redrawn.html", standing(request, proposal) | {"again": True})


@in_the_editor
@require_POST
def save_head(request: SignedInRequest, proposal: BlueprintProposal) -> JsonResponse:
    with proposal.editing(request.user):
        return JsonResponse({"problem": " ".join(HeadForm(request.POST).save(proposal))})


@in_the_editor
@require_POST
def save_part(request: SignedInRequest, proposal: BlueprintProposal) -> JsonResponse:
    form = PartForm(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    with proposal.editing(request.user) as work:
        part = form.save(work)
    return JsonResponse({"forked": part.id != form.cleaned_data["part"]})
