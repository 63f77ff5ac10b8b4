"""Error pages that must work when the database does not, so they load nothing from it."""

import sys

from botocore.exceptions import BotoCoreError, ClientError
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

OUTAGES = (OperationalError, InterfaceError, OSError, BotoCoreError, ClientError)


def server_error(request: HttpRequest) -> HttpResponse:
    outage = isinstance(sys.exception(), OUTAGES)
    status, headers = (503, {"Retry-After": "10"}) if outage else (500, {})
    if request.path.startswith("/api/"):
        detail = "The database or file store is unavailable." if outage else "The server failed."
        return JsonResponse({"ok": False, "detail": detail}, status=status, headers=headers)
    page = render_to_string("500.html", {"outage": outage})
    return HttpResponse(page, status=status, headers=headers)
