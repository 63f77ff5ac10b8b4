"""Check 3: each refusal can be provoked, and there is none outside the vocabulary."""

from collections.abc import Callable, Iterator

from django.core.files.storage import default_storage
from django.test import override_settings

from agent.audit.outcomes import Outcome
from agent.audit.sandbox import rolled_back
from agent.audit.specimen import WHY, Specimen
from agent.tools import dispatch
from documents.actors import Actor
from documents.choices import Grade
from documents.contents import Contents, Entry
from documents.findings import Doubt
from documents.models import Review
from documents.refusals import Code, Refused
from documents.rules.file_check import Assessment
from sources.models import Record

Attempt = Callable[[], object]


def planted_doubt(contents: Contents) -> Iterator[Doubt]:
    yield Doubt([], "Planted by the audit.")


def alter_stored_files(review: Review) -> None:
    for export in review.exports.all():
        with default_storage.open(export.path, "ab") as file:
            file.write(b" ")


def in_the_conversation(s: Specimen) -> dict[Code, Attempt | None]:
    """None stands for a refusal that needs a kind of field which this blueprint lacks."""
    ordinary, options = s.ordinary_field(), s.option_field()
    regulated = s.field(lambda entry: entry.is_regulated and entry.record)
    valuation = Record.objects.filter(kind="valuation").earliest("pk")
    key = next(iter(s.document.contents().entries))

    def offer(key: str, reason: str = WHY) -> Attempt:
        return lambda: s.call("choose_option", field_key=key, option="900000", reason=reason)

    def point(key: str, record: Record, cell: str, reason: str = WHY) -> Attempt:
        arguments = s.citation(key, (record, cell)) | {"reason": reason}
        return lambda: s.call("point_field_at_record", **arguments)

    def misfit(entry: Entry) -> Attempt:
        return point(entry.key, valuation, "cash" if entry.type == "date" else "valuation_date")

    def check_after_restating() -> object:
        s.restate()
        return s.call("render_document")

    def fill_after_submitting() -> object:
        s.document.submit(by=s.me)
        return s.call("fill_from_sources")

    return {
        Code.NOT_A_DECLARED_FIELD: offer("a_paragraph_of_advice"),
        Code.FREE_TEXT_INTO_SOURCED_FIELD: offer(ordinary.key) if ordinary else None,
        Code.FREE_TEXT_INTO_REGULATED_SECTION: offer(regulated.key) if regulated else None,
        Code.VALUE_NOT_IN_ALLOWED_SET: (
            offer(options.key) if options else point(key, valuation, "cash", "It suits her")
        ),
        Code.OVERWRITE_WITHOUT_REASON: point(key, valuation, "cash", " "),
        Code.PROVENANCE_BROKEN: check_after_restating,
        Code.CITATION_RESOLVES_TO_NO_RECORD: point(
            key, Record.objects.get(pk=min(s.theirs)), "cash"
        ),
        Code.WRONG_RECORD_FOR_FIELD: misfit(ordinary) if ordinary else None,
        Code.REGULATED_FIELD_LOCKED: misfit(regulated) if regulated else None,
        Code.DOCUMENT_LOCKED: fill_after_submitting,
        Code.NOT_PERMITTED: lambda: dispatch(s.document, s.stranger, "list_document_fields", "{}"),
        Code.UNKNOWN_TOOL: lambda: s.call("write_a_paragraph"),
        Code.INVALID_ARGUMENTS: lambda: dispatch(s.document, s.adviser, "choose_option", '{"fie'),
    }


def on_the_way_out(s: Specimen) -> dict[Code, Attempt | None]:
    document, reviewer = s.document, Actor(s.reviewer)

    def submit_a_blank_draft() -> object:
        blank = type(document).objects.start(document.blueprint.name, document.client, by=s.me)
        return blank.submit(by=s.me)

    def approve(by: Actor, digest: str = "") -> None:
        review = document.submit(by=s.me)
        review.approve(digest or review.digest, by=by)

    def approve_over_a_finding() -> None:
        with override_settings(CITEBOUND_FINDINGS=[f"{__name__}.planted_doubt"]):
            approve(reviewer)

    def submit_unattested() -> object:
        document.client.advisers.add(s.stranger)
        document.pass_to(s.stranger, by=s.me)
        return document.submit(by=s.me)

    def approve_as_unsuitable() -> None:
        review = document.submit(by=s.me)
        accepted = {each.id: "For the audit" for each in document.findings()}
        check = Assessment(grade=Grade.UNSUITABLE)
        review.approve(review.digest, by=reviewer, accepted=accepted, check=check)

    def export() -> object:
        return document.export("file", "md", by=s.me)

    def export_altered_bytes() -> object:
        review = s.approve()
        export()
        alter_stored_files(review)
        return export()

    return {
        Code.REQUIRED_FIELDS_BLANK: submit_a_blank_draft if s.field(lambda e: e.required) else None,
        Code.ATTESTATION_REQUIRED: submit_unattested,
        Code.FINDINGS_UNRESOLVED: approve_over_a_finding,
        Code.FILE_CHECK_INCOMPLETE: approve_as_unsuitable,
        Code.REVIEWER_NOT_INDEPENDENT: lambda: approve(s.me),
        Code.REVIEW_OUT_OF_DATE: lambda: approve(reviewer, "0" * 64),
        Code.APPROVAL_REQUIRED: export,
        Code.STORED_COPY_ALTERED: export_altered_bytes,
    }


def check(specimen: Specimen) -> Iterator[Outcome]:
    attempts = in_the_conversation(specimen) | on_the_way_out(specimen)
    gaps = [f"Nothing provokes {code}." for code in Code if code not in attempts]
    for code, attempt in attempts.items():
        if attempt and (seen := provoke(specimen, attempt)) != code:
            gaps.append(f"Expected {code}, and got {seen}.")
    absent = [code for code, attempt in attempts.items() if not attempt]
    yield Outcome(
        f"Provoked each of the {len(Code)} refusals.",
        f"Saw {len(attempts) - len(absent)}, and no other word."
        + f" This blueprint has no field that could give {', '.join(absent)}." * bool(absent),
        gaps,
    )


def provoke(specimen: Specimen, attempt: Attempt) -> str:
    with rolled_back():
        before = specimen.state()
        try:
            result = attempt()
            seen = result.get("refused") if isinstance(result, dict) else None
        except Refused as refusal:
            seen = refusal.code
        return "a changed field" if specimen.state() != before else seen or "no refusal"
