from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from sources.forms.intake import Intake
from sources.roles import SignedInRequest
from sources.views.shared import errors_on, for_taking_on, posted


@for_taking_on
def take_on(request: SignedInRequest) -> HttpResponse:
    """A new client or couple, with their facts and their plans."""
    intake = Intake(*posted(request), request.user)
    if intake.is_valid():
        with errors_on(intake.head):
            client = intake.save()
            messages.success(request, f"Saved {client}. You can start a document for them now.")
            return redirect(client)
    return render(request, "sources/take_on.html", {"intake": intake})
