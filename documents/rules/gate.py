"""The one gate. Every download, API call and delivery passes it, each time."""

from collections.abc import Callable
from typing import Generic, TypeVar

from documents.actors import Actor
from documents.choices import Copy, Format
from documents.contents import Contents
from documents.contents.rows import DocumentRow
from documents.findings import findings_in
from documents.refusals import Code, Refused
from documents.rules import guards, readiness
from documents.rules.decisions import ReviewRow
from documents.rules.freezing import Frozen, foreign_records
from documents.states import ReviewStatus, State
from sources.roles import Role, roles_of

R = TypeVar("R", bound=ReviewRow)


class Gate(Generic[R]):
    def __init__(
        self, contents: Contents, copy: str = Copy.CLIENT, review: R | None = None
    ) -> None:
        """`review` is the one that stands, if any does."""
        self.contents, self.document = contents, contents.document
        self.copy, self.review = copy, review
        self.issues = copy == Copy.CLIENT and self.document.state != State.ISSUED

    def steps(self) -> dict[str, Callable[[], object]]:
        """The checks, in order. The checklist on the page runs the same ones."""
        steps: dict[str, Callable[[], object]] = {
            "Every citation matches its record": self.require_whole_citations,
            "Compliance has approved this version": self.require_approval,
        }
        if self.issues:
            steps["Every finding has been accepted"] = self.require_no_new_finding
        if self.copy == Copy.FILE:
            steps["Its history holds only this client’s values"] = self.require_own_history
        return steps

    def check(self, digest: str | None = None) -> R:
        """`digest` insists on one approval, for a request that was made earlier."""
        for step in self.steps().values():
            step()
        review = self.require_approval()
        if digest not in (None, review.digest):
            raise Refused(Code.REVIEW_OUT_OF_DATE, "A later approval has replaced that one.")
        return review

    def require_whole_citations(self) -> None:
        readiness.require_whole_citations(self.contents)

    def require_approval(self) -> R:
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
            readiness.require_accepted(findings_in(self.contents), self.review.accepted_ids())


def require_reader(document: DocumentRow, by: Actor) -> None:
    guards.require_person(by)
    if Role.COMPLIANCE not in roles_of(by.user):
        guards.require_adviser(document.client, by)


def require_listed(copy: str, format: str) -> None:
    if copy not in Copy.values or format not in Format.values:
        raise Refused(
            Code.VALUE_NOT_IN_ALLOWED_SET, "Ask for the client or file copy, as md or pdf."
        )


def require_own_values(frozen: Frozen, contents: Contents, copy: str) -> None:
    if foreign_records(frozen, contents, history=copy == Copy.FILE):
        raise Refused(
            Code.PROVENANCE_BROKEN,
            "This copy is withheld, because it prints a value that is now another client’s.",
        )
