"""The audit log, as a page and as a spreadsheet."""

import json
from datetime import datetime, time

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from documents.evidence.log.lines import Line, ReadAhead, lines_of
from documents.evidence.log.phrases import GROUPS
from documents.evidence.log.search import Search
from documents.forms.proving import LogFilter
from documents.views.downloads import spreadsheet
from sources.models import AuditEvent
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, role_required

AS_STORED = ["When", "Subject", "No.", "Action", "Who", "By the assistant", "Details", "Digest"]
IN_WORDS = ["Subject in words", "Kind", "Whose", "What was done", "Details in words"]


def events(form: LogFilter) -> tuple[QuerySet[AuditEvent], Search]:
    if not form.is_valid():
        return AuditEvent.objects.none(), Search("")
    asked, zone = form.cleaned_data, timezone.get_current_timezone()
    search = Search(asked["q"])
    found = search.narrow(AuditEvent.objects.all())
    if asked["action"]:
        found = found.filter(action=asked["action"])
    if asked["since"]:
        found = found.filter(at__gte=datetime.combine(asked["since"], time.min, zone))
    if asked["until"]:
        found = found.filter(at__lte=datetime.combine(asked["until"], time.max, zone))
    return found, search


@role_required(Role.COMPLIANCE)
def log(request: SignedInRequest) -> HttpResponse:
    found, search = events(form := LogFilter(request.GET))
    # SQLite sorts all that a colleague ever did to find one page, so it is given only the ids.
    page = page_of(request, found.only("pk"), {"when": "-pk"})
    whole = AuditEvent.objects.in_bulk([event.pk for event in page])
    lines = lines_of(whole[event.pk] for event in page)
    context = {"page": page, "lines": lines, "form": form, "search": search, "actions": GROUPS}
    return render(request, "reviews/log.html", context)


def cells(line: Line) -> list[object]:
    event, topic = line.event, line.topic
    return [
        *(event.at, event.subject, event.sequence, event.action, line.person or None),
        *("Yes" if event.assistant else "No", json.dumps(event.data), event.digest),
        *(topic.name, topic.kind, topic.whose, line.what, line.detail),
    ]


@role_required(Role.COMPLIANCE)
def log_spreadsheet(request: SignedInRequest) -> HttpResponse:
    found, search = events(LogFilter(request.GET))
    if search.is_cut:
        # A file outlives the page that warned of what it lacks.
        messages.error(request, "Nothing was downloaded, because it would have been incomplete.")
        return redirect(f"{reverse('documents:log')}?{request.GET.urlencode()}")
    reader, rows = ReadAhead(found), found.order_by("pk").only("pk")
    return spreadsheet(
        request, "log", AS_STORED + IN_WORDS, rows, lambda event: cells(reader.line_of(event))
    )
