from allauth.mfa.utils import is_mfa_enabled
from django.http import HttpResponse
from django.shortcuts import redirect, render

from docsite.navigation import landing_page
from sources.roles import SignedInRequest


def home(request: SignedInRequest) -> HttpResponse:
    if page := landing_page(request.user):
        return redirect(page)
    return render(request, "docsite/no_role.html")


def account(request: SignedInRequest) -> HttpResponse:
    return render(request, "docsite/account.html", {"has_two_factor": is_mfa_enabled(request.user)})
