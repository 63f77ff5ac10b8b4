"""What stands in the way of submitting, approving or leaving."""

from collections.abc import Collection, Iterable

from documents.contents import Contents
from documents.contents.rows import Fault
from documents.findings import Finding, findings_in
from documents.refusals import Code, Refused
from documents.rules.signing import require_attested


def require_filled(contents: Contents) -> None:
    if kinds := contents.kinds_lacking:
        raise Refused(
            Code.REQUIRED_FIELDS_BLANK,
            f"This document needs at least one {kinds[0]}. "
            "Add one on the client’s page, and include it on the Scope tab.",
        )
    if blank := contents.required_blank:
        titles = "; ".join(entry.title for entry in blank)
        raise Refused(
            Code.REQUIRED_FIELDS_BLANK,
            f"Fill these first: {titles}.",
            [entry.key for entry in blank],
        )


def require_whole_citations(contents: Contents) -> None:
    refuse_faults(contents.faults)


def refuse_faults(faults: list[Fault]) -> None:
    if faults:
        details = " ".join(f"{each.title} ({each.key}): {each.broken}" for each in faults)
        raise Refused(
            Code.PROVENANCE_BROKEN,
            f"{details} The adviser must take the new values or cite other records, in a draft.",
            [each.key for each in faults],
        )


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


def require_allowed_blueprint(contents: Contents) -> None:
    if contents.background.blueprint_is_barred():
        raise Refused(
            Code.APPROVAL_REQUIRED,
            "Nobody has approved its blueprint, and the firm allows only approved ones. "
            "Compliance must approve it under Blueprints, or it must move to the current one.",
        )


def require_submittable(contents: Contents, findings: list[Finding] | None = None) -> list[Finding]:
    require_allowed_blueprint(contents)
    require_filled(contents)
    require_whole_citations(contents)
    require_nothing_blocking(findings := findings_in(contents) if findings is None else findings)
    require_attested(contents)
    return findings


def obstacle(contents: Contents, findings: list[Finding] | None = None) -> Refused | None:
    """What submitting would say. Nothing else may call a draft ready."""
    try:
        require_submittable(contents, findings)
    except Refused as refusal:
        return refusal
    return None


def require_accepted(findings: list[Finding], accepted: Collection[str]) -> None:
    require_nothing_blocking(findings)
    refuse_findings(
        (finding for finding in findings if finding.id not in accepted),
        "A reviewer must accept each finding, with a reason.",
    )
