"""The facts that a firm adds for its blueprints to print."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from documents.forms.blueprints import FactForm
from documents.models import Shelf
from documents.views.authoring.common import for_staff
from sources.models import Fact
from sources.roles import SignedInRequest
from sources.views.shared import errors_on, posted


@for_staff
def facts(request: SignedInRequest) -> HttpResponse:
    form = FactForm(*posted(request))
    if form.is_valid():
        with errors_on(form):
            fact = Fact.objects.add(**form.cleaned_data, by=request.user)
            where = "under Firm’s records" if fact.about == "firm" else "on each client’s page"
            messages.success(
                request, f"“{fact}” is added. It is in the picker, in imports, and {where}."
            )
            return redirect("documents:facts")
    specs = Shelf().specs
    rows = [
        (
            fact,
            [
                s.title
                for s in specs
                if any(f.usual_meaning == fact.meaning for f in s.fields.values())
            ],
        )
        for fact in Fact.objects.order_by("retired", "name")
    ]
    return render(request, "blueprints/facts.html", {"form": form, "rows": rows})


@for_staff
@require_POST
def change(request: SignedInRequest, pk: int) -> HttpResponse:
    fact, asked = Fact.objects.filter(pk=pk).first(), request.POST.get("do")
    try:
        if fact and asked == "remove":
            fact.remove(by=request.user)
            messages.success(request, f"“{fact}” is removed.")
        elif fact and asked in ("retire", "bring_back"):
            fact.retire(asked == "retire", by=request.user)
            news = "retired. What is recorded still prints" if fact.retired else "on offer again"
            messages.success(request, f"“{fact}” is {news}.")
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("documents:facts")
