"""Answers that are files."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header

from documents.output import spreadsheets
from sources.actions import Action
from sources.models import AuditEvent
from sources.roles import SignedInRequest

M = TypeVar("M", bound=Model)


def attachment(content: bytes, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def spreadsheet(
    request: SignedInRequest,
    name: str,
    head: Sequence[str],
    rows: QuerySet[M],
    cells: Callable[[M], Sequence[object]],
) -> HttpResponse:
    """The list page called `name`, with its filters, as a workbook."""
    if (count := rows.count()) > spreadsheets.MOST_ROWS:
        limit = f"{spreadsheets.MOST_ROWS:,}"
        messages.error(request, f"That is {count:,} rows. Narrow it to {limit} or fewer.")
        return redirect(f"{reverse(f'documents:{name}')}?{request.GET.urlencode()}")
    sheet = spreadsheets.Sheet(head, map(cells, rows.iterator()))
    return workbook(request, name, {"Sheet1": sheet})


def workbook(
    request: SignedInRequest, name: str, sheets: Mapping[str, spreadsheets.Sheet]
) -> HttpResponse:
    content, count = spreadsheets.workbook(sheets)
    AuditEvent.objects.log(
        "spreadsheets", Action.LIST_DOWNLOADED, request.user, list=name, rows=count
    )
    return attachment(content, f"{name}-{timezone.localdate()}.xlsx", spreadsheets.CONTENT_TYPE)
