"""A reviewer's forms. Each carries the digest of the review that was on their screen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import quote

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from documents.actors import Actor
from documents.forms.reviewing import AcceptRequest, ClaimRequest, CommentRequest, ReviewRequest
from documents.models import Review
from documents.models.kept import Box
from documents.refusals import Refused
from documents.states import ReviewStatus
from documents.views.common import attempt, document_for
from documents.views.keeping import keep_box, kept_for
from sources.roles import Role, SignedInRequest, role_required


def review_seen(request: SignedInRequest, reference: str) -> tuple[Review, str, Actor]:
    reviews = list(document_for(request, reference).reviews.all())
    digest = ReviewRequest.read(request.POST)["digest"]
    if not reviews:
        raise Http404
    review = next((each for each in reviews if each.digest == digest), reviews[-1])
    return review, digest, Actor(request.user)


def back(review: Review, anchor: str = "") -> HttpResponse:
    url = reverse("documents:review", args=[review.document.reference])
    return redirect(f"{url}#{quote(anchor, safe='@')}" if anchor else url)


def attempt_with_words(
    request: SignedInRequest,
    review: Review,
    box: Box,
    about: str,
    action: Callable[[], object],
    success: str,
) -> bool:
    """After a refusal the reviewer's words are kept, and the page puts them back in their box."""
    if is_done := attempt(request, action, success):
        kept_for(request, review.document).discard(box, [about])
    else:
        keep_box(request, review.document, box, about)
    return is_done


@contextmanager
def once(review: Review, digest: str, by: Actor, status: ReviewStatus) -> Iterator[None]:
    """The second half of a double click reads as the success that it follows."""
    try:
        yield
    except Refused:
        document = review.document
        said = getattr(review, "sent_back", None)
        last = (
            (ReviewStatus.RETURNED, said.by_id) if said else (review.status, review.decided_by_id)
        )
        # Submitting and each decision made an edition. With more, this is a stale tab.
        is_latest = document.edition == review.frozen["edition"] + 2 + bool(said)
        if not (review.digest == digest and last == (status, by.user.pk) and is_latest):
            raise


@require_POST
@role_required(Role.COMPLIANCE)
def claim(request: SignedInRequest, reference: str) -> HttpResponse:
    review, _, by = review_seen(request, reference)
    if "release" in request.POST:
        attempt(request, lambda: review.release_claim(by=by), "It is back in the queue.")
    else:
        asked = ClaimRequest.read(request.POST)
        done = "You have claimed this review, and the queue now says so."
        attempt(request, lambda: review.claim(**asked, by=by), done)
    return back(review)


@require_POST
@role_required(Role.COMPLIANCE)
def accept(request: SignedInRequest, reference: str) -> HttpResponse:
    review, digest, by = review_seen(request, reference)
    asked = AcceptRequest.read(request.POST)
    finding, reason = asked["finding"], f"{asked['stock_reason']} {asked['reason']}"
    attempt_with_words(
        request,
        review,
        Box.FINDING,
        finding,
        lambda: review.accept(digest, finding, reason, by=by),
        "Accepted.",
    )
    return back(review)


@require_POST
@role_required(Role.COMPLIANCE)
def comment(request: SignedInRequest, reference: str) -> HttpResponse:
    review, digest, by = review_seen(request, reference)
    asked = CommentRequest.read(request.POST)
    key, text = asked["field"], asked["comment"]
    done = (
        "Saved. It goes back if you return the document."
        if text.strip()
        else "It has no comment now."
    )
    attempt_with_words(
        request, review, Box.COMMENT, key, lambda: review.comment_on(digest, key, text, by=by), done
    )
    return back(review, f"line-{key}")


@require_POST
@role_required(Role.COMPLIANCE)
def approve(request: SignedInRequest, reference: str) -> HttpResponse:
    review, digest, by = review_seen(request, reference)
    if not request.POST.get("confirm"):
        messages.error(request, "To approve, confirm that you have read the Provenance section.")
        return back(review)

    def approve_once() -> None:
        with once(review, digest, by, ReviewStatus.APPROVED):
            review.approve(digest, by=by)

    done = f"{review.document} is approved, and its adviser can now issue it."
    return redirect("documents:queue") if attempt(request, approve_once, done) else back(review)


@require_POST
@role_required(Role.COMPLIANCE)
def return_to_adviser(request: SignedInRequest, reference: str) -> HttpResponse:
    review, digest, by = review_seen(request, reference)
    text = CommentRequest.read(request.POST)["comment"]

    kept, printed = kept_for(request, review.document), review.document.printed
    on_fields = {row.about: row.words for row in kept.filter(box=Box.COMMENT, about__in=printed)}

    def return_once() -> None:
        with once(review, digest, by, ReviewStatus.RETURNED):
            if "end_approval" in request.POST:
                review.send_back(digest, text, by=by)
            else:
                review.return_to_adviser(digest, text, by=by, on_fields=on_fields)
                kept.discard(Box.COMMENT, on_fields)

    done = f"{review.document} is back with its adviser."
    is_done = attempt_with_words(request, review, Box.RETURN, "", return_once, done)
    return redirect("documents:queue") if is_done else back(review)
