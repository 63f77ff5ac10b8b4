"""The file check beside the letter, and the pages on which Compliance keeps the checklists."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from documents.actors import Actor
from documents.choices import Answer, ReturnReason
from documents.forms.file_checks import ChecklistForm, DecisionRequest, FileCheckForm
from documents.models import Checklist, FileCheck, Review, Shelf
from documents.models.file_checks import is_compulsory
from documents.rules.file_check import Assessment
from documents.views.common import problem_with
from documents.views.kept_words import kept_for
from sources.roles import Role, SignedInRequest, role_required


def answers_so_far(request: SignedInRequest, review: Review) -> tuple[Checklist, FileCheckForm]:
    checklist = Checklist.objects.in_force(review.document.blueprint.spec)
    said = kept_for(request, review.document).file_check(review.digest)
    return checklist, FileCheckForm(checklist.questions, *said)


def assessment_sent(request: SignedInRequest, review: Review) -> Assessment:
    return answers_so_far(request, review)[1].assessment(**DecisionRequest.read(request.POST))


def beside_the_letter(request: SignedInRequest, review: Review) -> dict[str, Any]:
    checklist, form = answers_so_far(request, review)
    earlier = FileCheck.objects.filter(
        review__document=review.document_id, review__version=review.version
    ).last()
    for name, question in form.questions.items():
        if earlier and [question, Answer.NO] in earlier.answers:
            form.fields[name].help_text = f"{earlier.by_name} answered No last time."
    return {
        "checklist": checklist,
        "check_form": form,
        "check_is_compulsory": is_compulsory(),
        "return_reasons": ReturnReason.choices,
    }


@role_required(Role.COMPLIANCE)
def checklists(request: SignedInRequest) -> HttpResponse:
    rows = [(spec, Checklist.objects.in_force(spec)) for spec in Shelf().specs]
    context = {"rows": rows, "is_compulsory": is_compulsory()}
    return render(request, "reviews/checklists.html", context)


@role_required(Role.COMPLIANCE)
def checklist(request: SignedInRequest, name: str) -> HttpResponse:
    if not (shelved := Shelf().in_force.get(name)):
        raise Http404
    current = Checklist.objects.in_force(spec := shelved.spec)
    initial = {"questions": "\n".join(current.questions), "seen": current.number}
    form = ChecklistForm(request.POST or None, initial=initial)
    if form.is_valid():
        lines, seen = form.cleaned_data["questions"].splitlines(), form.cleaned_data["seen"]
        by = Actor(request.user)
        problem = problem_with(
            lambda: Checklist.objects.save_version(spec, lines, by=by, seen=seen)
        )
        if not problem:
            messages.success(request, "Saved. Reviewers answer these questions from now on.")
            return redirect("documents:checklist", name)
        form = ChecklistForm(request.POST.dict() | {"seen": current.number})
        form.add_error(None, problem)
    versions = Checklist.objects.filter(blueprint=name).reverse()
    context = {"blueprint": spec, "form": form, "versions": versions}
    return render(request, "reviews/checklist.html", context)
