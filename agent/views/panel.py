"""The assistant's panel, which the document page loads as a fragment."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from agent import tasks
from agent.cards import waiting_on
from agent.forms import MessageForm, UndoForm
from agent.models import Concern, Switch, Turn
from agent.problems import NotSent
from agent.text import plain
from agent.transcript import transcript, with_replies
from documents.actors import Actor
from documents.models import Document
from documents.refusals import PageOutOfDate, Refused
from documents.states import State
from documents.views.common import document_for
from sources.nudging import nudge
from sources.roles import PREPARERS, Role, SignedInRequest, role_required

LATEST_TURNS = 15
# Just after Send, a poll waits for a change. Later ones answer at once, and so hold no thread.
EAGER = timedelta(seconds=2)
WAIT_SECONDS, STEP_SECONDS = 0.3, 0.01
POLL_MILLISECONDS, REDRAW_MILLISECONDS = 400, 80
SLOW_START = timedelta(seconds=10)


@require_GET
@role_required(*PREPARERS, Role.COMPLIANCE)
def panel(request: SignedInRequest, reference: str) -> HttpResponse:
    return show(request, document_for(request, reference))


@require_GET
@role_required(*PREPARERS, Role.COMPLIANCE)
def progress(request: SignedInRequest, reference: str, turn_id: int) -> HttpResponse:
    document = document_for(request, reference)
    turns = Turn.objects.filter(document=document, pk=turn_id)
    seen, drawn_at = request.GET.get("seen", ""), request.GET.get("drawn_at", "")
    if drawn_at == str(document.edition):
        fresh = turns.active().filter(sent_at__gt=timezone.now() - EAGER)
        wait_while(fresh.filter(document__edition=document.edition).exists)
        document.refresh_from_db(fields=["edition"])
    turns.end_abandoned()
    turn, moved = turns.first(), has_moved(request, document)
    if not (turn and (moved or (turn.is_active and mark(turn) == seen))):
        return show(request, document, "agent/progress.html")
    # The fields are redrawn first, and the next poll brings the transcript.
    context = {"document": document, "edition": document.edition, **polling(turn), "seen": seen}
    if moved:
        context["delay"] = REDRAW_MILLISECONDS
    return announce(render(request, "agent/poll.html", context), moved)


def wait_while(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while condition() and time.monotonic() < deadline:
        time.sleep(STEP_SECONDS)


@require_POST
@role_required(*PREPARERS)
def send(request: SignedInRequest, reference: str) -> HttpResponse:
    document, form = document_for(request, reference), MessageForm(request.POST)
    with noting_problems() as context:
        if not form.is_valid():
            raise NotSent(str(next(iter(form.errors.values()))[0]))
        nudge(tasks.take_turn, Turn.objects.send(document, request.user, **form.cleaned_data).pk)
    typed = plain(request.POST.get("message", "")) if context else ""
    return show(request, document, typed=typed, **context)


@require_POST
@role_required(*PREPARERS)
def stop(request: SignedInRequest, reference: str, turn_id: int) -> HttpResponse:
    document = document_for(request, reference)
    with noting_problems() as context:
        get_object_or_404(Turn, document=document, pk=turn_id).stop(by=request.user)
    return show(request, document, "agent/progress.html", **context)


@require_POST
@role_required(*PREPARERS)
def retry(request: SignedInRequest, reference: str, turn_id: int) -> HttpResponse:
    document = document_for(request, reference)
    with noting_problems() as context:
        get_object_or_404(Turn, document=document, pk=turn_id).retry(by=request.user)
        nudge(tasks.take_turn, turn_id)
    return show(request, document, "agent/progress.html", **context)


@require_POST
@role_required(*PREPARERS)
def undo(request: SignedInRequest, reference: str) -> HttpResponse:
    document, form = document_for(request, reference), UndoForm(request.POST)
    with noting_problems() as context:
        if not form.is_valid():
            raise NotSent("Nothing was undone, because that is not one of this document’s changes.")
        context["undone"] = document.undo(**form.cleaned_data, by=Actor(request.user))
        context["undid"] = True
    return show(request, document, "agent/progress.html", **context)


@require_POST
@role_required(*PREPARERS)
def dismiss_concern(request: SignedInRequest, reference: str, pk: int) -> HttpResponse:
    document = document_for(request, reference)
    with noting_problems() as context:
        get_object_or_404(Concern.on(document), pk=pk).dismiss(by=Actor(request.user))
    return show(request, document, "agent/progress.html", **context)


@require_GET
@role_required(*PREPARERS, Role.COMPLIANCE)
def whole_conversation(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    page = Paginator(with_replies(document).order_by("pk"), 50).get_page(request.GET.get("page"))
    context = {"document": document, "page": page, "exchanges": transcript(document, list(page))}
    return render(request, "agent/conversation.html", context)


@contextmanager
def noting_problems() -> Iterator[dict[str, Any]]:
    context: dict[str, Any] = {}
    try:
        yield context
    except Refused as refusal:
        context |= {"problem": refusal.detail, "code": refusal.code}
    except (NotSent, PageOutOfDate) as error:
        context["problem"] = str(error)


def show(
    request: SignedInRequest, document: Document, template: str = "agent/panel.html", **extra: Any
) -> HttpResponse:
    latest = list(with_replies(document).order_by("-pk")[: LATEST_TURNS + 1])
    exchanges = transcript(document, latest[:LATEST_TURNS][::-1])
    # Read last, so that the fields are redrawn for every change that the transcript shows.
    document.refresh_from_db(fields=["edition", "state"])
    advises = document.client.is_prepared_by(request.user)
    can_edit = advises and document.state == State.DRAFT
    context = {
        "document": document,
        "edition": document.edition,
        "exchanges": exchanges,
        "has_more": len(latest) > LATEST_TURNS,
        "advises": advises,
        "can_edit": can_edit,
        "is_on": Switch.is_on(),
        "is_set_up": settings.CITEBOUND_MODEL_READY,
        "key": uuid4(),
        **(waiting_on(document) if can_edit else {}),
        **(polling(latest[0]) if latest and latest[0].is_active else {}),
    }
    return announce(render(request, template, context | extra), has_moved(request, document))


def has_moved(request: SignedInRequest, document: Document) -> bool:
    drawn_at = request.POST.get("drawn_at") or request.GET.get("drawn_at")
    return bool(drawn_at) and drawn_at != str(document.edition)


def announce(response: HttpResponse, moved: bool) -> HttpResponse:
    if moved:
        response["HX-Trigger"] = "document-changed"
    return response


def polling(turn: Turn) -> dict[str, Any]:
    return {
        "active": turn,
        "seen": mark(turn),
        "is_waiting": is_waiting(turn),
        "delay": 0 if is_fresh(turn) else POLL_MILLISECONDS,
    }


def mark(turn: Turn) -> str:
    """A mark of the turn's progress, which differs whenever the page should."""
    return f"{turn.progress}{'w' if is_waiting(turn) else ''}"


def is_fresh(turn: Turn) -> bool:
    return timezone.now() - turn.sent_at < EAGER


def is_waiting(turn: Turn) -> bool:
    return turn.state == Turn.State.QUEUED and timezone.now() - turn.sent_at > SLOW_START
