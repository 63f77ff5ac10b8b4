"""Proof: the audit log, checking a file, and the evidence pack."""

import json
from datetime import datetime, time
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from documents.actors import Actor
from documents.evidence.pack import evidence_pack
from documents.evidence.standing import approved_under, identify, standing_of
from documents.forms.proving import CheckFileForm, LogFilter
from documents.models import Document
from documents.refusals import Refused
from documents.views.common import document_for, refused
from documents.views.downloads import attachment, spreadsheet
from sources.models import AuditEvent
from sources.paging import page_of
from sources.roles import PREPARERS, Role, SignedInRequest, role_required


def events(form: LogFilter) -> QuerySet[AuditEvent]:
    found = AuditEvent.objects.select_related("user")
    if not form.is_valid():
        return found.none()
    asked, zone = form.cleaned_data, timezone.get_current_timezone()
    if text := asked["q"]:
        found = found.filter(subject__in=[text, f"document:{text.upper()}"])
    if asked["action"]:
        found = found.filter(action=asked["action"].lower().replace(" ", "_"))
    if asked["since"]:
        found = found.filter(at__gte=datetime.combine(asked["since"], time.min, zone))
    if asked["until"]:
        found = found.filter(at__lte=datetime.combine(asked["until"], time.max, zone))
    return found


@role_required(Role.COMPLIANCE)
def log(request: SignedInRequest) -> HttpResponse:
    form = LogFilter(request.GET)
    page = page_of(request, events(form), {"when": "-pk"})
    return render(request, "reviews/log.html", {"page": page, "form": form})


@role_required(Role.COMPLIANCE)
def log_spreadsheet(request: SignedInRequest) -> HttpResponse:
    return spreadsheet(
        request,
        "log",
        ["When", "Subject", "No.", "Action", "Who", "By the assistant", "Details", "Digest"],
        events(LogFilter(request.GET)).order_by("pk"),
        lambda e: [
            *(e.at, e.subject, e.sequence, e.action, e.user),
            *("Yes" if e.assistant else "No", json.dumps(e.data), e.digest),
        ],
    )


@role_required(*PREPARERS, Role.COMPLIANCE)
def check_file(request: SignedInRequest) -> HttpResponse:
    posted = request.method == "POST"
    form = CheckFileForm(request.POST, request.FILES) if posted else CheckFileForm()
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        file, code = form.cleaned_data["file"], form.cleaned_data["code"]
        export = identify(file) if file else None
        context |= {"checked": file.name if file else "That code", "by_code": not file}
        if review := (export and export.review) if file else approved_under(code):
            visible = Document.objects.visible_to(request.user)
            context |= {
                "export": export,
                "review": review,
                "standing": standing_of(review),
                "document": visible.filter(pk=review.document_id).first(),
            }
    return render(request, "reviews/check_file.html", context)


@require_GET
@role_required(Role.COMPLIANCE)
def evidence(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    try:
        content = evidence_pack(document, by=Actor(request.user))
    except Refused as refusal:
        return refused(request, document, refusal)
    return attachment(content, f"{document.reference}-evidence.zip", "application/zip")
