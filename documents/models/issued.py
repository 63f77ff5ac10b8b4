"""An issued version, read from its frozen review, whatever its document has done since."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from documents.contents.rows import DocumentRow
from documents.models.fields import Subject
from documents.rules.freezing import Frozen
from documents.states import State
from sources.models import Client
from sources.roles import User


@dataclass
class IssuedVersion:
    """Stands in for the document's row."""

    reference: str
    chain: str
    client: Client
    client_id: int
    adviser: User
    adviser_id: int
    blueprint_id: str
    as_at: date
    version: int
    edition: int
    printed: list[str]
    prepared: int | None
    dated: date
    state: str = State.ISSUED

    @classmethod
    def of(cls, document: DocumentRow, frozen: Frozen) -> "IssuedVersion":
        return cls(
            reference=document.reference,
            chain=document.chain,
            client=document.client,
            client_id=document.client_id,
            adviser=document.adviser,
            adviser_id=document.adviser_id,
            blueprint_id=frozen["blueprint"],
            as_at=date.fromisoformat(frozen["as_at"]),
            version=frozen["version"],
            edition=frozen["edition"],
            printed=[line["key"] for line in frozen["lines"]],
            prepared=document.prepared,
            dated=date.fromisoformat(frozen.get("dated", frozen["as_at"])),
        )


def scope_of(frozen: Frozen, subjects: Iterable[Subject]) -> list[Subject]:
    """The subjects as the version had them, under the ids of the document's rows. None is saved."""
    now = {(each.kind, each.reference): each for each in subjects}
    if "scope" in frozen:
        ids = {key: each.pk for key, each in now.items()}
        scope = [Subject(pk=ids.get((s["kind"], s["reference"])), **s) for s in frozen["scope"]]
        for position, each in enumerate((s for s in scope if s.kind == "recommendation"), 1):
            each.position = position
        return scope
    # Release 0.1.0 froze only the keys of the fields, which name what was covered.
    covered = {line["key"].partition("@")[2] for line in frozen["lines"]}
    for each in now.values():
        each.left_out = "" if each.reference in covered else each.left_out
    return [each for each in now.values() if each.reference in covered or each.left_out]
