"""The one gate. Every download, API call and delivery passes it, each time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from documents import guards
from documents.actors import Actor
from documents.contents import Contents
from documents.exporting import files
from documents.findings import findings_in
from documents.models.exports import Copy, Format, Issue
from documents.refusals import Code, Refused
from documents.reviewing.deciding import require_accepted
from documents.reviewing.freezing import foreign_records
from documents.reviewing.submitting import drop_referral
from documents.states import ReviewStatus, State
from sources.actions import Action
from sources.roles import Role, roles_of

if TYPE_CHECKING:
    from documents.models import Document, Review


@dataclass(frozen=True)
class Released:
    name: str
    content_type: str
    content: bytes
    sha256: str
    digest: str  # The approved review's.


class Gate:
    def __init__(self, contents: Contents, copy: str = Copy.CLIENT) -> None:
        self.contents, self.document = contents, contents.document
        self.review = self.document.standing_review()
        self.copy = copy
        self.issues = copy == Copy.CLIENT and self.document.state != State.ISSUED

    def steps(self) -> dict[str, Callable[[], object]]:
        """In order. The checklist on the page runs the same ones."""
        steps: dict[str, Callable[[], object]] = {
            "Every citation matches its record": self.require_whole_citations,
            "Compliance has approved this version": self.require_approval,
        }
        if self.issues:
            steps["Every finding has been accepted"] = self.require_no_new_finding
        if self.copy == Copy.FILE:
            steps["Its history holds only this client’s values"] = self.require_own_history
        return steps

    def check(self, digest: str | None = None) -> "Review":
        """`digest` insists on one approval, for a request that was made earlier."""
        for step in self.steps().values():
            step()
        review = self.require_approval()
        if digest not in (None, review.digest):
            raise Refused(Code.REVIEW_OUT_OF_DATE, "A later approval has replaced that one.")
        return review

    def require_whole_citations(self) -> None:
        guards.require_whole_citations(self.contents)

    def require_approval(self) -> "Review":
        if self.review and self.review.status == ReviewStatus.APPROVED:
            return self.review
        remedy = {
            State.IN_REVIEW: "It is waiting for Compliance.",
            State.CANCELLED: "It was cancelled.",
        }.get(State(self.document.state), "Submit it for review.")
        raise Refused(Code.APPROVAL_REQUIRED, f"No file leaves without an approval. {remedy}")

    def require_own_history(self) -> None:
        if self.review and foreign_records(self.review.frozen, self.contents, history=True):
            raise Refused(
                Code.PROVENANCE_BROKEN,
                "The file copy’s Revision history prints a value that is now another client’s. "
                "Reopen it and submit it again, and that value will be withheld.",
            )

    def require_no_new_finding(self) -> None:
        if self.review:
            require_accepted(self.review, findings_in(self.contents))


def require_reader(document: "Document", by: Actor) -> None:
    guards.require_person(by)
    if Role.COMPLIANCE not in roles_of(by.user):
        guards.require_adviser(document.client, by)


def require_listed(copy: str, format: str) -> None:
    if copy not in Copy.values or format not in Format.values:
        raise Refused(
            Code.VALUE_NOT_IN_ALLOWED_SET, "Ask for the client or file copy, as md or pdf."
        )


def export(
    document: "Document",
    copy: str = Copy.CLIENT,
    format: str = Format.PDF,
    *,
    by: Actor,
    via: str = "download",
    digest: str | None = None,
) -> Released:
    """The approved bytes. The first client copy to leave issues the document."""
    while True:
        with guards.locked(document, by, "export"):
            require_reader(document, by)
            require_listed(copy, format)
            gate = Gate(document.contents(), copy)
            review = gate.check(digest)
            if stored := files.stored(review, copy, format):
                content = files.read(stored)
                if gate.issues:
                    drop_referral(document)
                    issue = Issue.objects.create(review=review, by=by.user)
                    document.move(Action.ISSUED, by, review=review.number, vouch_for=[issue])
                details = {"copy": copy, "format": format, "sha256": stored.sha256, "via": via}
                document.log(Action.EXPORTED, by, review=review.number, **details)
                name, type = files.file_name(review, copy, format), files.CONTENT_TYPES[format]
                return Released(name, type, content, stored.sha256, review.digest)
        # The worker has not got there. No lock is held meanwhile, so the gate must run again.
        try:
            files.make(review, copy, format)
        except Refused as refusal:
            guards.log_refusal(document, by, "export", refusal)
            raise
