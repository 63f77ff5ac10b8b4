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
from documents.refusals import PageOutOfDate, Refused
from documents.rules.file_check import Assessment
from documents.states import ReviewStatus
from documents.views.common import attempt, document_for
from documents.views.kept_words import keep_box, kept_for
from documents.views.reviewing.file_checks import assessment_sent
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
def once(
    review: Review, digest: str, by: Actor, status: ReviewStatus, words: str = ""
) -> Iterator[None]:
    """The second half of a double click reads as the success that it follows."""
    try:
        yield
    except Refused:
        if not (review.digest == digest and review.was_just_decided(status, words, by.user)):
            raise


def require_same_comment(review: Review, key: str, was: str, words: str) -> None:
    """`was` is the saved comment that was in the box when these words were typed."""
    saved = review.field_comments.get(key, "")
    if saved and saved.split() not in (was.split(), words.split()):
        raise PageOutOfDate(
            "Nothing was saved, because a comment was saved on the same field after you opened "
            f"this page: “{saved}” Open that field’s comment, and save what should go back."
        )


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

    def save() -> None:
        review.accept(digest, finding, reason, by=by)
        if (first := review.acceptances.get(finding_id=finding)).reason != reason.strip():
            raise PageOutOfDate(f"{first.by_name} had already accepted it, with another reason.")

    attempt_with_words(
        request,
        review,
        Box.FINDING,
        finding,
        save,
        "Accepted.",
    )
    return back(review)


@require_POST
@role_required(Role.COMPLIANCE)
def comment(request: SignedInRequest, reference: str) -> HttpResponse:
    review, digest, by = review_seen(request, reference)
    asked = CommentRequest.read(request.POST)
    key, text = asked["field"], asked["comment"]

    def save() -> None:
        if "was" in request.POST:
            require_same_comment(review, key, request.POST["was"], text)
        review.comment_on(digest, key, text, by=by)

    done = (
        "Saved. It goes back if you return the document."
        if text.strip()
        else "It has no comment now."
    )
    attempt_with_words(request, review, Box.COMMENT, key, save, done)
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
            review.approve(digest, by=by, check=assessment_sent(request, review))
            kept_for(request, review.document).discard(Box.CHECK, [digest])

    done = f"{review.document} is approved, and its adviser can now issue it."
    return redirect("documents:queue") if attempt(request, approve_once, done) else back(review)


@require_POST
@role_required(Role.COMPLIANCE)
def return_to_adviser(request: SignedInRequest, reference: str) -> HttpResponse:
    review, digest, by = review_seen(request, reference)
    text = CommentRequest.read(request.POST)["comment"]

    kept, printed = kept_for(request, review.document), review.document.printed
    unsaved = list(kept.filter(box=Box.COMMENT, about__in=printed))
    on_fields = {row.about: row.words for row in unsaved}

    def return_once() -> None:
        with once(review, digest, by, ReviewStatus.RETURNED, text):
            check = assessment_sent(request, review)
            if "end_approval" in request.POST:  # That page asks no questions.
                review.send_back(digest, text, by=by, check=Assessment(reasons=check.reasons))
            else:
                for row in unsaved:
                    require_same_comment(
                        review, row.about, "".join(row.controls.get("was", [])), row.words
                    )
                review.return_to_adviser(digest, text, by=by, on_fields=on_fields, check=check)
                kept.discard(Box.COMMENT, on_fields)
                kept.discard(Box.CHECK, [digest])

    done = f"{review.document} is back with its adviser."
    is_done = attempt_with_words(request, review, Box.RETURN, "", return_once, done)
    return redirect("documents:queue") if is_done else back(review)
