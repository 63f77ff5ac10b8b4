"""The checks that stand before a change. Each one raises, and pages ask the same ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.db import transaction

from documents.actors import Actor, Reason
from documents.contents import Contents, Entry
from documents.refusals import Code, PageOutOfDate, Refused
from documents.revisions import revisions
from documents.states import State
from sources.actions import Action
from sources.locks import hold_records_still, lock_records_for_change
from sources.models import Client

if TYPE_CHECKING:
    from documents.models import Document


@contextmanager
def locked(
    document: "Document", by: Actor, action: str, *, writes_records: bool = False
) -> Iterator[None]:
    """One transaction over a freshly read document, in which no record can change."""
    try:
        with transaction.atomic():
            lock_records_for_change() if writes_records else hold_records_still()
            document.lock()
            yield
    except Refused as refusal:
        log_refusal(document, by, action, refusal)
        raise


def log_refusal(document: "Document", by: Actor, action: str, refusal: Refused) -> None:
    # An undeclared key is the caller's own text, which the log must not hold.
    fields = [] if refusal.code == Code.NOT_A_DECLARED_FIELD else refusal.fields
    document.log(Action.REFUSED, by, attempted=action, code=refusal.code, fields=fields)


@contextmanager
def drafting(
    document: "Document", by: Actor, action: str, *, writes_records: bool = False
) -> Iterator[Contents]:
    """`locked`, for an adviser's change to a draft."""
    with locked(document, by, action, writes_records=writes_records):
        require_adviser(document.client, by)
        require_draft(document)
        require_fresh_page(document, by)
        yield document.contents()


def require_adviser(client: Client, by: Actor) -> None:
    if not client.is_advised_by(by.user):
        raise Refused(
            Code.NOT_PERMITTED, "Only this client’s advisers can do that. An admin assigns them."
        )


def require_person(by: Actor, fields: tuple[str, ...] = ()) -> None:
    if by.assistant:
        raise Refused(
            Code.NOT_PERMITTED,
            "Only a person can do that. The adviser does it on the page.",
            fields,
        )


def require_draft(document: "Document") -> None:
    if document.state != State.DRAFT:
        remedy = (
            "Start a new one."
            if document.state == State.CANCELLED
            else "Its adviser must reopen it first."
        )
        raise Refused(
            Code.DOCUMENT_LOCKED,
            f"This document is {document.get_state_display().lower()}. {remedy}",
        )


def require_fresh_page(document: "Document", by: Actor) -> None:
    if by.seen is None or by.seen == document.edition:
        return
    missed = [
        f"{revision.author} changed {revision.label} from {revision.before} to {revision.after}."
        for revision in revisions(document.contents())
        if revision.edition > by.seen
    ]
    what = (
        " ".join(missed[-5:])
        or f"Its scope or state changed, and it is now {document.get_state_display().lower()}."
    )
    more = f" There were {len(missed) - 5} other changes." if len(missed) > 5 else ""
    raise PageOutOfDate(
        f"Nothing was saved, because the document changed after you opened this page. {what}{more}"
    )


def require_reason(reason: str, fields: tuple[str, ...] = ()) -> Reason:
    choices = f"Give one of: {', '.join(Reason.values)}."
    if not reason or not reason.strip():
        raise Refused(Code.OVERWRITE_WITHOUT_REASON, f"A change needs a reason. {choices}", fields)
    if reason not in Reason.values:
        raise Refused(
            Code.VALUE_NOT_IN_ALLOWED_SET, f"That is not a listed reason. {choices}", fields
        )
    return Reason(reason)


def require_declared(contents: Contents, key: str) -> Entry:
    if key not in contents.entries:
        raise Refused(
            Code.NOT_A_DECLARED_FIELD,
            "This document has no such field, and no field takes free text. "
            "Use a listed field key.",
            [key],
        )
    return contents.entries[key]


def require_clearable(entry: Entry, by: Actor) -> None:
    if not entry.may_be_cleared_by(by):
        raise Refused(
            Code.REGULATED_FIELD_LOCKED,
            f"{entry.title} is regulated. Only a person can clear such a field, "
            "and only if it is optional.",
            [entry.key],
        )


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
    if broken := contents.broken:
        details = " ".join(f"{entry.title} ({entry.key}): {entry.broken}" for entry in broken)
        raise Refused(
            Code.PROVENANCE_BROKEN,
            f"{details} The adviser must take the new values or cite other records, in a draft.",
            [entry.key for entry in broken],
        )
