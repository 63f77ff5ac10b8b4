from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from sources.actions import Action
from sources.models import AuditEvent, Record, StoredFile
from sources.roles import PREPARERS, STAFF, Role, SignedInRequest, role_required
from sources.signals import entered

for_admins = role_required(Role.ADMIN)
for_keepers = role_required(Role.ADMIN, *PREPARERS)
for_taking_on = role_required(Role.ADMIN, Role.ADVISER)
for_staff = role_required(*STAFF)
for_everyone = role_required(*Role)


def posted(request: HttpRequest) -> tuple[Any, Any]:
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a rule's refusal on the form, which keeps what was typed."""
    try:
        yield
    except ValidationError as error:
        form.add_error(None, error)


def form_page(
    request: HttpRequest, form: forms.BaseForm, title: str, button: str, back: Any, **context: Any
) -> HttpResponse:
    back = back if isinstance(back, str) else back.get_absolute_url()
    context |= {"form": form, "title": title, "button": button, "back": next_url(request) or back}
    return render(request, "sources/form.html", context)


def next_url(request: HttpRequest) -> str:
    url = request.GET.get("next", "")
    safe = url.startswith("/") and url.isprintable() and url_has_allowed_host_and_scheme(url, None)
    return url if safe else ""


def go_on(request: HttpRequest, otherwise: Any, records: Iterable[Record] = ()) -> HttpResponse:
    """Back to the page that asked for the form, which may want the records that it saved."""
    if (back := next_url(request)) and (records := list(records)):
        entered.send(Record, request=request, records=records, back=back)
    return redirect(back or otherwise)


def download(request: SignedInRequest, original: StoredFile) -> FileResponse:
    AuditEvent.objects.log(
        f"file:{original.pk}", Action.ORIGINAL_DOWNLOADED, request.user, sha256=original.sha256
    )
    return FileResponse(
        BytesIO(original.read()),
        as_attachment=True,
        filename=original.name,
        content_type="application/octet-stream",
    )
