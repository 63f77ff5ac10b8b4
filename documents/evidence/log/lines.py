"""Events as lines that a person can read."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from documents.evidence.log.details import details_of
from documents.evidence.log.mentions import Mentions
from documents.evidence.log.phrases import phrase_for
from documents.evidence.log.topics import Topic, topic_of
from documents.models import Document
from sources.models import AuditEvent

CHUNK = 500


@dataclass(frozen=True)
class Line:
    """All of it is plain text, some of which people typed."""

    event: AuditEvent
    topic: Topic
    what: str
    person: str  # Blank when Citebound itself acted.
    details: list[str]

    @property
    def who(self) -> str:
        who = self.person or "Citebound"
        return f"The assistant, for {who}" if self.event.assistant else who

    @property
    def detail(self) -> str:
        return " · ".join(self.details)


def lines_of(events: Iterable[AuditEvent]) -> list[Line]:
    """The number of queries depends on the kinds of event, and not on how many there are."""
    rows = Mentions(list(events))
    topics = {chain: topic_of(chain, rows) for chain in {each.subject for each in rows.events}}
    return [
        Line(
            event,
            topics[event.subject],
            phrase_for(event.action),
            rows.person(event.user_id) if event.user_id else "",
            details_of(event, rows),
        )
        for event in rows.events
    ]


def lines_of_document(document: Document) -> list[Line]:
    """Its whole chain, oldest first. The caller decides who may read it."""
    return lines_of(AuditEvent.objects.filter(subject=document.chain).order_by("sequence"))


class ReadAhead:
    """For a caller that takes a long list one event at a time, in order of id."""

    def __init__(self, events: QuerySet[AuditEvent]) -> None:
        self.events = events
        self.read: dict[int, Line] = {}

    @cached_property
    def ids(self) -> list[int]:
        return sorted(self.events.values_list("pk", flat=True))

    def line_of(self, event: AuditEvent) -> Line:
        if event.pk not in self.read:
            start = bisect_right(self.ids, event.pk)
            chunk = AuditEvent.objects.filter(pk__in=[event.pk, *self.ids[start : start + CHUNK]])
            self.read = {line.event.pk: line for line in lines_of(chunk)}
        return self.read[event.pk]
