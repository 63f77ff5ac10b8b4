"""Changing a draft's fields. These are methods of Document, and none takes a value."""

from datetime import date
from typing import TYPE_CHECKING

from documents import guards
from documents.actors import Actor, Reason
from documents.blueprints.schema import Derived, Negotiated, Sourced, Table
from documents.changes import Change, Changes
from documents.contents import Contents, Entry, choosing, slots
from documents.contents.slots import Choice
from documents.models.fields import Field
from documents.refusals import Code, PageOutOfDate, Refused
from sources.kinds import Kind
from sources.models import Record

if TYPE_CHECKING:
    from documents.models import Document


def point_field_at_record(
    document: "Document",
    field_key: str,
    source_id: str,
    record_id: str,
    record_field: str,
    reason: str,
    *,
    by: Actor,
    as_of: date | None = None,
    note: str = "",
) -> list[Change]:
    """Cite one cell. `as_of` picks among records that share an id."""
    with guards.drafting(document, by, "point_field_at_record") as contents:
        entry = guards.require_declared(contents, field_key)
        changes = Changes(contents, by, guards.require_reason(reason, (entry.key,)), note)
        record = find_record(contents, source_id, record_id, as_of, entry)
        choice = require_fit(entry, record, record_field)
        if by.assistant and record.kind == Kind.STATEMENT:
            require_last_word(entry, record)
        changes.cite(entry, choice)
        return changes.save("field_pointed")


def choose_option(
    document: "Document", field_key: str, option: str, reason: str, *, by: Actor, note: str = ""
) -> list[Change]:
    with guards.drafting(document, by, "choose_option") as contents:
        entry = guards.require_declared(contents, field_key)
        spec = require_negotiated(entry, by)
        changes = Changes(contents, by, guards.require_reason(reason, (entry.key,)), note)
        require_option(entry, spec, option)
        changes.put(entry, Field(value=option))
        return changes.save("option_chosen")


def clear_field(
    document: "Document", field_key: str, reason: str, *, by: Actor, note: str = ""
) -> list[Change]:
    with guards.drafting(document, by, "clear_field") as contents:
        entry = guards.require_declared(contents, field_key)
        guards.require_clearable(entry, by)
        if isinstance(entry.spec, Derived):
            raise Refused(
                Code.NOT_PERMITTED,
                f"{entry.title} is worked out from other fields. Clear those.",
                [entry.key],
            )
        if isinstance(entry.spec, Negotiated):
            require_negotiated(entry, by)
        changes = Changes(contents, by, guards.require_reason(reason, (entry.key,)), note)
        changes.put(entry, Field())
        return changes.save("field_cleared")


def fill_from_sources(document: "Document", *, by: Actor) -> list[Change]:
    """Fill each blank that exactly one record fits best. It never chooses an option."""
    with guards.drafting(document, by, "fill_from_sources") as contents:
        changes = Changes(contents, by, Reason.INITIAL_POPULATION, by_rule=True)
        for entry in contents.entries.values():
            if (
                entry.shown
                and not entry.filled
                and isinstance(choice := choosing.best(entry), Choice)
            ):
                changes.cite(entry, choice)
        return changes.save("filled_from_sources")


def use_valuation(
    document: "Document",
    source_id: str,
    record_id: str,
    reason: str,
    *,
    by: Actor,
    as_of: date | None = None,
    note: str = "",
) -> list[Change]:
    """Move every field that is read from this account's valuation to this one."""
    with guards.drafting(document, by, "use_valuation") as contents:
        changes = Changes(contents, by, guards.require_reason(reason), note, by_rule=True)
        valuation = find_record(contents, source_id, record_id, as_of)
        entries = [
            entry for entry in contents.entries.values() if choosing.moves_with(entry, valuation)
        ]
        if valuation.kind != Kind.VALUATION or not entries:
            raise Refused(
                Code.WRONG_RECORD_FOR_FIELD, "Name a valuation of one of this document’s accounts."
            )
        for entry in entries:
            choice = choosing.best(entry, valuation)
            if isinstance(choice, Choice):
                if entry.required or not entry.was_cleared:
                    changes.cite(entry, choice)
            elif not entry.absence and entry.may_be_cleared_by(by):
                changes.put(entry, Field())  # Otherwise it would still show the other valuation.
        return changes.save("valuation_used")


def take_new_values(document: "Document", *, by: Actor) -> list[Change]:
    """Read broken citations again, and move to wording that has succeeded what is cited."""
    with guards.drafting(document, by, "take_new_values") as contents:
        changes = Changes(contents, by, Reason.SOURCE_RESTATED, by_rule=True)
        for entry in contents.entries.values():
            if not (entry.shown and entry.record):
                continue
            if entry.newer_wording:
                changes.cite(entry, entry.newer_wording, Reason.NEWER_RECORD)
            elif entry.broken or entry.newly_classified:
                choice = choosing.same_again(entry) or choosing.best(entry)
                if isinstance(choice, Choice):
                    changes.cite(entry, choice)
                elif entry.may_be_cleared_by(by):
                    changes.put(entry, Field())
        return changes.save("new_values_taken")


def undo(document: "Document", edition: int, field_key: str = "", *, by: Actor) -> list[Change]:
    """Put back what one edition changed, or one field of it, through the same checks."""
    with guards.drafting(document, by, "undo") as contents:
        guards.require_person(by)
        changes = Changes(contents, by, Reason.ADVISER_REQUEST)
        history = list(
            Field.history.filter(document=document, edition__lte=edition).order_by("history_id")
        )
        before = {row.key: row for row in history if row.edition < edition}
        records = Record.objects.readable().in_bulk(
            {row.record_id for row in before.values()} - {None}
        )
        for key in (
            [field_key] if field_key else [row.key for row in history if row.edition == edition]
        ):
            entry = guards.require_declared(contents, key)
            if entry.stored.edition != edition:
                raise PageOutOfDate(
                    f"Nothing was undone, because {entry.title} has since become {entry.display}."
                )
            old = before.get(key, Field())
            if old.record_id:
                changes.cite(entry, require_fit(entry, records[old.record_id], old.cell))
            elif old.value:
                require_option(entry, require_negotiated(entry, by), old.value)
                changes.put(entry, Field(value=old.value))
            elif field_key or entry.may_be_cleared_by(by):
                guards.require_clearable(entry, by)
                changes.put(entry, Field())
        return changes.save("change_undone")


def find_record(
    contents: Contents,
    source_id: str,
    record_id: str,
    as_of: date | None,
    entry: Entry | None = None,
) -> Record:
    records = [r for r in contents.library.named(source_id, record_id) if as_of in (None, r.as_of)]
    if not records:
        raise no_such_record(entry)
    return max(
        records, key=lambda record: (bool(entry and choosing.prefers(entry, record)), record.as_of)
    )


def no_such_record(entry: Entry | None) -> Refused:
    # Another client's record reads the same as none, so that nobody learns that it exists.
    return Refused(
        Code.CITATION_RESOLVES_TO_NO_RECORD,
        "This client has no such record. Use the source id and record id of a listed record.",
        [entry.key] if entry else [],
    )


def require_fit(entry: Entry, record: Record, cell_name: str) -> Choice:
    if record.withdrawn or not entry.contents.library.owns(record):
        raise no_such_record(entry)
    if not isinstance(entry.spec, Table) and cell_name not in record.cells:
        detail = f"{record.record_id} has no such cell. Its cells are: {', '.join(record.cells)}."
        raise Refused(Code.CITATION_RESOLVES_TO_NO_RECORD, detail, [entry.key])
    choice = Choice(record, None if isinstance(entry.spec, Table) else record.cells[cell_name])
    if misfit := slots.misfit(entry, choice):
        code = (
            Code.REGULATED_FIELD_LOCKED if entry.section.regulated else Code.WRONG_RECORD_FOR_FIELD
        )
        raise Refused(code, f"{entry.title} cannot cite that. {misfit}", [entry.key])
    return choice


def require_last_word(entry: Entry, statement: Record) -> None:
    """The assistant may put back a statement that was cleared, but not one that was replaced."""
    chosen = Field.history.filter(
        document=entry.contents.document, key=entry.key, record__isnull=False, by_assistant=False
    )
    if chosen.latest("history_id").record_id != statement.pk:
        raise Refused(
            Code.NOT_PERMITTED,
            "The adviser has replaced that statement, and only they can go back to it.",
            [entry.key],
        )


def require_negotiated(entry: Entry, by: Actor) -> Negotiated:
    if entry.section.regulated:
        detail = (
            f"{entry.title} is regulated, so it is printed exactly as its record has it. "
            "To change it, ask Compliance."
        )
        raise Refused(Code.FREE_TEXT_INTO_REGULATED_SECTION, detail, [entry.key])
    if not isinstance(entry.spec, Negotiated):
        origin = (
            "a record, so cite one" if isinstance(entry.spec, Sourced | Table) else "other fields"
        )
        raise Refused(
            Code.FREE_TEXT_INTO_SOURCED_FIELD,
            f"{entry.title} takes no typed value. It comes from {origin}.",
            [entry.key],
        )
    if entry.spec.person_only:
        guards.require_person(by, (entry.key,))
    return entry.spec


def require_option(entry: Entry, spec: Negotiated, option: str) -> None:
    if option not in spec.options:
        raise Refused(
            Code.VALUE_NOT_IN_ALLOWED_SET,
            f"{entry.title} takes one of: {', '.join(spec.options)}.",
            [entry.key],
        )
