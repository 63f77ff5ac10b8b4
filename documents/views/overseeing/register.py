"""The review register: who is due, and starting their drafts."""

from datetime import date
from uuid import uuid4

from django.contrib import messages
from django.db.models import Q, Value
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from documents.forms.overseeing import PeriodForm, RegisterFilter, ServiceRequest
from documents.forms.starting import OnceRequest
from documents.jobs import batches
from documents.models import Document, Shelf
from documents.models.register import due_soon_ends, standings
from documents.oversight.due import drafts_covering, lacking_a_draft
from documents.views.overseeing.filters import as_options, clients_asked_for, names_of
from sources.models import Client
from sources.models.clients import ClientQuerySet
from sources.paging import page_of
from sources.roles import (
    PREPARERS,
    Role,
    SignedInRequest,
    holders_of,
    is_preparer,
    is_staff,
    role_required,
    roles_of,
)
from sources.search import search

VIEWS = {
    "all": "All clients",
    "serviced": "On a service",
    "overdue": "Overdue",
    "soon": "Due soon",
    "held": "Held, with no letter issued",
    "none": "On no service",
}


def narrowed(clients: ClientQuerySet, show: str) -> ClientQuerySet:
    on_a_service = Q(service__due_on__isnull=False)
    if show == "none":
        return clients.exclude(on_a_service).exclude(household__service__due_on__isnull=False)
    tests = {"serviced": on_a_service, **standings("service__")}
    return clients.filter(tests.get(show, Q()))


def review_kinds() -> dict[str, str]:
    return {name: each.title for name, each in Shelf().to_start.items() if each.looks_back}


@role_required(*Role)
def register(request: SignedInRequest) -> HttpResponse:
    user, asked = request.user, RegisterFilter.read(request.GET)
    prepares = is_preparer(user)
    is_whole_firm = is_staff(user) and not asked["adviser"]
    show = asked["show"] if asked["show"] in VIEWS else "all"
    clients = search(request, narrowed(clients_asked_for(request), show), "name", "reference")
    sorts = {"due": "service__due_on", "name": "name"}
    if show in ("all", "none"):
        # No index holds every client by date, so the whole firm opens in order of name.
        clients = clients.annotate(due=Coalesce("service__due_on", Value(date.max)))
        sorts = {"name": "name", "due": "due"} if is_whole_firm else {"due": "due", "name": "name"}
    page = page_of(request, clients.select_related("service__terms", "household__service"), sorts)
    ids = [each.pk for each in page]
    reads_documents = prepares or Role.COMPLIANCE in roles_of(user)
    drafts = drafts_covering(ids) if reads_documents else {}
    visible = Document.objects.visible_to(user).filter(pk__in=[each.pk for each in drafts.values()])
    readable = set(visible.values_list("pk", flat=True))
    kept = set(Client.objects.kept_by(user).filter(pk__in=ids).values_list("pk", flat=True))
    period = PeriodForm({})
    period.is_valid()
    context = {
        "page": page,
        "rows": [
            (each, draft := drafts.get(each.pk), draft and draft.pk in readable, each.pk in kept)
            for each in page
        ],
        "views": VIEWS.items(),
        "show": show,
        "advisers": is_staff(user)
        and as_options(names_of(holders_of(Role.ADVISER)), asked["adviser"]),
        "adviser": asked["adviser"],
        "to_start": lacking_a_draft(Client.objects.prepared_by(user)).count() if prepares else 0,
        "kinds": review_kinds() if prepares else {},
        "may_import": prepares or Role.ADMIN in roles_of(user),
        "period": period.cleaned_data,
        "today": timezone.localdate(),
        "soon": due_soon_ends(),
        "key": uuid4(),
    }
    return render(request, "oversight/register.html", context)


@require_POST
@role_required(*PREPARERS)
def start_due(request: SignedInRequest) -> HttpResponse:
    kinds, key = review_kinds(), OnceRequest.read(request.POST)["key"]
    blueprint = ServiceRequest.read(request.POST)["blueprint"] or next(iter(kinds), "")
    due = lacking_a_draft(Client.objects.prepared_by(request.user))
    if blueprint not in kinds:
        messages.error(request, "The firm has retired that review letter, so none was started.")
    elif clients := Document.objects.addressees(blueprint, due):
        today = timezone.localdate()
        return redirect(batches.start_many(blueprint, clients, today, request.user, key=key))
    else:
        messages.success(request, "Every review that is due has its draft.")
    return redirect("documents:register")
