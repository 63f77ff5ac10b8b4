"""The firm's blueprints: which there are, who stands behind each, and where each is used."""

import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from uuid import uuid4

from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from documents.authoring.comparing import Comparison
from documents.forms.blueprints import BeginForm
from documents.models import BlueprintProposal, BlueprintVersion, Document, Shelf, Warrant
from documents.models.shelf import Shelved
from documents.refusals import Refused
from documents.states import State
from documents.views.authoring.common import as_a_file, for_staff, previewed
from documents.views.authoring.editor import say_what_clashed
from documents.views.common import attempt
from sources.roles import SignedInRequest
from sources.views.shared import posted


@dataclass
class Row:
    shelf: Shelf
    name: str

    @property
    def shelved(self) -> Shelved:
        """What is in force or, for a file that the firm does not allow, that file."""
        if shelved := self.shelf.in_force.get(self.name) or self.shelf.files.get(self.name):
            return shelved
        raise Http404

    @property
    def warrant(self) -> Warrant:
        return Warrant.of(self.shelved.digest)

    @property
    def is_retired(self) -> bool:
        return self.shelf.is_retired(self.name)

    @property
    def is_barred(self) -> bool:
        return self.name not in self.shelf.in_force

    @property
    def replacement(self) -> str:
        other = self.shelf.to_start.get(self.shelved.spec.replaced_by)
        return other.title if other else ""

    @property
    def new_file(self) -> Shelved | None:
        return self.shelf.new_files.get(self.name)

    @property
    def release(self) -> tuple[str, str] | None:
        return self.shelf.changed_by_a_release(self.name)


def uses(column: str, **among: str) -> dict[str, Counter[str]]:
    """How many documents are in each state, for each value of a column."""
    documents = Document.objects.filter(**among).exclude(state=State.CANCELLED).order_by()
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for value, state, number in documents.values_list(column, "state").annotate(Count("pk")):
        found[value][State(state).label.lower()] += number
    return found


def compared(old: str, new: str) -> Comparison:
    return Comparison(tomllib.loads(old) if old else None, tomllib.loads(new))


@for_staff
def index(request: SignedInRequest) -> HttpResponse:
    shelf, used = Shelf(), uses("blueprint__name")
    rows = [Row(shelf, name) for name in shelf.in_force | shelf.files]
    rows.sort(key=lambda row: (row.is_retired, row.shelved.spec.title))
    context = {
        "rows": [(row, sorted(used[row.name].items())) for row in rows],
        "proposals": BlueprintProposal.objects.open()
        .select_related("author")
        .order_by("-stage", "pk"),
        "shelf": shelf,
    }
    return render(request, "blueprints/index.html", context)


@for_staff
def blueprint(request: SignedInRequest, name: str) -> HttpResponse:
    row, used = Row(shelf := Shelf(), name), uses("blueprint", blueprint__name=name)
    versions = list(BlueprintVersion.objects.filter(name=name).select_related("blueprint"))
    # The first version of a supplied blueprint is read beside ours, as the firm last read it.
    listing = shelf.listings.get(name)
    texts = [listing.supplied.text if listing and listing.supplied else ""]
    texts += [each.blueprint.text for each in versions]
    asked = request.GET.get("version") or str(len(versions))
    history = [
        {
            "version": version,
            "uses": sorted(used.pop(version.blueprint_id, Counter()).items()),
            "changes": compared(old, new) if str(version.number) == asked else None,
        }
        for version, (old, new) in reversed(list(zip(versions, pairwise(texts), strict=True)))
    ]
    trusted = shelf.trusted.get(name)
    context = previewed(request, row.shelved.spec) | {
        "row": row,
        "history": history,
        "others": [(Warrant(digest, None), sorted(each.items())) for digest, each in used.items()],
        "file_changes": row.new_file
        and compared(trusted.text if trusted else "", row.new_file.text),
        "release_changes": row.release and compared(*row.release),
        "proposals": BlueprintProposal.objects.open().filter(name=name).select_related("author"),
    }
    return render(request, "blueprints/blueprint.html", context)


@for_staff
def download(request: SignedInRequest, name: str) -> FileResponse:
    text = Row(Shelf(), name).shelved.text
    for version in BlueprintVersion.objects.filter(name=name):
        text = version.blueprint.text if str(version.number) == request.GET.get("version") else text
    return as_a_file(name, text)


@for_staff
@require_POST
def change(request: SignedInRequest, name: str) -> HttpResponse:
    shelf, user, proposals = Shelf(), request.user, BlueprintProposal.objects
    title = Row(shelf, name).shelved.spec.title
    try:
        match request.POST.get("do"):
            case "edit":
                return redirect("documents:edit_proposal", proposals.change(name, by=user).pk)
            case "take_release":
                proposal = proposals.change(name, by=user)
                say_what_clashed(request, proposal.take_in_release(by=user))
                return redirect("documents:edit_proposal", proposal.pk)
            case "propose_file":
                return redirect(proposals.of_the_file(name, by=user))
            case "keep_ours":
                shelf.mark_release_read(name, by=user)
                messages.success(request, f"“{title}” stays as the firm has it.")
            case "retire":
                shelf.retire(name, by=user)
                messages.success(
                    request, f"Start no longer offers “{title}”. Its documents carry on."
                )
            case "bring_back":
                shelf.retire(name, False, by=user)
                messages.success(request, f"Start offers “{title}” again.")
    except Refused as refusal:
        messages.error(request, refusal.detail)
    return redirect("documents:blueprint", name)


@for_staff
def begin(request: SignedInRequest) -> HttpResponse:
    form = BeginForm(*posted(request), initial={"key": uuid4(), "copy": request.GET.get("copy")})
    if form.is_valid():
        return redirect("documents:edit_proposal", form.begin(by=request.user).pk)
    return render(request, "blueprints/new.html", {"form": form})


@for_staff
@require_POST
def policy(request: SignedInRequest) -> HttpResponse:
    only = "any" not in request.POST
    said = "Only approved blueprints can be used." if only else "Unapproved files can be used."
    attempt(request, lambda: Shelf.allow_only_approved(only, by=request.user), said)
    return redirect("documents:blueprints")
