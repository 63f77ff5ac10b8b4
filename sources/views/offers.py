"""Files that an adviser or a paraplanner uploads for an admin to confirm."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from sources.forms.addresses import ClientRequest
from sources.forms.imports import OfferForm
from sources.models import Import
from sources.paging import page_of
from sources.roles import PREPARERS, SignedInRequest, role_required
from sources.tasks import start
from sources.views.shared import errors_on, posted


@role_required(*PREPARERS)
def offer_file(request: SignedInRequest) -> HttpResponse:
    """Nothing that was read from a file is shown here, because it may name other clients."""
    form = OfferForm(*posted(request), user=request.user, initial=ClientRequest.read(request.GET))
    if form.is_valid():
        upload, client, note = (form.cleaned_data[name] for name in ("file", "client", "note"))
        with errors_on(form):
            import_, is_new = Import.objects.offer(
                upload.read(), upload.name, client=client, note=note, by=request.user
            )
            if is_new:
                start(import_)
            messages.success(
                request, f"{import_} is waiting for a source admin, who will check and store it."
            )
            return redirect("sources:offer_file")
    theirs = Import.objects.filter(offered_by=request.user).only("file_name", "created", "state")
    context = {"form": form, "page": page_of(request, theirs, {"date": "-created"})}
    return render(request, "sources/offers.html", context)
