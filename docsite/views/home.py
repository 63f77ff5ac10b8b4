from allauth.mfa.utils import is_mfa_enabled
from django.http import HttpResponse
from django.shortcuts import render

from docsite.models.tokens import scopes_for
from documents.oversight.piles import piles_for
from sources.models.clients import advisers_behind
from sources.roles import SignedInRequest, roles_of


def home(request: SignedInRequest) -> HttpResponse:
    if not (roles := roles_of(request.user)):
        return render(request, "docsite/no_role.html")
    context = {
        "piles": piles_for(request.user),
        "roles": roles,
        "prepares": bool(advisers_behind(request.user)),
    }
    return render(request, "docsite/today.html", context)


def account(request: SignedInRequest) -> HttpResponse:
    context = {
        "has_two_factor": is_mfa_enabled(request.user),
        "has_tokens": scopes_for(request.user),
    }
    return render(request, "docsite/account.html", context)
