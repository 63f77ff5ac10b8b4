from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import F, Max, Q, QuerySet
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from sources import entering, keeping
from sources.details.particulars import Particulars
from sources.details.words import Told, told
from sources.entering import AlreadyEntered
from sources.forms.addresses import AccountRequest, FactRequest
from sources.forms.clients import AccountForm, AdvisersForm, ClientForm
from sources.forms.typed import form_class_for, form_titles
from sources.kinds import Kind, whole_of
from sources.models import Account, Client, Detail, DetailChange, Fact, Record
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, User, is_staff, roles_of
from sources.search import search
from sources.views.shared import (
    errors_on,
    for_admins,
    for_everyone,
    for_keepers,
    for_taking_on,
    form_page,
    go_on,
    next_url,
    posted,
)

MOST_CHANGES = 20


@for_everyone
def index(request: SignedInRequest) -> HttpResponse:
    clients = Client.objects.visible_to(request.user).select_related("household")
    clients = search(request, clients, "name", "reference", "accounts__reference")
    shown = request.GET.get("show")
    clients = clients.filter(put_away=shown == "put_away")
    if shown == "unassigned":
        clients = clients.unassigned()
    page = page_of(
        request, clients.prefetch_related("advisers"), {"name": "name", "reference": "reference"}
    )
    return render(request, "sources/clients.html", {"page": page, "roles": roles_of(request.user)})


def accounts_of(client: Client) -> QuerySet[Account]:
    return Account.objects.filter(owners__in=client.with_members()).distinct().order_by("reference")


def history_of(client: Client, accounts: list[Account], user: User) -> list[Told]:
    """The latest changes. An adviser is not told whose an account was, or what they called it."""
    changes = DetailChange.objects.filter(Q(client=client) | Q(account__in=accounts))
    if not is_staff(user):
        changes = changes.exclude(detail__in=[Detail.OWNERS, Detail.LABEL, Detail.HOUSEHOLD])
    changes = changes.exclude(before=F("after")).select_related("account", "by", "batch")
    return told(changes.reverse()[:MOST_CHANGES])


@for_everyone
def detail(request: SignedInRequest, reference: str) -> HttpResponse:
    client = get_object_or_404(Client.objects.visible_to(request.user), reference=reference)
    records = Record.objects.current().about(client)
    valuations = records.filter(kind=Kind.VALUATION)
    dates = valuations.values("account").annotate(last=Max("as_of")).values("last")
    newest = valuations.filter(as_of__in=dates).select_related("sheet").order_by("as_of")
    latest = {record.account_id: record for record in newest}
    listed = records.exclude(kind__in=[Kind.POSITION, Kind.STATEMENT]).readable()
    accounts = list(accounts_of(client).prefetch_related("owners"))
    members = list(client.members.order_by("name"))
    particulars = Particulars([client, *members, *accounts])
    context = {
        "client": client,
        "address": particulars.value(client, Detail.ADDRESS),
        "history": history_of(client, accounts, request.user),
        "members": members,
        "sees_household": Client.objects.visible_to(request.user).filter(members=client).exists(),
        "accounts": [
            (
                account,
                account.called(particulars.value(account, Detail.LABEL)),
                valuation := latest.get(account.pk),
                valuation and valuation.cell_meaning("total_value"),
            )
            for account in accounts
        ],
        "page": page_of(request, listed, {"date": "-as_of", "id": "record_id", "kind": "kind"}),
        "keeps": Client.objects.kept_by(request.user).filter(pk=client.pk).exists(),
        "prepares": client.is_prepared_by(request.user),
        "is_admin": Role.ADMIN in roles_of(request.user),
        "forms": form_titles(),
    }
    return render(request, "sources/client.html", context)


@for_taking_on
def new(request: SignedInRequest) -> HttpResponseBase:
    return edit(request)


@for_keepers
def edit(request: SignedInRequest, reference: str = "") -> HttpResponse:
    kept = Client.objects.kept_by(request.user)
    client = get_object_or_404(kept, reference=reference) if reference else Client()
    initial = {name: request.GET.get(name, "") for name in ("name", "household")}
    form = ClientForm(*posted(request), client=client, user=request.user, initial=initial)
    if form.is_valid():
        for name in form.cleaned_data.keys() & {"reference", "is_household"}:
            setattr(client, name, form.cleaned_data[name])
        with errors_on(form):
            keeping.save_client(client, form.wanted(), form.since(), by=request.user)
            warn_about_household(request, form)
            if not reference and (back := next_url(request)):
                messages.success(request, f"{client} is saved.")
                return redirect(f"{back}?{urlencode({'client': client.reference})}")
            following = "" if reference else " Add their accounts next."
            messages.success(request, f"{client} is saved.{following}")
            otherwise = client if kept.filter(pk=client.pk).exists() else "sources:clients"
            return go_on(request, otherwise, Record.objects.filter(client=client, kind=Kind.CLIENT))
    title = f"Edit {client}" if reference else "Add a client or household"
    return form_page(
        request, form, title, "Save", client if reference else reverse("sources:clients")
    )


def warn_about_household(request: SignedInRequest, form: ClientForm) -> None:
    """One member's move may be a separation, so the others stay until a person moves them."""
    client, kept = form.client, Client.objects.kept_by(request.user)
    if "address" in form.changed_data and (household := kept.filter(members=client).first()):
        address = Particulars.of(household).value(household, Detail.ADDRESS)
        if address and address == form.initial.get("address"):
            messages.warning(
                request,
                f"Letters to {household} still go to the old address. "
                "If they have all moved, change the household’s address, and the others follow.",
            )


@for_keepers
def edit_account(request: SignedInRequest, reference: str) -> HttpResponse:
    client = get_object_or_404(Client.objects.kept_by(request.user), reference=reference)
    account = chosen_account(request, client) or Account()
    form = AccountForm(*posted(request), client=client, account=account, user=request.user)
    title = f"Edit {account}" if account.pk else f"Add an account for {client}"
    if form.is_valid():
        given = form.cleaned_data
        account.reference = given.get("reference", account.reference)
        with errors_on(form):
            keeping.save_account(
                account,
                given["owners"],
                form.wanted(),
                since=form.since(),
                owners_since=form.since("owners_why"),
                by=request.user,
            )
            messages.success(request, f"{account} is saved.")
            return go_on(request, client)
    return form_page(request, form, title, "Save", client)


def chosen_account(request: SignedInRequest, client: Client) -> Account | None:
    reference = AccountRequest.read(request.GET)["account"]
    return get_object_or_404(accounts_of(client), reference=reference) if reference else None


@for_admins
def advisers(request: SignedInRequest, reference: str) -> HttpResponse:
    client = get_object_or_404(Client, reference=reference)
    form = AdvisersForm(*posted(request), client=client)
    if form.is_valid():
        keeping.assign_advisers(client, form.cleaned_data["advisers"], by=request.user)
        messages.success(request, f"The advisers of {client} are saved.")
        return redirect(client)
    intro = "Only these advisers will see this client. To add an adviser, go to People."
    if client.is_household:
        intro += " An adviser whom you take off the household loses its members too."
    return form_page(request, form, f"Advisers of {client}", "Save", client, intro=intro)


@for_admins
@require_POST
def put_away(request: SignedInRequest, reference: str) -> HttpResponse:
    client = get_object_or_404(Client, reference=reference)
    party, away = chosen_account(request, client) or client, "back" not in request.POST
    try:
        keeping.put_away(party, away, by=request.user)
    except ValidationError as error:
        messages.error(request, error.message)
    else:
        messages.success(
            request, f"{party} is {'put away. Nothing was deleted' if away else 'back in use'}."
        )
    return redirect(client)


@for_keepers
def enter(request: SignedInRequest, reference: str, kind: str) -> HttpResponse:
    client = get_object_or_404(Client.objects.kept_by(request.user), reference=reference)
    account = chosen_account(request, client)
    if kind == Kind.CLIENT:
        page = "sources:edit_account" if account else "sources:edit_client"
        return redirect(reverse(page, args=[reference], query=request.GET))
    if kind == Kind.WORDING:
        return redirect("sources:wording")
    kinds = Fact.objects.kinds(also=FactRequest.read(request.GET)["fact"])
    typed = kinds[whole_of(kind).name] if kind in kinds else None
    if not (typed and typed.form) or typed.about == "firm":
        raise Http404
    context = {"client": client, "title": typed.form.title, "kind": kind}
    context["is_personal"] = typed.about == "person"
    context["back"] = next_url(request) or client.get_absolute_url()
    if typed.about == "person":
        account = None
        if client.is_household:
            return render(
                request, "sources/enter_whose.html", context | {"members": client.members.in_use()}
            )
    elif not account:
        accounts = list(accounts_of(client).filter(put_away=False))
        if len(accounts) != 1:
            return render(request, "sources/enter_whose.html", context | {"accounts": accounts})
        account = accounts[0]
    form = form_class_for(typed)(*posted(request), kind=typed, client=client, account=account)
    clash = bool(request.POST.get("reason"))
    if form.is_valid():
        given = form.cleaned_data
        try:
            records = entering.enter(
                form.records(), given["reason"], form.evidence_file, by=request.user
            )
        except ValidationError as error:
            form.add_error(None, error)
            clash |= isinstance(error, AlreadyEntered)
        else:
            saved = f"{len(records)} record{pluralize(len(records))}"
            messages.success(request, f"Saved {saved} under your name.")
            return go_on(request, client, records)
    return render(
        request, "sources/enter.html", context | {"form": form, "account": account, "clash": clash}
    )
