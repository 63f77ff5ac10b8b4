"""The adviser and the period by which the register and the reports are narrowed."""

from django.contrib import messages
from django.db.models import QuerySet
from django.utils.html import format_html_join

from documents.forms.overseeing import AdviserFilter, PeriodForm
from documents.oversight.reports import Period
from sources.models import Client
from sources.models.clients import ClientQuerySet
from sources.roles import SignedInRequest, User


def names_of(people: QuerySet[User]) -> list[tuple[int, str]]:
    columns = ("last_name", "first_name", "username", "pk")
    rows = people.order_by(*columns).values_list(*columns)
    return [(pk, f"{first} {last}".strip() or username) for last, first, username, pk in rows]


def as_options(people: list[tuple[int, str]], chosen: int | None) -> str:
    """A large firm has hundreds, which a template's loop would be slow to draw."""
    rows = [(pk, " selected" * (pk == chosen), name) for pk, name in people]
    return format_html_join(
        "", '<option value="{}"{}>{}</option>', [("", "", "Every adviser"), *rows]
    )


def clients_asked_for(request: SignedInRequest) -> ClientQuerySet:
    clients = Client.objects.visible_to(request.user).in_use()
    if adviser := AdviserFilter.read(request.GET)["adviser"]:
        clients = clients.of_advisers([adviser])
    return clients


def period_asked_for(request: SignedInRequest) -> Period | None:
    if (form := PeriodForm(request.GET)).is_valid():
        return Period(**form.cleaned_data, **AdviserFilter.read(request.GET))
    for name, errors in form.errors.items():
        label = f"{form[name].label}: " if name in form.fields else ""
        messages.error(request, f"{label}{errors[0]}")
    return None
