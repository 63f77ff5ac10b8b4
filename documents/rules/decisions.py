"""What a reviewer may decide, and about which review."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from documents.contents.rows import DocumentRow
from documents.findings import Finding
from documents.refusals import Code, PageOutOfDate, Refused
from documents.rules import guards, readiness
from documents.states import ReviewStatus, State

CONFIRMATION = "I have read the Provenance section, and each value cites the right record."


class ReviewRow(Protocol):
    digest: str
    frozen: Any
    status: str
    decided_by_name: str

    @property
    def document(self) -> DocumentRow: ...

    def stands(self) -> bool: ...

    def accepted_ids(self) -> set[str]: ...


def require_standing(review: ReviewRow, digest: str, *states: State) -> None:
    document = review.document
    if review.digest == digest and document.state in states and review.stands():
        return
    if review.status == ReviewStatus.OPEN:
        what = "That is not the digest of the open review."
    else:
        who = f" by {review.decided_by_name}" if review.decided_by_name else ""
        what = f"This review has already been {ReviewStatus(review.status).label.lower()}{who}."
    raise Refused(
        Code.REVIEW_OUT_OF_DATE,
        f"{what} The document is now {State(document.state).label.lower()}. "
        "Read it again as it stands.",
    )


def require_acceptable(findings: list[Finding], finding_id: str) -> Finding:
    finding = next((each for each in findings if each.id == finding_id), None)
    if finding is None:
        raise PageOutOfDate("That finding no longer stands, because its values have changed.")
    readiness.require_nothing_blocking([finding])
    return finding


def require_acceptance_reason(reason: str) -> str:
    return guards.require_note(reason, "a reason for accepting")


def with_reasons(
    findings: list[Finding], reasons: Mapping[str, str]
) -> Iterator[tuple[Finding, str]]:
    """The findings that can be accepted and have been given a reason."""
    for finding in findings:
        if not finding.blocks and str(reasons.get(finding.id) or "").strip():
            yield finding, require_acceptance_reason(reasons[finding.id])
