"""References to fields that would print as they were typed."""

import re
from collections.abc import Iterable

from documents.blueprints.schema import SLOT, Blueprint

# All that its writer can have meant as a reference, with spare spaces, capitals or braces.
BRACED = re.compile(r"\{+\s*([A-Za-z][\w @./-]*?)\s*\}+")


def mistyped(text: str) -> dict[str, str]:
    """Each reference that is not written as one, with the key that it would name."""
    return {
        each[0]: re.sub(r"^[^@]*", lambda key: key[0].lower().replace(" ", "_"), each[1])
        for each in BRACED.finditer(text)
        if not SLOT.fullmatch(each[0])
    }


def fault_in_wording(text: str, blueprints: Iterable[Blueprint]) -> str:
    known = {
        key
        for blueprint in blueprints
        for key, spec in blueprint.fields.items()
        if spec.fits_in_a_sentence
    }
    for typed, key in mistyped(text).items():
        if key in known:
            return f"{typed} would be printed as it is. Write {{{key}}}."
    for typed in (each[0] for each in BRACED.finditer(text)):
        if typed[1:-1].partition("@")[0] not in known:
            return f"{typed} names no field that a sentence can take, so no letter could print it."
    return ""


def stopped_by(record_id: str, text: str, blueprints: Iterable[Blueprint]) -> list[str]:
    """The titles of the blueprints that print this wording and lack a field that it refers to."""
    keys = {key.partition("@")[0] for key in SLOT.findall(text or "")}
    return [
        blueprint.title
        for blueprint in blueprints
        if not keys <= blueprint.fields.keys()
        and any(f.kind == "sourced" and f.record_id == record_id for f in blueprint.fields.values())
    ]
