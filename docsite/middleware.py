"""What holds for every request: who may ask, and what a browser may keep."""

import time
from collections.abc import Callable
from typing import Any, BinaryIO, TypeAlias, cast
from urllib.parse import urlsplit

from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.core.handlers.wsgi import LimitedStream
from django.http import Http404, HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect

from docsite.installation.services import readiness
from sources.models import Setting
from sources.roles import hold_roles
from sources.settable import TWO_FACTOR

Handler: TypeAlias = Callable[[HttpRequest], HttpResponseBase]


def health(get_response: Handler) -> Handler:
    """Answered before the host and HTTPS checks, as a load balancer asks by bare address."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path not in {"/healthz", "/readyz"}:
            return get_response(request)
        services = readiness() if request.path == "/readyz" else {}
        # Work is saved without the broker, so its absence is reported but turns nobody away.
        ready = all(up for name, up in services.items() if name != "broker")
        response = JsonResponse({"ok": ready, **services}, status=200 if ready else 503)
        add_never_cache_headers(response)
        return response

    return middleware


def no_store(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return middleware


def no_nul_in_path(get_response: Handler) -> Handler:
    """No reference holds a NUL, and PostgreSQL would refuse to look one up."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if "\0" in request.path:
            raise Http404
        return get_response(request)

    return middleware


class WholeStream(LimitedStream):
    _pos: int

    def read(self, size: int | None = -1) -> bytes:
        left = self.limit - self._pos
        data = super().read(size)
        if len(data) < (left if size is None or size < 0 else min(size, left)):
            raise BadRequest("The request was cut off before its end.")
        return data


def whole_bodies(get_response: Handler) -> Handler:
    """Django takes a body that stops early for all of it, so 61234.56 could be saved as 612."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        stream: Any = request._stream
        request._stream = cast(BinaryIO, WholeStream(stream, stream.limit))
        return get_response(request)

    return middleware


def note_activity(request: HttpRequest, **kwargs: Any) -> None:
    """Saving the session restarts the idle clock. Once a minute spares the database."""
    if time.time() - request.session.get("active_at", 0) > 60:
        request.session["active_at"] = time.time()


def page_that_asked(request: HttpRequest) -> str:
    """A fragment or a form's own address is no place to come back to after signing in."""
    held_by = request.headers.get("Referer", "") if request.method == "POST" else ""
    try:
        return urlsplit(request.headers.get("HX-Current-URL", held_by)).path
    except ValueError:
        return ""


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a signed-in person, with a second factor where the firm requires one."""

    def process_view(
        self, request: HttpRequest, view_func: Any, view_args: Any, view_kwargs: Any
    ) -> HttpResponseBase | None:
        if not getattr(view_func, "login_required", True):
            return None
        response: HttpResponseBase
        if not request.user.is_authenticated:
            response = redirect_to_login(page_that_asked(request) or request.get_full_path())
        elif self.lacks_second_factor(request) and not view_func.__module__.startswith("allauth"):
            messages.info(request, "Your firm requires two-factor sign-in. Set it up to go on.")
            response = redirect("mfa_activate_totp")
        else:
            note_activity(request)
            if request.method == "GET":
                hold_roles(request.user)
            return None
        # htmx would follow a redirect itself, and put the sign-in page inside a fragment.
        from_htmx = "HX-Request" in request.headers
        return HttpResponseClientRedirect(response["Location"]) if from_htmx else response

    def lacks_second_factor(self, request: HttpRequest) -> bool:
        return bool(Setting.objects.value(TWO_FACTOR)) and not is_mfa_enabled(request.user)
