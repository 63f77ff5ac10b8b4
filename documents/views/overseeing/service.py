"""One client's page of the register."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from documents.actors import Actor
from documents.forms.overseeing import ContactForm, EndForm, ServiceRequest, TermsForm
from documents.models import Contact, Document, Service, ServiceTerms
from documents.models.ledgers import Ledger
from documents.models.register import due_soon_ends
from documents.oversight.due import drafts_covering
from documents.oversight.register_sheets import STEPS, outcome_of, steps_of
from documents.views.common import problem_with
from sources.cells import day
from sources.models import Client
from sources.roles import Role, SignedInRequest, role_required
from sources.views.shared import next_url


@role_required(*Role)
def service(request: SignedInRequest, reference: str) -> HttpResponse:
    client = get_object_or_404(Client.objects.visible_to(request.user), reference=reference)
    standing = Service.objects.filter(client=client).select_related("terms").first()
    asked, by = ServiceRequest.read(request.POST), Actor(request.user)

    def sent(name: str) -> dict[str, object]:
        return {"data": request.POST if asked["do"] == name else None, "auto_id": f"{name}-%s"}

    terms = TermsForm(**sent("terms"), service=standing)
    contact, end = ContactForm(**sent("record")), EndForm(**sent("end"))  # type: ignore[arg-type]
    services, seen = Service.objects, asked["seen"]
    steps: list[tuple[forms.Form, Callable[[], object]]] = [
        (terms, lambda: services.set_terms(client, **terms.asked(), by=by, seen=seen)),
        (contact, lambda: services.record(client, **contact.cleaned_data, by=by)),
        (end, lambda: services.end(client, end.cleaned_data["ended_on"], by=by, seen=seen)),
    ]
    for form, step in steps:
        if form.is_valid():
            if not (problem := problem_with(step)):
                return saved(request, client)
            form.add_error(None, problem)
    if asked["do"] == "strike":
        wrong = get_object_or_404(Contact, client=client, pk=asked["contact"])
        if not (problem := problem_with(lambda: services.strike_out(wrong, by=by))):
            return saved(request, client)
        messages.error(request, problem)
    forms_shown = {"terms": terms, "contact": contact, "end": end}
    return render(request, "oversight/service.html", page(request, client, standing) | forms_shown)


def saved(request: SignedInRequest, client: Client) -> HttpResponse:
    now = Service.objects.filter(client=client).first()
    if not (now and now.due_on):
        said = f"{client} is on no ongoing service."
    elif now.held_on:
        said = f"The due date for {client} moves on once the review’s letter is issued."
    else:
        tense = "was" if now.due_on < timezone.localdate() else "is"
        said = f"The next review for {client} {tense} due on {day(now.due_on)}."
    messages.success(request, f"Saved. {said}")
    return redirect(next_url(request) or request.path)


def page(request: SignedInRequest, client: Client, standing: Service | None) -> dict[str, object]:
    user, today = request.user, timezone.localdate()
    schedule = Ledger.of([client.pk])[client.pk].schedule
    draft = drafts_covering([client.pk]).get(client.pk)
    named = [letter.reference for each in schedule.owed for letter in each.letters]
    visible = Document.objects.visible_to(user).filter(reference__in=[*named, str(draft)])
    entries: list[ServiceTerms | Contact] = [
        *ServiceTerms.objects.filter(client=client).select_related("struck_by"),
        *Contact.objects.filter(client=client, strikes=None).select_related("struck_by"),
    ]
    household = Client.objects.visible_to(user).filter(members=client)
    return {
        "client": client,
        "service": standing,
        "household": household.filter(service__due_on__isnull=False).first(),
        "draft": draft,
        "readable": set(visible.values_list("reference", flat=True)),
        "owed": [
            (each, outcome_of(each), [(s.label, said) for s in STEPS for said in steps_of(each, s)])
            for each in reversed(schedule.every)
        ],
        "entries": [
            (each, isinstance(each, Contact))
            for each in sorted(entries, key=lambda each: each.at, reverse=True)
        ],
        "keeps": Client.objects.kept_by(user).in_use().filter(pk=client.pk).exists(),
        "may_start": client.is_prepared_by(user),
        "today": today,
        "soon": due_soon_ends(),
    }
