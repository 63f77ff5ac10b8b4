"""The register as files: its evidence, its terms, and importing it."""

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from documents.actors import Actor
from documents.forms.overseeing import RegisterFileForm
from documents.jobs.register_imports import RegisterImport
from documents.oversight import register_sheets
from documents.views.downloads import workbook
from documents.views.overseeing.filters import clients_asked_for, period_asked_for
from sources.models import Client, StoredFile
from sources.roles import PREPARERS, Role, SignedInRequest, role_required
from sources.views.shared import posted


@role_required(*Role)
def evidence(request: SignedInRequest) -> HttpResponse:
    if not (period := period_asked_for(request)):
        return redirect("documents:register")
    sheets = register_sheets.evidence(clients_asked_for(request), period.since, period.until)
    return workbook(request, "register", sheets)


@role_required(Role.ADMIN, *PREPARERS)
def services(request: SignedInRequest) -> HttpResponse:
    clients = Client.objects.kept_by(request.user).in_use()
    return workbook(request, "services", register_sheets.services(clients))


@role_required(Role.ADMIN, *PREPARERS)
def import_register(request: SignedInRequest) -> HttpResponse:
    """A file is shown as it was read, and is stored only when that has been confirmed."""
    by, signer = Actor(request.user), signing.Signer(salt=f"register:{request.user.pk}")
    if token := request.POST.get("read"):
        try:
            file = get_object_or_404(StoredFile, pk=signer.unsign(token))
        except signing.BadSignature:
            return redirect("documents:import_register")
        form, reading = RegisterFileForm(), RegisterImport(file.read(), file.name, by=by)
        count = reading.store()
        if not reading.problems:
            changed = f"It changed the entries of {count} client{pluralize(count)}."
            messages.success(request, f"{file} is in the register. {changed * bool(count)}")
            return redirect("documents:register")
        return render(request, "oversight/import.html", {"form": form, "reading": reading})
    context: dict[str, object] = {"form": (form := RegisterFileForm(*posted(request)))}
    if form.is_valid():
        data, name = form.cleaned_data["file"].read(), form.cleaned_data["file"].name
        context["reading"] = reading = RegisterImport(data, name, by=by)
        reading.rehearse()
        if not reading.problems:
            context["token"] = signer.sign(str(StoredFile.objects.keep(data, name).pk))
    return render(request, "oversight/import.html", context)
