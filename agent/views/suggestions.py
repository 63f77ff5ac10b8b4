"""Going through the assistant's suggestions, one at a time."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from agent.cards import Card, cards_for, on_file
from agent.forms import CardRequest
from agent.models.suggestions import Outcome, Step, Suggestion
from documents.actors import Actor
from documents.choices import Exclusion, exclusions
from documents.contents import Contents
from documents.models import Document
from documents.states import State
from documents.views.common import announce, attempt, document_for, not_taken
from documents.views.drafting.addresses import writing_url
from sources.forms.papers import NONE, SpotForm
from sources.papers.clipping import lacking
from sources.roles import PREPARERS, SignedInRequest, role_required
from sources.views.shared import errors_on


@require_GET
@role_required(*PREPARERS)
def index(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    return page(request, document, CardRequest.read(request.GET)["card"])


def page(
    request: SignedInRequest, document: Document, wanted: int | None, form: SpotForm | None = None
) -> HttpResponse:
    """The card that is wanted or else the next, with any that disagree with it."""
    if document.state != State.DRAFT or not document.client.is_prepared_by(request.user):
        return redirect(document)
    contents = document.contents()
    cards = cards_for(document, contents)
    card = next((each for each in cards if each.suggestion.pk == wanted), cards and cards[0])
    context: dict[str, Any] = {
        "document": document,
        "cards": cards,
        "dismissed": cards_for(document, contents, Outcome.DISMISSED),
    }
    if isinstance(card, Card):
        kind = card.suggestion.target.partition("@")[0]
        is_left_out = card.suggestion.step == Step.LEAVE_OUT and kind != "recommendation"
        context |= {
            "card": card,
            "shown": [
                (each, form if form and each is card else form_for(each))
                for each in (card, *card.rivals)
            ],
            "on_file": on_file(card, contents),
            "exclusions": exclusions(kind) if is_left_out else {},
        }
    return render(request, "agent/suggestions.html", context)


def form_for(card: Card, data: Any = None) -> SpotForm | None:
    """The form of a person's own click, with the fact already chosen."""
    suggestion, spot = card.suggestion, card.suggestion.spot
    if not (spot and card.target):
        return None
    targets, prefix = {suggestion.target: card.target}, f"card-{suggestion.pk}"
    form = SpotForm(data, spot=spot, targets=targets, prefix=prefix)
    form.fix(NONE * suggestion.says_none + suggestion.target)
    return form


@require_POST
@role_required(*PREPARERS)
def decide(request: SignedInRequest, reference: str, pk: int) -> HttpResponse:
    document, by = document_for(request, reference), Actor(request.user)
    suggestion, asked = (
        get_object_or_404(Suggestion.on(document), pk=pk),
        CardRequest.read(request.POST),
    )
    cards = cards_for(document, document.contents())
    card = next((each for each in cards if each.suggestion == suggestion), None)
    later = cards[cards.index(card) + 1 :] if card else []
    following = next((e for e in later if e.suggestion.target != suggestion.target), None)
    if asked["do"] == "bring_back":
        attempt(request, lambda: suggestion.bring_back(by=by))
        return to_cards(document, pk)
    if not card:
        messages.info(request, "That suggestion has been dealt with already.")
    elif asked["do"] == "dismiss":
        attempt(request, lambda: suggestion.dismiss(by=by), f"Dismissed: {card.title}.")
        following = card.rivals[0] if card.rivals else following
    elif form := form_for(card, request.POST):
        if not take_value(request, document, card, form):
            return page(request, document, pk, form)
    else:
        is_theirs_to_say = not suggestion.target.startswith("recommendation@")
        reason = asked["reason"] if is_theirs_to_say else Exclusion.NOT_ADVISED
        if not attempt(request, lambda: suggestion.confirm(by=by, reason=reason)):
            return to_cards(document, pk)
        if address := opened_by(card, document, document.contents()):
            return redirect(address)
        messages.success(request, f"Done: {card.title}.")
    return to_cards(document, following.suggestion.pk if following else None)


def take_value(request: SignedInRequest, document: Document, card: Card, form: SpotForm) -> bool:
    def confirm() -> None:
        assert card.clipping
        words = form.cleaned_data.get("words", "")
        changes = card.suggestion.confirm(by=Actor(request.user), words=words, **form.answers)
        needed = "".join(f"Its record also needs {each}" for each in lacking(form.paper)[:1])
        form.paper.refresh_from_db()
        why = needed or not_taken(document, card.clipping.kind, form.paper.dated)
        announce(request, document, changes, f"{card.title} is saved. {why}")

    if form.is_valid():
        with errors_on(form):
            return attempt(request, confirm)
    return False


def opened_by(card: Card, document: Document, contents: Contents) -> str:
    """Where the person goes to do the rest themselves. Nothing is filled in for them."""
    step, target = card.suggestion.step, card.suggestion.target
    if step == Step.START_DOCUMENT:
        query = {"client": document.client.reference, "blueprint": target}
        return reverse("documents:start", query=query)
    if step == Step.OPEN_FORM and target:
        return writing_url(contents, contents.entries[target])
    return reverse("documents:scope", args=[document.reference]) if step == Step.OPEN_FORM else ""


def to_cards(document: Document, pk: int | None) -> HttpResponse:
    query = {"card": pk} if pk else {}
    return redirect(reverse("agent:suggestions", args=[document.reference], query=query))
