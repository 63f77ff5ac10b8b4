"""What a reviewer does. These are methods of Review."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from documents import guards
from documents.actors import Actor
from documents.contents import Contents
from documents.findings import Finding, findings_in
from documents.models.exports import Typesetting
from documents.refusals import Code, PageOutOfDate, Refused
from documents.reviewing import mail
from documents.reviewing.independence import hands_in
from documents.reviewing.submitting import (
    drop_referral,
    end_review,
    refuse_findings,
    require_nothing_blocking,
)
from documents.states import ReviewStatus, State
from sources.actions import Action
from sources.nudging import nudge
from sources.roles import Role, roles_of

if TYPE_CHECKING:
    from documents.models import Review

CONFIRMATION = "I have read the Provenance section, and each value cites the right record."
LONGEST_NOTE = 2000


def require_compliance(by: Actor) -> None:
    guards.require_person(by)
    if Role.COMPLIANCE not in roles_of(by.user):
        raise Refused(Code.NOT_PERMITTED, "Only a person in Compliance can do that.")


def require_independent(contents: Contents, by: Actor) -> None:
    if hand := hands_in(contents).get(by.user.pk):
        raise Refused(
            Code.REVIEWER_NOT_INDEPENDENT,
            f"You {hand}, so someone else in Compliance must review this version.",
        )


def require_standing(review: "Review", digest: str, *states: State) -> None:
    document = review.document
    if (
        review.digest == digest
        and document.state in states
        and document.standing_review() == review
    ):
        return
    if review.status == ReviewStatus.OPEN:
        what = "That is not the digest of the open review."
    else:
        who = f" by {review.decided_by_name}" if review.decided_by_name else ""
        what = f"This review has already been {review.get_status_display().lower()}{who}."
    raise Refused(
        Code.REVIEW_OUT_OF_DATE,
        f"{what} The document is now {document.get_state_display().lower()}. "
        "Read it again as it stands.",
    )


def require_note(text: object, what: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise Refused(Code.OVERWRITE_WITHOUT_REASON, f"Give {what}.")
    if len(text) > LONGEST_NOTE or "\0" in text or text.encode(errors="replace").decode() != text:
        raise Refused(
            Code.VALUE_NOT_IN_ALLOWED_SET,
            f"Give {what} as plain text of at most {LONGEST_NOTE:,} characters.",
        )
    return text.strip()


@contextmanager
def reviewing(
    review: "Review", digest: str, by: Actor, action: str, *also_in: State
) -> Iterator[Contents]:
    """`locked`, for an independent reviewer's act on the review that they were shown."""
    document = review.document
    with guards.locked(document, by, action):
        review.refresh_from_db()
        review.document = document
        require_compliance(by)
        require_standing(review, digest, State.IN_REVIEW, *also_in)
        contents = document.contents()
        require_independent(contents, by)
        yield contents


def claim(review: "Review", *, by: Actor, take_over_from: int | None = None) -> None:
    """Tell colleagues that this one is in hand. A claim is a courtesy, and stops no decision."""
    with reviewing(review, review.digest, by, "claim"):
        if review.claimed_by_id == by.user.pk:
            return
        if review.claimed_by_id not in (None, take_over_from):
            raise PageOutOfDate(f"{review.claimed_by} has claimed this review. You can take over.")
        taken_from, review.claimed_by = review.claimed_by_id, by.user
        review.save(update_fields=["claimed_by"])
        review.document.log(Action.CLAIMED, by, review=review.number, taken_from=taken_from)


def release_claim(review: "Review", *, by: Actor) -> None:
    with reviewing(review, review.digest, by, "release_claim"):
        if review.claimed_by_id == by.user.pk:
            review.claimed_by = None
            review.save(update_fields=["claimed_by"])
            review.document.log(Action.CLAIM_RELEASED, by, review=review.number)


def accept(review: "Review", digest: str, finding_id: str, reason: str, *, by: Actor) -> None:
    """Accept one finding. One that is new since approval can be accepted until the issue."""
    with reviewing(review, digest, by, "accept", State.APPROVED) as contents:
        guards.require_whole_citations(contents)
        findings = {finding.id: finding for finding in findings_in(contents)}
        if finding_id not in findings:
            raise PageOutOfDate("That finding no longer stands, because its values have changed.")
        require_nothing_blocking([findings[finding_id]])
        reason = require_note(reason, "a reason for accepting")
        record_acceptance(review, findings[finding_id], reason, by)
        left = findings.keys() - set(review.acceptances.values_list("finding_id", flat=True))
        if not left and drop_referral(review.document):
            mail.tell_advisers(review.document, "can now be issued")


def record_acceptance(review: "Review", finding: Finding, reason: str, by: Actor) -> None:
    acceptance, created = review.acceptances.get_or_create(
        finding_id=finding.id,
        defaults={
            "message": finding.message,
            "reason": reason,
            "by": by.user,
            "by_name": str(by.user),
        },
    )
    if created:
        review.document.log(
            Action.FINDING_ACCEPTED,
            by,
            review=review.number,
            finding=finding.id,
            vouch_for=[acceptance],
        )


def accepted_before(review: "Review", by: Actor) -> dict[str, str]:
    """This reviewer's reasons from earlier reviews of this version. They hold for equal values."""
    earlier = review.acceptances.model.objects.filter(
        review__document=review.document_id, review__version=review.version, by=by.user
    )
    return dict(earlier.values_list("finding_id", "reason"))


def require_accepted(review: "Review", findings: list[Finding]) -> None:
    require_nothing_blocking(findings)
    accepted = set(review.acceptances.values_list("finding_id", flat=True))
    refuse_findings(
        (finding for finding in findings if finding.id not in accepted),
        "A reviewer must accept each finding, with a reason.",
    )


def approve(
    review: "Review", digest: str, *, by: Actor, accepted: Mapping[str, str] | None = None
) -> None:
    """Confirm having read the Provenance section of the version that has this digest."""
    from documents.tasks import typeset  # The tasks import the models.

    with reviewing(review, digest, by, "approve") as contents:
        guards.require_whole_citations(contents)
        review.intact()
        findings = findings_in(contents)
        reasons = accepted_before(review, by) | dict(accepted or {})
        for finding in findings:
            if not finding.blocks and str(reasons.get(finding.id) or "").strip():
                reason = require_note(reasons[finding.id], "a reason for accepting")
                record_acceptance(review, finding, reason, by)
        require_accepted(review, findings)
        review.end(ReviewStatus.APPROVED, by, confirmation=CONFIRMATION)
        review.document.move(
            Action.APPROVED, by, review=review.number, digest=digest, vouch_for=[review]
        )
        Typesetting.objects.create(review=review)
        nudge(typeset, review.pk)
        mail.tell_advisers(review.document, "has been approved")


def comment_on(review: "Review", digest: str, field_key: str, comment: str, *, by: Actor) -> None:
    """Keep a comment on one field, to go back with the document. An empty one removes it."""
    with reviewing(review, digest, by, "comment_on") as contents:
        key = guards.require_declared(contents, field_key).key
        review.field_comments.pop(key, None)
        if comment.strip():
            review.field_comments[key] = require_note(comment, "a comment")
        review.save(update_fields=["field_comments"])
        review.document.log(Action.COMMENTED, by, review=review.number, fields=[key])


def return_to_adviser(review: "Review", digest: str, comment: str = "", *, by: Actor) -> None:
    with reviewing(review, digest, by, "return_to_adviser"):
        if comment.strip() or not review.field_comments:
            comment = require_note(comment, "a comment that says what to change")
        review.end(ReviewStatus.RETURNED, by, comment=comment.strip())
        review.document.move(Action.RETURNED, by, review=review.number, vouch_for=[review])
        mail.tell_advisers(review.document, "has been returned to you")


def send_back(review: "Review", digest: str, *, by: Actor) -> None:
    """End an approval that has not been issued, as when a new finding should not be accepted."""
    with reviewing(review, digest, by, "send_back", State.APPROVED):
        if review.document.state != State.APPROVED:
            raise Refused(Code.APPROVAL_REQUIRED, "It is not approved. Return it with a comment.")
        end_review(review.document, "sent_back", ReviewStatus.RETURNED, by)
        mail.tell_advisers(review.document, "is no longer approved, and is back with you")
