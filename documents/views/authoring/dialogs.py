"""The editor's dialogs. Each ends with an event that tells its script what to put in the text."""

from itertools import groupby

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from documents.authoring.catalogue import Catalogue
from documents.authoring.work import Part, Work
from documents.forms.blueprints import PartRequest
from documents.forms.values import NEW_VALUES, ConditionForm, ValueForm
from documents.models import BlueprintProposal
from documents.models.proposals import approved_wording
from documents.views.authoring.common import in_the_editor
from sources.models import Fact
from sources.roles import SignedInRequest

MOST_FOUND = 30


def part_asked(request: SignedInRequest, work: Work) -> Part:
    id = PartRequest.read(request.GET)["part"]
    if part := next((each for each in work.parts if each.id == id), None):
        return part
    raise Http404


def catalogue_for(request: SignedInRequest, work: Work) -> Catalogue:
    return Catalogue(
        work, part_asked(request, work), Fact.objects.kinds(), approved_wording(clauses=False)
    )


def done(event: str, **detail: object) -> HttpResponse:
    return trigger_client_event(HttpResponse(status=204), event, detail)


def picked(catalogue: Catalogue, key: str, scope: str) -> HttpResponse:
    """`each` is what a row or a list's item should repeat for, unless its section sees to it."""
    spec, part = catalogue.work.names.fields.get(key, {}), catalogue.part
    runs_together = scope == "recommendation" or spec.get("meanings") == "name"
    each = "" if part.repeat or runs_together else scope
    return done("picked", **catalogue.work.names.chip(key), each=each)


@in_the_editor
def picker(request: SignedInRequest, proposal: BlueprintProposal) -> HttpResponse:
    if request.method == "POST":
        with proposal.editing(request.user) as work:
            catalogue, id = catalogue_for(request, work), PartRequest.read(request.POST)["pick"]
            if not (item := next((each for each in catalogue.items() if each.id == id), None)):
                return done("redraw")
            return picked(catalogue, catalogue.pick(item), item.scope)
    asked = PartRequest.read(request.GET)
    found = catalogue_for(request, proposal.work).search(asked["q"])
    groups = {"": found[:MOST_FOUND]} if asked["q"] else {}
    for group, items in groupby(found, lambda each: each.group) if not asked["q"] else ():
        groups.setdefault(group, []).extend(items)
    context = {"proposal": proposal, "groups": groups.items(), **asked}
    context["kinds"] = [(kind, form.title) for kind, form in NEW_VALUES.items()]
    return render(request, "blueprints/picker.html", context)


def value_form(request: SignedInRequest, work: Work, key: str, kind: str) -> ValueForm:
    data = request.POST if request.method == "POST" else None
    if kind in NEW_VALUES:
        return NEW_VALUES[kind](data, catalogue_for(request, work))
    if key in work.declared:
        return ValueForm(data, catalogue_for(request, work), work.declared[key].spec)
    raise Http404


@in_the_editor
def value(
    request: SignedInRequest, proposal: BlueprintProposal, key: str = "", kind: str = ""
) -> HttpResponse:
    form = value_form(request, proposal.work, key, kind)
    if request.method == "POST":
        with proposal.editing(request.user) as work:
            if "unlist" in request.POST and key in work.declared:
                work.declared[key].is_listed = False
                return done("redraw")
            if (form := value_form(request, work, key, kind)).is_valid():
                saved = form.save()
                if key:
                    return done("renamed", **work.names.chip(key))
                return picked(form.catalogue, saved, form.cleaned_data["scope"])
    declared = proposal.work.declared.get(key)
    context = {"form": form, "title": form.title, "declared": declared}
    context["origin"] = declared and proposal.work.names.origin(declared.spec)
    return render(request, "blueprints/dialog.html", context)


@in_the_editor
def condition(request: SignedInRequest, proposal: BlueprintProposal) -> HttpResponse:
    is_whole = PartRequest.read(request.GET)["whole"]
    form = ConditionForm(request.POST or None, proposal.work)
    if not form.is_valid():
        title = f"Print this {'section' if is_whole else 'line'} only sometimes"
        return render(request, "blueprints/dialog.html", {"form": form, "title": title})
    if not is_whole:
        rule = f"if({form.condition})"
        return done("ruled", rule=rule, label=proposal.work.names.rule(rule))
    with proposal.editing(request.user) as work:
        work.change(part_asked(request, work), only_if=form.condition, when=None, unless=None)
    return done("redraw")
