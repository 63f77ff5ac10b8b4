"""An adviser's own words. They become records with a named author, and no tool writes one."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, TypeAlias

from documents.actors import Actor
from documents.blueprints.schema import ABSENCES
from documents.contents import Contents, Entry
from documents.contents.clauses import occasion
from documents.refusals import Code, Refused
from documents.rules import guards
from sources.cells import Cell
from sources.installed import STATEMENTS
from sources.kinds import KINDS, Kind
from sources.vocabulary import type_of

Words: TypeAlias = str | date | Decimal | bytes  # The bytes are a picture, as a PNG.
PYTHON_TYPES: dict[str, type] = {"text": str, "date": date}


@dataclass(frozen=True)
class Statement:
    entry: Entry
    topic: str
    cell: Cell
    picture: bytes = b""  # Its cell holds the hash.

    def as_record(self, number: int) -> dict[str, Any]:
        """The columns of its record. `number` is its place among one edition's statements."""
        document, subject = self.entry.contents.document, self.entry.subject
        part = f"{document.reference.removeprefix('DOC-')}-{document.edition + 1}.{number}"
        written_for = {"topic": self.topic, "document": document.reference, "field": self.entry.key}
        if about := occasion(self.entry):
            written_for["occasion"] = about
        person = subject.client_id if subject and subject.kind == "person" else None
        return {
            "source_id": STATEMENTS,
            "record_id": KINDS[Kind.STATEMENT].record_id(part=part),
            "kind": Kind.STATEMENT,
            "client_id": person or document.client_id,
            "account_id": subject.account_id if subject else None,
            "cells": [self.cell, *(Cell.typed(*each) for each in written_for.items())],
        }


def written(contents: Contents, values: Mapping[str, Words], by: Actor) -> Iterator[Statement]:
    """The statements that are new, one at a time, since each can refer to the one before."""
    guards.require_person(by)
    for key, value in values.items():
        entry = require_still_theirs(contents, key)
        require_words(entry, value)
        picture = value if isinstance(value, bytes) else b""
        said = hashlib.sha256(picture).hexdigest() if picture else value
        cell = Cell.typed(entry.spec.usual_meaning, said, contents.currency_of(entry.subject))
        if cell.value != entry.stored.value or entry.broken:
            yield Statement(entry, entry.spec.topic, cell, picture)


def absent(contents: Contents, key: str, absence: str, by: Actor) -> Iterator[Statement]:
    guards.require_person(by)
    entry = require_still_theirs(contents, key)
    if absence not in entry.absences:
        raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, f"{entry.title} needs a record.", [key])
    if entry.absence != absence or entry.broken:
        yield Statement(entry, "absence", Cell.typed("absence", ABSENCES[absence]))


def require_still_theirs(contents: Contents, key: str) -> Entry:
    entry = guards.require_declared(contents, key)
    if entry.subject and entry.subject in contents.gone:
        detail = f"That {entry.subject.kind} is no longer this client’s. Take the new values."
        raise Refused(Code.NOT_PERMITTED, detail, [key])
    return entry


def require_words(entry: Entry, value: object) -> None:
    if not entry.takes_statement:
        code = (
            Code.FREE_TEXT_INTO_REGULATED_SECTION
            if entry.is_regulated
            else Code.FREE_TEXT_INTO_SOURCED_FIELD
        )
        raise Refused(code, f"{entry.title} does not take a statement.", [entry.key])
    type = type_of(entry.spec.usual_meaning)
    if entry.spec.usual_meaning == "picture":
        if not (isinstance(value, bytes) and value.startswith(b"\x89PNG")):
            raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, f"{entry.title} takes a PNG.", [entry.key])
    elif not isinstance(value, PYTHON_TYPES.get(type, Decimal)) or not str(value).strip():
        detail = f"{entry.title} takes a value of type {type}."
        raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, detail, [entry.key])
