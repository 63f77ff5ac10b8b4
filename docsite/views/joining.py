"""The two ways in: the first-run link that the server prints, and an invitation."""

from typing import Any

from allauth.account.views import LoginView, PasswordResetView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.debug import sensitive_post_parameters

from docsite.forms import FirstRunForm, JoinForm
from docsite.installation import first_run
from docsite.models import Invitation, User
from sources.roles import Role


class SignIn(LoginView):  # type: ignore[misc]
    def get_context_data(self, **kwargs: Any) -> Any:
        return super().get_context_data(**kwargs) | {"is_set_up": User.objects.exists()}


class ResetPassword(PasswordResetView):  # type: ignore[misc]
    def get_template_names(self) -> Any:
        return [self.template_name if settings.CITEBOUND_MAIL else "docsite/no_mail.html"]


@login_not_required
@sensitive_post_parameters()
def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    if not first_run.accepts(secret):
        return render(request, "docsite/dead_link.html", status=404)
    form = FirstRunForm(request.POST or None)
    if form.is_valid():
        user, given = form.save(commit=False), form.cleaned_data
        user.username = user.email = given["email"].lower()
        try:
            first_run.set_up(user, given["roles"], firm=given["firm"], address=given["address"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            login(request, user)
            messages.success(request, f"{given['firm']} is set up, and you are its admin.")
            needed = Role.ADVISER if given["roles"] == [Role.COMPLIANCE] else Role.COMPLIANCE
            return redirect(f"{reverse('invite')}?{urlencode({'role': needed})}")
    return render(request, "docsite/set_up.html", {"form": form})


@login_not_required
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = Invitation.objects.for_secret(secret)
    if not invitation:
        return render(request, "docsite/dead_link.html", status=404)
    form = JoinForm(request.POST or None, instance=User(email=invitation.email))
    if form.is_valid():
        user = form.save(commit=False)
        try:
            invitation.accept(user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            login(request, user)
            messages.success(request, f"Welcome. Next time, sign in as {user.email}.")
            return redirect("home")
    return render(request, "docsite/join.html", {"form": form, "invitation": invitation})
