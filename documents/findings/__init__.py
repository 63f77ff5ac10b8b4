"""Findings: the machine's doubts about a document whose citations are all valid."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from django.conf import settings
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


Check: TypeAlias = Callable[[Contents], Iterable[Doubt]]


def findings_in(contents: Contents) -> list[Finding]:
    """The findings that stand now, with those that block first."""
    found = {}
    for path in settings.CITEBOUND_FINDINGS:
        check: Check = import_string(path)
        for doubt in check(contents):
            values = [(e.key, e.stored.record_id, e.value, e.stored.rows) for e in doubt.entries]
            digest = hashlib.sha256(json.dumps([doubt.message, values], sort_keys=True).encode())
            id = f"{path.rpartition('.')[2]}:{digest.hexdigest()[:12]}"
            found[id] = Finding(id, doubt.blocks, [e.key for e in doubt.entries], doubt.message)
    return sorted(found.values(), key=lambda finding: not finding.blocks)
