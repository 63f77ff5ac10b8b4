"""The firm's settings: two-factor sign-in for an admin, and the thresholds for Compliance."""

from allauth.mfa.models import Authenticator
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth import get_user_model
from django.http import HttpResponse
from django.shortcuts import redirect, render

from documents.forms.settings import SettingsForm
from sources.roles import STAFF, SignedInRequest, role_required
from sources.settable import SETTABLE, TWO_FACTOR
from sources.views.shared import errors_on


@role_required(*STAFF)
def settings(request: SignedInRequest) -> HttpResponse:
    form = SettingsForm(request.POST if request.method == "POST" else None, user=request.user)
    if form.is_valid():
        with errors_on(form):
            said = [
                f"“{SETTABLE[name].label}” is now {SETTABLE[name].in_words(value)}."
                for name, value in form.save().items()
            ]
            if said:
                messages.success(request, f"Saved. {' '.join(said)}")
            else:
                messages.info(request, "The settings already say that, so nothing was changed.")
            return redirect("documents:settings")
    if form.has_error("seen"):
        messages.error(request, "The form arrived incomplete, so nothing was saved. Try again.")
        return redirect("documents:settings")
    people = get_user_model().objects.filter(is_active=True)
    context = {
        "form": form,
        "two_factor": TWO_FACTOR,
        "has_two_factor": is_mfa_enabled(request.user),
        "without_two_factor": people.exclude(pk__in=Authenticator.objects.values("user")).count(),
    }
    return render(request, "documents/settings.html", context)
