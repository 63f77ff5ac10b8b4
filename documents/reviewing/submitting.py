"""What an adviser does with a whole document. These are methods of Document."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING

from django.urls import reverse
from django.utils import timezone

from documents import guards
from documents.actors import Actor
from documents.contents import Contents
from documents.findings import Finding, findings_in
from documents.models.exports import Sending
from documents.models.flags import Referral
from documents.refusals import Code, Refused
from documents.reviewing import freezing, mail
from documents.reviewing.independence import eligible_reviewers
from documents.states import SUBMITTED, ReviewStatus, State
from sources.actions import Action

if TYPE_CHECKING:
    from documents.models import Document, Review


def refuse_findings(findings: Iterable[Finding], remedy: str) -> None:
    if findings := list(findings):
        raise Refused(
            Code.FINDINGS_UNRESOLVED,
            f"{remedy} {' '.join(finding.message for finding in findings)}",
            dict.fromkeys(key for finding in findings for key in finding.fields),
        )


def require_nothing_blocking(findings: list[Finding]) -> None:
    refuse_findings(
        (finding for finding in findings if finding.blocks),
        "This must be put right in a draft, and cannot be accepted.",
    )


def require_submittable(contents: Contents) -> list[Finding]:
    guards.require_filled(contents)
    guards.require_whole_citations(contents)
    require_nothing_blocking(findings := findings_in(contents))
    return findings


@contextmanager
def advising(document: "Document", by: Actor, action: str) -> Iterator[None]:
    with guards.locked(document, by, action):
        guards.require_person(by)
        guards.require_adviser(document.client, by)
        yield


def submit(document: "Document", *, by: Actor) -> "Review":
    """Freeze all that will be printed, and lock the fields."""
    with advising(document, by, "submit"):
        guards.require_draft(document)
        guards.require_fresh_page(document, by)
        contents = document.contents()
        findings = require_submittable(contents)
        frozen = freezing.freeze(contents, findings, document.reviews.count() + 1)
        review = document.reviews.create(
            number=frozen["number"],
            version=document.version,
            frozen=frozen,
            digest=freezing.digest_of(frozen),
            findings_count=len(findings),
            valuations=freezing.valuations(contents),
            submitted_by=by.user,
        )
        document.printed = [line["key"] for line in frozen["lines"]]
        document.move(Action.SUBMITTED, by, review=review.number, digest=review.digest)
        tell_reviewers(contents, "is waiting for review")
        return review


def reopen(document: "Document", *, by: Actor) -> None:
    """End the review, or withdraw from it. After issue, this starts the next version."""
    with advising(document, by, "reopen"):
        if document.state not in SUBMITTED:
            guards.require_draft(document)
            return
        guards.require_fresh_page(document, by)
        if document.state == State.ISSUED:
            document.version += 1
        end_review(document, "reopened", ReviewStatus.WITHDRAWN, by)


def cancel(document: "Document", *, by: Actor) -> None:
    with advising(document, by, "cancel"):
        if document.state == State.CANCELLED:
            return
        if not document.can_be_cancelled:
            raise Refused(
                Code.DOCUMENT_LOCKED,
                "What was issued is evidence and cannot be cancelled. Issue a corrected version.",
            )
        guards.require_fresh_page(document, by)
        end_review(document, "cancelled", ReviewStatus.WITHDRAWN, by)


def end_review(document: "Document", action: str, status: ReviewStatus, by: Actor | None) -> None:
    """An approved review is left as it is. It stops standing when its document moves on."""
    ended = list(document.reviews.filter(status=ReviewStatus.OPEN))
    for review in ended:
        review.end(status, by)
    drop_referral(document)
    document.move(action, by, vouch_for=ended)


def refer(document: "Document", *, by: Actor) -> None:
    """Put an approved document back in the queue, so that a new finding can be accepted."""
    with advising(document, by, "refer"):
        review = document.standing_review()
        if review is None or document.state != State.APPROVED:
            raise Refused(Code.APPROVAL_REQUIRED, "It is no longer an approved, unissued document.")
        if Referral.objects.get_or_create(review=review)[1]:
            document.log(Action.REFERRED, by, review=review.number)
            tell_reviewers(document.contents(), "has a new finding to review")


def drop_referral(document: "Document") -> bool:
    return Referral.objects.filter(review__document=document).delete()[0] > 0


def tell_reviewers(contents: Contents, news: str) -> None:
    path = reverse("documents:review", args=[contents.document.reference])
    mail.tell(eligible_reviewers(contents), f"{contents.document} {news}", path)


def record_sending(document: "Document", sent_on: date, method: str, *, by: Actor) -> Sending:
    """Record when and how the last issued version went to the client."""
    with advising(document, by, "record_sending"):
        review = document.reviews.filter(issue__isnull=False).select_related("issue").last()
        if review is None:
            raise Refused(Code.APPROVAL_REQUIRED, "No client copy has left yet. Download it first.")
        if method not in Sending.Method.values:
            raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, "Choose how it was sent.")
        if not timezone.localdate(review.issue.at) <= sent_on <= timezone.localdate():
            raise Refused(
                Code.VALUE_NOT_IN_ALLOWED_SET, "Choose a date from the day of issue to today."
            )
        sending, created = review.sendings.get_or_create(
            sent_on=sent_on, method=method, defaults={"by": by.user}
        )
        if created:
            document.log(
                Action.SENT,
                by,
                review=review.number,
                on=str(sent_on),
                how=method,
                vouch_for=[sending],
            )
        return sending
