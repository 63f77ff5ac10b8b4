"""The transcript as people see it. What has changed comes from results, never from words."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Prefetch, QuerySet

from agent.figures import Figure, figures_in, marked
from agent.models import Call, Reply, Turn
from agent.models.turns import foreign_records
from agent.tools import TOOLS
from documents.models import Document


@dataclass
class ShownCall:
    """One tool call."""

    activity: str
    result: dict[str, Any] | None
    changes: list[dict[str, Any]]

    @property
    def can_undo_together(self) -> bool:
        return all(change["stands"] for change in self.changes)


@dataclass
class Exchange:
    turn: Turn
    withheld: bool
    replies: list[tuple[list[tuple[str, bool]], list[ShownCall]]] = field(default_factory=list)


def transcript(document: Document, turns: list[Turn]) -> list[Exchange]:
    if not turns:
        return []
    foreign = foreign_records(document)
    editions = dict(document.fields.values_list("key", "edition"))
    known: set[Figure] = set()
    exchanges = []
    for turn in turns:
        exchanges.append(exchange := Exchange(turn, turn.is_withheld(foreign)))
        for reply in [] if exchange.withheld else turn.replies.all():
            calls = reply.calls.all()
            words = marked(reply.text.strip(), known) if reply.text.strip() else []
            exchange.replies.append((words, [line(call, editions) for call in calls]))
            for result in filter(None, (call.result for call in calls)):
                # A refusal's `fields` may be the model's own text, which verifies nothing.
                known.update(figures_in(result if result["ok"] else result["detail"]))
    return exchanges


def with_replies(document: Document) -> QuerySet[Turn]:
    replies = Prefetch("replies", Reply.objects.defer("items").prefetch_related("calls"))
    return Turn.objects.filter(document=document).select_related("user").prefetch_related(replies)


def line(call: Call, editions: dict[str, int]) -> ShownCall:
    changes = []
    for change in (call.result or {}).get("changed", []):
        stands = editions.get(change["key"]) == change["edition"]
        changes.append(change | {"stands": stands, "can_undo": stands and change["can_undo"]})
    activity = TOOLS[call.name].activity if call.name in TOOLS else "A tool that does not exist"
    return ShownCall(activity, call.result, changes)
