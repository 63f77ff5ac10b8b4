"""A review: all that will be printed, frozen under one digest, and what was decided about it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.fields.json import KT
from django.urls import reverse
from django.utils import timezone

from documents.actors import Actor
from documents.contents import Contents
from documents.findings import Finding, findings_in
from documents.models import measures
from documents.models.attestations import Attestation
from documents.models.exports import Typesetting
from documents.models.file_checks import keep_check
from documents.models.flags import Referral
from documents.output.pdf import Approval
from documents.refusals import Code, PageOutOfDate, Refused
from documents.rules import decisions, guards, readiness
from documents.rules.file_check import Assessment
from documents.rules.freezing import Frozen, digest_of
from documents.rules.gate import require_own_values
from documents.rules.independence import own_uploads, require_independent
from documents.states import ReviewStatus, State
from sources.actions import Action
from sources.models import AuditEvent
from sources.nudging import nudge
from sources.roles import User

USER = settings.AUTH_USER_MODEL


class ChangesAsked(NamedTuple):
    by_name: str
    at: datetime | None
    comment: str


class ReviewManager(models.Manager["Review"]):
    def get_queryset(self) -> models.QuerySet["Review"]:
        # Lists and the gate have no use for the frozen text, and it is large.
        return super().get_queryset().defer("frozen")

    def waiting(self) -> models.QuerySet["Review"]:
        """Those that are open, or are back in the queue for a new finding."""
        referred = list(Referral.objects.values_list("review", flat=True))
        return self.filter(Q(status=ReviewStatus.OPEN) | Q(pk__in=referred))

    def issued(self) -> models.QuerySet["Review"]:
        return self.filter(issue__isnull=False)

    def issued_up_to(self, day: date, **filters: object) -> list["Review"]:
        """Each document's last issued version, by the as-at date that it printed, oldest first."""
        dated = self.issued().filter(**filters).annotate(as_at=KT("frozen__as_at"))
        last = {r.document_id: (vars(r)["as_at"], r.document_id, r) for r in dated}
        return [review for as_at, _, review in sorted(last.values()) if as_at <= day.isoformat()]


class Review(models.Model):
    """Once a review is no longer open, the database refuses any change to it."""

    document = models.ForeignKey("Document", models.PROTECT, related_name="reviews")
    number = models.PositiveIntegerField()
    version = models.PositiveIntegerField()
    frozen = models.JSONField()
    digest = models.CharField(max_length=64, unique=True)
    findings_count = models.PositiveIntegerField()
    # Each account's valuation, which the next document's values are compared with.
    valuations = models.JSONField(default=dict)
    submitted_by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    submitted_at = models.DateTimeField(default=timezone.now)

    claimed_by = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    status = models.CharField(max_length=10, choices=ReviewStatus, default=ReviewStatus.OPEN)
    decided_by = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    decided_by_name = models.TextField(blank=True)  # Their name on the day.
    decided_at = models.DateTimeField(null=True)
    confirmation = models.TextField(blank=True)  # The words that the approver confirmed.
    own_uploads = models.JSONField(default=list)  # The values from files that they had uploaded.
    comment = models.TextField(blank=True)
    field_comments = models.JSONField(default=dict)

    objects = ReviewManager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["status", "submitted_at"])]
        constraints = [
            models.UniqueConstraint(fields=["document", "number"], name="reviews_are_numbered"),
            models.UniqueConstraint(
                fields=["document"], condition=Q(status="open"), name="one_open_review"
            ),
        ]

    def __str__(self) -> str:
        return f"review {self.number} of {self.document}"

    def get_absolute_url(self) -> str:
        return reverse("documents:past_review", args=[self.document.reference, self.number])

    def intact(self) -> Frozen:
        """What was frozen, read afresh and checked against the digest."""
        frozen: Frozen = Review.objects.values_list("frozen", flat=True).get(pk=self.pk)
        if digest_of(frozen) != self.digest:
            raise Refused(
                Code.STORED_COPY_ALTERED,
                "What was submitted no longer matches its digest. Tell an admin to run verify.",
            )
        return frozen

    def approval(self) -> Approval:
        return Approval(
            self.intact(), self.digest, self.submitted_at, self.decided_by_name, self.decided_at
        )

    def stands(self) -> bool:
        return self.document.standing_review() == self

    @property
    def is_issued(self) -> bool:
        return hasattr(self, "issue")

    @property
    def request_for_changes(self) -> "ChangesAsked | None":
        """What its reviewer said, if they returned it or sent it back after approving it."""
        if self.status == ReviewStatus.RETURNED:
            return ChangesAsked(self.decided_by_name, self.decided_at, self.comment)
        said = getattr(self, "sent_back", None)
        return said and ChangesAsked(said.by_name, said.at, said.reason)

    @property
    def reasons_for_return(self) -> list[str]:
        return [reason for each in self.file_checks.all() for reason in each.reasons_in_words]

    def was_just_decided(self, status: ReviewStatus, words: str, user: User) -> bool:
        """Whether the last thing done to the document was this same decision."""
        decisions = [(self.status, self.comment, self.decided_by_id)]
        if said := getattr(self, "sent_back", None):
            decisions.append((ReviewStatus.RETURNED, said.reason, said.by_id))
        # Submitting made an edition, and so did each decision.
        is_latest = self.document.edition == self.frozen["edition"] + 1 + len(decisions)
        return is_latest and decisions[-1] == (status, words.strip(), user.pk)

    def contents(self) -> Contents:
        """What says whose each frozen value is: the issued version, or else the document."""
        return self.document.as_issued(self) if self.is_issued else self.document.contents()

    def attestation(self) -> Attestation | None:
        """The last before it was submitted, if others had prepared it."""
        return self.document.attestations.filter(at__lte=self.submitted_at).last()

    def accepted_ids(self) -> set[str]:
        return set(self.acceptances.values_list("finding_id", flat=True))

    def accepted_before(self, user: User) -> dict[str, str]:
        """This reviewer's reasons from this version's earlier reviews, good for equal values."""
        earlier = Acceptance.objects.filter(
            review__document=self.document_id, review__version=self.version, by=user
        )
        return dict(earlier.values_list("finding_id", "reason"))

    def numbers_read_by(self, user: User) -> set[int]:
        """The numbers of this document's reviews that the person opened or acted on."""
        seen = [Action.REVIEW_READ, Action.APPROVED, Action.RETURNED]
        events = AuditEvent.objects.filter(subject=self.document.chain, user=user, action__in=seen)
        return {data["review"] for data in events.values_list("data", flat=True)}

    def baseline(self, read: set[int]) -> "Review | None":
        """What to compare this with: the last review that was read, or else the last issued."""
        reviews, earlier = self.document.reviews, models.Q(number__lt=self.number)
        last_read = reviews.filter(earlier, number__in=read).last()
        return last_read or reviews.issued().filter(earlier).last()

    # What a reviewer does

    def claim(self, *, by: Actor, take_over_from: int | None = None) -> None:
        """Tell colleagues that this review is in hand. A claim stops no decision."""
        with self.reviewing(self.digest, by, "claim"):
            if self.claimed_by_id == by.user.pk:
                return
            if self.claimed_by_id not in (None, take_over_from):
                raise PageOutOfDate(
                    f"{self.claimed_by} has claimed this review. You can take over."
                )
            taken_from, self.claimed_by = self.claimed_by_id, by.user
            self.save(update_fields=["claimed_by"])
            self.log(Action.CLAIMED, by, taken_from=taken_from)

    def release_claim(self, *, by: Actor) -> None:
        with self.reviewing(self.digest, by, "release_claim"):
            if self.claimed_by_id == by.user.pk:
                self.claimed_by = None
                self.save(update_fields=["claimed_by"])
                self.log(Action.CLAIM_RELEASED, by)

    def accept(self, digest: str, finding_id: str, reason: str, *, by: Actor) -> None:
        """Accept one finding. One that is new since approval can be accepted until the issue."""
        with self.reviewing(digest, by, "accept", State.APPROVED) as contents:
            readiness.require_whole_citations(contents)
            findings = findings_in(contents)
            finding = decisions.require_acceptable(findings, finding_id)
            self.record_acceptance(finding, decisions.require_acceptance_reason(reason), by)
            left = {each.id for each in findings} - self.accepted_ids()
            if not left:
                self.document.drop_referral()
            if self.status == ReviewStatus.APPROVED:
                measures.count(self)

    def approve(
        self,
        digest: str,
        *,
        by: Actor,
        accepted: Mapping[str, str] | None = None,
        check: Assessment | None = None,
    ) -> None:
        """Confirm having read the Provenance section of the version that has this digest."""
        with self.reviewing(digest, by, "approve") as contents:
            readiness.require_allowed_blueprint(contents)
            readiness.require_whole_citations(contents)
            self.intact()
            findings = findings_in(contents)
            reasons = self.accepted_before(by.user) | dict(accepted or {})
            for finding, reason in decisions.with_reasons(findings, reasons):
                self.record_acceptance(finding, reason, by)
            readiness.require_accepted(findings, self.accepted_ids())
            checked = keep_check(self, check, Action.APPROVED, by)
            self.end(
                ReviewStatus.APPROVED,
                by,
                confirmation=decisions.CONFIRMATION,
                own_uploads=own_uploads(contents, by.user),
            )
            said = {"review": self.number, "digest": digest, **checked.codes}
            self.document.move(Action.APPROVED, by, vouch_for=[self, *checked.rows], **said)
            measures.count(self)
            Typesetting.objects.create(review=self)
            nudge("documents.tasks.typeset", self.pk)

    def new_letterhead_words(self) -> list[str]:
        """The signature block or footer, which an admin types, if the last approval lacked it."""
        last = Review.objects.filter(status=ReviewStatus.APPROVED).order_by("pk")
        before = last.values_list("frozen__printout__letterhead", flat=True).last() or {}
        now = self.frozen["printout"]["letterhead"]
        return [now[n] for n in ("signature", "footer") if now.get(n) not in (None, before.get(n))]

    def comment_on(self, digest: str, field_key: str, comment: str, *, by: Actor) -> None:
        """Keep a comment on one field, to go back with the document. An empty one removes it."""
        with self.reviewing(digest, by, "comment_on") as contents:
            self.record_comment(contents, field_key, comment, by)

    def return_to_adviser(
        self,
        digest: str,
        comment: str = "",
        *,
        by: Actor,
        on_fields: Mapping[str, str] | None = None,
        check: Assessment | None = None,
    ) -> None:
        """`on_fields` has any comments on fields that are not saved yet."""
        with self.reviewing(digest, by, "return_to_adviser") as contents:
            for key, words in (on_fields or {}).items():
                self.record_comment(contents, key, words, by)
            if comment.strip() or not self.field_comments:
                comment = guards.require_note(comment, "a comment that says what to change")
            checked = keep_check(self, check, Action.RETURNED, by)
            self.end(ReviewStatus.RETURNED, by, comment=comment.strip())
            said = {"review": self.number, **checked.codes}
            self.document.move(Action.RETURNED, by, vouch_for=[self, *checked.rows], **said)
            measures.count(self)

    def send_back(
        self, digest: str, reason: str = "", *, by: Actor, check: Assessment | None = None
    ) -> None:
        """End an approval that has not been issued, as when a new finding cannot be accepted."""
        with self.reviewing(digest, by, "send_back", State.APPROVED):
            if self.document.state != State.APPROVED:
                raise Refused(
                    Code.APPROVAL_REQUIRED, "It is not approved. Return it with a comment."
                )
            checked = keep_check(self, check, Action.SENT_BACK, by)
            said = SendBack.objects.create(
                review=self,
                reason=reason and guards.require_note(reason, "a reason"),
                by=by.user,
                by_name=str(by.user),
            )
            self.document.end_review(
                Action.SENT_BACK, ReviewStatus.RETURNED, by, said, *checked.rows, **checked.codes
            )
            measures.count(self)

    def read_copy(self, copy: str, *, by: Actor) -> Frozen:
        """Show an approved copy in the page. No file leaves, so nothing is issued."""
        with self.document.logging_refusals(by, "read_copy"):
            guards.require_compliance(by)
            frozen = self.intact()
            require_own_values(frozen, self.contents(), copy)
        self.log(Action.COPY_READ, by, copy=copy)
        return frozen

    # The steps that those share

    @contextmanager
    def reviewing(
        self, digest: str, by: Actor, attempted: str, *also_in: State
    ) -> Iterator[Contents]:
        """The document's lock, for an independent reviewer's act on the review that they saw."""
        document = self.document
        with document.locked(by, attempted):
            self.refresh_from_db()
            self.document = document
            guards.require_compliance(by)
            decisions.require_standing(self, digest, State.IN_REVIEW, *also_in)
            contents = document.contents()
            require_independent(contents, by)
            yield contents

    def record_comment(self, contents: Contents, field_key: str, comment: str, by: Actor) -> None:
        key = guards.require_declared(contents, field_key).key
        comment = comment.strip() and guards.require_note(comment, "a comment")
        if comment != self.field_comments.get(key, ""):
            comments = self.field_comments | {key: comment}
            self.field_comments = {key: words for key, words in comments.items() if words}
            self.save(update_fields=["field_comments"])
            self.log(Action.COMMENTED, by, fields=[key])

    def record_acceptance(self, finding: Finding, reason: str, by: Actor) -> None:
        said = {
            "message": finding.message,
            "reason": reason,
            "by": by.user,
            "by_name": str(by.user),
        }
        acceptance, created = self.acceptances.get_or_create(finding_id=finding.id, defaults=said)
        if created:
            self.log(Action.FINDING_ACCEPTED, by, finding=finding.id, vouch_for=[acceptance])

    def log(self, action: Action, by: Actor | None, **data: Any) -> None:
        self.document.log(action, by, review=self.number, **data)

    def end(self, status: ReviewStatus, by: Actor | None, **columns: Any) -> None:
        """The last write to this row. Call it with the document's lock held."""
        columns |= {
            "status": status,
            "decided_by": by.user if by else None,
            "decided_by_name": str(by.user) if by else "",
            "decided_at": timezone.now(),
        }
        for name, value in columns.items():
            setattr(self, name, value)
        self.save(update_fields=list(columns))


class Acceptance(models.Model):
    """A reviewer's reason for letting one finding stand."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="acceptances")
    finding_id = models.CharField(max_length=120)
    message = models.TextField()
    reason = models.TextField()
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    by_name = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["review", "finding_id"], name="accepted_once")
        ]


class SendBack(models.Model):
    """Why a reviewer ended an approval. The review itself can no longer change."""

    review = models.OneToOneField(Review, models.PROTECT, related_name="sent_back")
    reason = models.TextField(blank=True)
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    by_name = models.TextField()
    at = models.DateTimeField(default=timezone.now)
