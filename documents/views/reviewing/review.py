"""The review page: findings, then what changed, then Provenance, then the client copy."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from documents.actors import Actor
from documents.contents import Contents, Entry
from documents.findings import Finding, findings_in
from documents.findings.stock_reasons import stock_reasons
from documents.models import Review
from documents.refusals import Refused
from documents.rendering.html import to_html
from documents.rendering.sections import grid_markdown
from documents.rules import decisions, differences
from documents.rules.freezing import Frozen, foreign_records
from documents.rules.independence import hands_in, own_uploads
from documents.states import ReviewStatus, State
from documents.views.common import document_for, refused
from sources.actions import Action
from sources.roles import Role, SignedInRequest, User, roles_of

MOST_PASSED_OVER = 5


def review(request: SignedInRequest, reference: str, number: int | None = None) -> HttpResponse:
    document = document_for(request, reference)
    if number is None:
        latest = document.standing_review() or document.reviews.last()
        return review_page(request, latest) if latest else redirect(document)
    if found := document.reviews.filter(number=number).first():
        return review_page(request, found)
    raise Http404


def review_page(request: SignedInRequest, review: Review, **context: Any) -> HttpResponse:
    document, user = review.document, request.user
    try:
        frozen = review.intact()
    except Refused as refusal:
        return refused(request, document, refusal)
    contents, standing = review.contents(), review.stands()
    in_compliance = Role.COMPLIANCE in roles_of(user)
    hand = hands_in(contents).get(user.pk) if in_compliance and standing else None
    may_act = in_compliance and standing and not hand and document.state != State.ISSUED

    read = review.numbers_read_by(user)
    if may_act and review.number not in read:
        review.log(Action.REVIEW_READ, Actor(user))
    if baseline := review.baseline(read):
        context["changes"] = list(differences.differences(baseline.frozen, frozen, contents))
        context |= {"baseline": baseline, "read_baseline": baseline.number in read}
    changed = {each.key for each in context.get("changes", [])}

    findings = findings_of(review, frozen, contents, user, live=standing and not contents.faults)
    doubted = {entry.key for each in findings for entry in each["entries"]}
    foreign, printout = foreign_records(frozen, contents), frozen["printout"]
    context |= {
        "document": document,
        "contents": contents,
        "review": review,
        "standing": standing,
        "hand": hand,
        "own_uploads": own_uploads(contents, user)
        if may_act and review.status == ReviewStatus.OPEN
        else [],
        "may_act": may_act,
        "may_accept": may_act and not contents.faults,
        "may_decide": may_act and document.state == State.IN_REVIEW,
        "findings": findings,
        "withheld": bool(foreign),
        "unaccepted": sum(not (each["acceptance"] or each["earlier"]) for each in findings),
        "lines": [
            {**line, "changed": key in changed, "doubted": key in doubted}
            | {"comment": review.field_comments.get(key, "")}
            | {"file_only": contents.blueprint.is_file_only(key)}
            | (source_of(contents.entries[key]) if standing else {})
            for key, line in differences.lines_of(frozen, foreign).items()
        ],
        "letterhead": printout["letterhead"],
        "large_print": printout.get("large_print"),
        "client_copy": to_html(printout["client"], printout["charts"], demote=2),
        "confirmation": decisions.CONFIRMATION,
    }
    context["for_the_file"] = [line for line in context["lines"] if line["file_only"]]
    return render(request, "reviews/review.html", context)


def findings_of(
    review: Review, frozen: Frozen, contents: Contents, user: User, *, live: bool
) -> list[dict[str, Any]]:
    """Until the issue, the findings are those that stand now. After it, those that stood then."""
    submitted = [Finding(**each) for each in frozen["findings"]]
    acceptances = {each.finding_id: each for each in review.acceptances.all()}
    live = live and contents.document.state != State.ISSUED
    earlier = review.accepted_before(user) if review.status == ReviewStatus.OPEN else {}
    findings = findings_in(contents) if live else submitted
    ids = {finding.id for finding in findings}
    if not live:
        late = [each for id, each in acceptances.items() if id not in ids]
        findings = findings + [Finding(each.finding_id, False, [], each.message) for each in late]
    return [
        {
            "finding": finding,
            "is_new": finding.id not in {each.id for each in submitted},
            "entries": [contents.entries[key] for key in finding.fields if key in contents.entries],
            "acceptance": acceptances.get(finding.id),
            "earlier": earlier.get(finding.id),
            "reasons": stock_reasons(finding.check),
        }
        for finding in findings
    ]


def source_of(entry: Entry) -> dict[str, Any]:
    others = [
        choice
        for choice in entry.candidates()
        if (choice.record, choice.cell_name) != (entry.record, entry.stored.cell)
    ]
    return {
        "entry": entry,
        "table": to_html(grid_markdown(entry.grid)) if entry.grid else "",
        "passed_over": [(c.record, entry.preview(c)) for c in others[:MOST_PASSED_OVER]],
        "more": max(len(others) - MOST_PASSED_OVER, 0),
    }
