"""Findings: the machine's doubts about a document whose citations are all valid."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import TypeAlias

from django.conf import settings
from django.db.models import Model
from django.utils.module_loading import import_string

from documents.contents import Contents, Entry


@dataclass(frozen=True)
class Finding:
    id: str  # The check's name and a hash of the values, so an acceptance holds for those only.
    blocks: bool
    fields: list[str]
    message: str

    @property
    def check(self) -> str:
        return self.id.partition(":")[0]


@dataclass(frozen=True)
class Doubt:
    """What a check yields. One that does not block needs a reviewer's acceptance."""

    entries: list[Entry]
    message: str
    blocks: bool = False
    # All that the message reports besides the entries' values, unformatted. Without these, the
    # message itself is hashed, and a change to its words voids an acceptance.
    facts: Sequence[object] | None = None


Check: TypeAlias = Callable[[Contents], Iterable[Doubt]]


def findings_in(contents: Contents) -> list[Finding]:
    """The findings that stand now, with those that block first."""
    found, earlier = {}, cache(contents.background.earlier_findings)
    for path in settings.CITEBOUND_FINDINGS:
        check: Check = import_string(path)
        for doubt in check(contents):
            name = path.rpartition(".")[2]
            id = id_of(name, doubt.message if doubt.facts is None else doubt.facts, doubt)
            if doubt.facts is not None and not doubt.blocks:
                id = id_already_given(name, doubt, earlier()) or id
            found[id] = Finding(id, doubt.blocks, [e.key for e in doubt.entries], doubt.message)
    return sorted(found.values(), key=lambda finding: not finding.blocks)


def id_of(check: str, said: object, doubt: Doubt) -> str:
    values = [
        [e.key, e.stored.record_id, e.value, e.stored.rows, *filter(None, [e.stored.parts])]
        for e in doubt.entries
    ]
    text = json.dumps([said, values], sort_keys=True, default=unformatted)
    return f"{check}:{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def unformatted(fact: object) -> object:
    if isinstance(fact, Decimal):
        return f"{fact.normalize():f}"
    return fact.pk if isinstance(fact, Model) else str(fact)


def id_already_given(check: str, doubt: Doubt, earlier: list[tuple[str, str]]) -> str:
    """Release 0.1.0 hashed the message. Its id holds while the same is said of the same values."""

    def words(message: str) -> list[str]:
        return sorted(re.findall(r"\w+", message))

    alike = (
        id
        for id, message in earlier
        if words(message) == words(doubt.message) and id == id_of(check, message, doubt)
    )
    return next(alike, "")
