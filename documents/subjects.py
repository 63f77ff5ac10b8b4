"""What a draft covers: its people, accounts, date and blueprint. Only a person changes these."""

from datetime import date
from typing import TYPE_CHECKING

from documents import guards
from documents.actors import Actor
from documents.contents import Contents
from documents.models.blueprints import StoredBlueprint
from documents.models.fields import Subject
from documents.refusals import Code, Refused
from sources.actions import Action
from sources.models import Client

if TYPE_CHECKING:
    from documents.models import Document


def add_missing(document: "Document") -> None:
    contents = document.contents()
    new = contents.missing_subjects
    if "recommendation" in contents.kinds_lacking:
        new.append(recommendation(contents, None))
    Subject.objects.bulk_create(new)


def recommendation(contents: Contents, person: Client | None) -> Subject:
    number = 1 + sum(subject.kind == "recommendation" for subject in contents.subjects)
    return Subject(
        document=contents.document,
        kind="recommendation",
        reference=f"R{number}",
        label=f"Recommendation for {person}" if person else "Recommendation",
        client=person,
    )


def find_subject(contents: Contents, kind: str, reference: str) -> Subject:
    for subject in (*contents.subjects, *contents.missing_subjects):
        if (subject.kind, subject.reference) == (kind, reference):
            return subject
    raise Refused(
        Code.VALUE_NOT_IN_ALLOWED_SET,
        "Choose one of this document’s people, accounts or recommendations.",
    )


def include_subject(document: "Document", kind: str, reference: str, *, by: Actor) -> None:
    with guards.drafting(document, by, "include_subject") as contents:
        guards.require_person(by)
        subject = find_subject(contents, kind, reference)
        if subject.left_out or not subject.pk:
            subject.left_out = ""
            subject.save()
            document.save_change(Action.SUBJECT_INCLUDED, by, covers=subject.pk)


def leave_out(document: "Document", kind: str, reference: str, reason: str, *, by: Actor) -> None:
    with guards.drafting(document, by, "leave_out") as contents:
        guards.require_person(by)
        subject = find_subject(contents, kind, reference)
        if reason not in Subject.Exclusion.values:
            code = (
                Code.VALUE_NOT_IN_ALLOWED_SET if reason.strip() else Code.OVERWRITE_WITHOUT_REASON
            )
            raise Refused(code, "Choose a reason for leaving it out.")
        if kind in contents.blueprint.needs and contents.subjects_of(kind) == [subject]:
            raise Refused(Code.NOT_PERMITTED, f"This document needs at least one {subject.kind}.")
        if subject.left_out != reason:
            subject.left_out = reason
            subject.save()
            document.save_change(Action.SUBJECT_LEFT_OUT, by, covers=subject.pk, reason=reason)


def add_recommendation(document: "Document", person: str = "", *, by: Actor) -> Subject:
    """Add one for the person with this reference, or for everyone."""
    with guards.drafting(document, by, "add_recommendation") as contents:
        guards.require_person(by)
        if "recommendation" not in contents.blueprint.repeats:
            raise Refused(
                Code.NOT_A_DECLARED_FIELD, "This kind of document has no recommendations."
            )
        subject = recommendation(
            contents, find_subject(contents, "person", person).client if person else None
        )
        subject.save()
        document.save_change(Action.SUBJECT_INCLUDED, by, covers=subject.pk)
        return subject


def move_as_at(document: "Document", as_at: date, *, by: Actor) -> None:
    with guards.drafting(document, by, "move_as_at"):
        guards.require_person(by)
        if document.previous and as_at < document.previous.as_at:
            raise Refused(
                Code.VALUE_NOT_IN_ALLOWED_SET, f"Choose a date after that of {document.previous}."
            )
        if as_at != document.as_at:
            document.as_at = as_at
            document.save_change(Action.AS_AT_MOVED, by, as_at=as_at.isoformat())


def move_to_current_blueprint(document: "Document", *, by: Actor) -> None:
    """Fields keep their citations, and one that no longer fits its slot shows as broken."""
    with guards.drafting(document, by, "move_to_current_blueprint"):
        guards.require_person(by)
        current = StoredBlueprint.current(document.blueprint.name)
        if current != document.blueprint:
            document.blueprint = current
            add_missing(document)
            document.save_change(Action.BLUEPRINT_MOVED, by, blueprint=current.digest)
