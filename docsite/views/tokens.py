"""People make tokens for themselves. An admin sees and can revoke everyone's."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from docsite.forms import TokenForm
from docsite.models import Token
from sources.paging import page_of
from sources.roles import STAFF, Role, SignedInRequest, role_required
from sources.search import search


@role_required(Role.ADVISER, *STAFF)
def tokens(request: SignedInRequest) -> HttpResponse:
    rows = search(request, Token.objects.visible_to(request.user), "name")
    sorts = {"made": "-created_at", "name": "name", "used": "last_used_at"}
    page = page_of(request, rows.select_related("user", "source"), sorts)
    return render(request, "docsite/tokens.html", {"page": page})


@role_required(Role.ADVISER, *STAFF)
def new_token(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.POST or None, user=request.user)
    secret = None
    if form.is_valid():
        try:
            secret = Token.objects.issue(**form.cleaned_data, by=request.user)
        except ValidationError as error:
            form.add_error("source", error)
    return render(request, "docsite/new_token.html", {"form": form, "secret": secret})


@role_required(Role.ADVISER, *STAFF)
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token.objects.visible_to(request.user), pk=pk)
    token.revoke(by=request.user)
    messages.success(request, f"“{token.name}” is revoked and no longer works.")
    return redirect("tokens")
