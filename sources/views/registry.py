from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from sources.actions import Action
from sources.forms.records import SourceForm
from sources.models import AuditEvent, Source
from sources.roles import SignedInRequest
from sources.views.shared import (
    for_admins,
    form_page,
    posted,
)


@for_admins
def index(request: SignedInRequest) -> HttpResponse:
    return render(request, "sources/sources.html", {"sources": Source.objects.all()})


@for_admins
def edit(request: SignedInRequest, source_id: str = "") -> HttpResponse:
    source = get_object_or_404(Source, id=source_id) if source_id else None
    form = SourceForm(*posted(request), source=source)
    if form.is_valid():
        given = {key: value for key, value in form.cleaned_data.items() if key != "seen"}
        with transaction.atomic():
            source, _ = Source.objects.update_or_create(
                id=given.pop("id", source_id), defaults=given
            )
            AuditEvent.objects.log(
                f"source:{source.id}", Action.SOURCE_SAVED, request.user, kinds=source.kinds
            )
        messages.success(request, f"{source} is saved. Choose it when you import its files.")
        return redirect("sources:sources")
    title = f"Edit {source}" if source else "Add a source"
    return form_page(request, form, title, "Save", reverse("sources:sources"))
