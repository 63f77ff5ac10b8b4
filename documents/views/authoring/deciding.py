"""Reading a proposed blueprint beside the one that it would replace, and deciding on it."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from documents.forms.blueprints import VerdictRequest
from documents.models import BlueprintProposal, Shelf
from documents.models.proposals import Stage
from documents.refusals import Refused
from documents.views.authoring.common import as_a_file, for_staff, previewed, proposal_numbered
from sources.roles import Role, SignedInRequest, roles_of


@for_staff
def proposal(request: SignedInRequest, pk: int) -> HttpResponse:
    return page(request, proposal_numbered(pk))


def page(request: SignedInRequest, proposal: BlueprintProposal, comment: str = "") -> HttpResponse:
    if proposal.stage == Stage.APPROVED:
        return redirect("documents:blueprint", proposal.name)
    shelf, obstacle = Shelf(), ""
    try:
        proposal.require_approvable(request.user, shelf)
    except Refused as refusal:
        obstacle = refusal.detail
    context = {
        "proposal": proposal,
        "is_author": proposal.author == request.user,
        "is_compliance": Role.COMPLIANCE in roles_of(request.user),
        "obstacle": obstacle,
        "is_overtaken": proposal.is_overtaken(shelf),
        "comment": comment,
    }
    if request.headers.get("HX-Target") == "checks":
        return render(request, "blueprints/checks.html", context)
    found, old = proposal.examine(shelf), shelf.trusted.get(proposal.name)
    context |= previewed(request, found.blueprint) if found.blueprint else {}
    context |= {
        "changes": proposal.comparison(shelf),
        "against": old or shelf.trusted.get(proposal.copy_of),
        "is_new": not old,
        "cautions": [note for note in found.notes if not note.is_a_figure],
        "rivals": proposal.rivals(),
    }
    return render(request, "blueprints/proposal.html", context)


@for_staff
@require_POST
def decide(request: SignedInRequest, pk: int) -> HttpResponse:
    proposal, user, sent = proposal_numbered(pk), request.user, VerdictRequest.read(request.POST)
    try:
        match request.POST.get("do"):
            case "approve":
                version = proposal.approve(sent["digest"], by=user, accepts=sent["accepts"])
                messages.success(
                    request,
                    f"“{proposal}” is approved as version {version.number}. New documents use it, "
                    "and advisers are offered it for their open drafts.",
                )
            case "return":
                proposal.send_back(sent["comment"], by=user)
                messages.success(request, f"“{proposal}” is returned.")
            case "take_back":
                proposal.take_back(by=user)
                return redirect("documents:edit_proposal", pk)
            case "discard":
                proposal.discard(by=user)
                messages.success(request, f"Your work on “{proposal}” is put aside.")
    except Refused as refusal:
        messages.error(request, refusal.detail)
        return page(request, proposal_numbered(pk), sent["comment"])
    return redirect("documents:blueprints")


@for_staff
def download(request: SignedInRequest, pk: int) -> FileResponse:
    proposal = proposal_numbered(pk)
    return as_a_file(proposal.name, proposal.text)
