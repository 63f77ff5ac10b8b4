"""What a draft covers: its people, accounts and recommendations, and its date."""

from datetime import date

from documents.choices import Exclusion
from documents.contents import Contents
from documents.contents.rows import DocumentRow, NewSubject, SubjectRow
from documents.refusals import Code, Refused
from sources.models import Client


def lacking(contents: Contents) -> list[NewSubject]:
    """What a new draft, or one on a new blueprint, must be given."""
    first = [recommendation(contents, None)] if "recommendation" in contents.kinds_lacking else []
    return contents.missing_subjects + first


def recommendation(contents: Contents, person: Client | None) -> NewSubject:
    number = 1 + sum(subject.kind == "recommendation" for subject in contents.subjects)
    label = f"Recommendation for {person}" if person else "Recommendation"
    return NewSubject("recommendation", f"R{number}", label, client=person)


def another_recommendation(contents: Contents, person: str) -> NewSubject:
    if "recommendation" not in contents.blueprint.repeats:
        raise Refused(Code.NOT_A_DECLARED_FIELD, "This kind of document has no recommendations.")
    return recommendation(
        contents, find_subject(contents, "person", person).client if person else None
    )


def find_subject(contents: Contents, kind: str, reference: str) -> SubjectRow:
    subjects: list[SubjectRow] = [*contents.subjects, *contents.missing_subjects]
    for subject in subjects:
        if (subject.kind, subject.reference) == (kind, reference):
            return subject
    raise Refused(
        Code.VALUE_NOT_IN_ALLOWED_SET,
        "Choose one of this document’s people, accounts or recommendations.",
    )


def require_dispensable(contents: Contents, subject: SubjectRow, reason: str) -> None:
    if reason not in Exclusion.values:
        code = Code.VALUE_NOT_IN_ALLOWED_SET if reason.strip() else Code.OVERWRITE_WITHOUT_REASON
        raise Refused(code, "Choose a reason for leaving it out.")
    if subject.kind in contents.blueprint.needs and contents.subjects_of(subject.kind) == [subject]:
        raise Refused(Code.NOT_PERMITTED, f"This document needs at least one {subject.kind}.")


def require_after_previous(document: DocumentRow, as_at: date) -> None:
    if document.previous and as_at < document.previous.as_at:
        detail = f"Choose a date after that of {document.previous.reference}."
        raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, detail)
