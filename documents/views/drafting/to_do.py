"""What is left to do in a draft, as one short list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.urls import reverse
from django.utils.text import Truncator

from documents.contents import Contents, Entry
from documents.findings import Finding, findings_in
from documents.models import Document, KeptWords
from documents.models.comments import comments_on
from documents.models.kept import Box
from documents.rules import readiness
from documents.rules.independence import ONLOOKING
from documents.views.drafting.addresses import next_to_write, section_url, waiting_in, writing_url
from sources.actions import Action
from sources.models import AuditEvent


@dataclass(frozen=True)
class Task:
    title: str
    detail: str
    url: str
    opens: str = ""  # "section" or "source", where it opens in the page.


class ToDo:
    def __init__(
        self, document: Document, contents: Contents, kept: dict[tuple[str, str], KeptWords]
    ) -> None:
        self.document, self.contents = document, contents
        self.findings: list[Finding] = findings_in(contents)
        self.obstacle = readiness.obstacle(contents, self.findings)
        self.last_review = document.reviews.select_related("sent_back").last()
        self.comments = list(comments_on(self.last_review, contents))
        self.unattested = unattested(contents, kept)
        self.tasks = [*self.request_for_changes(), *self.blanks()]
        self.to_write = next_to_write(contents)

    @property
    def count(self) -> int:
        """Less the findings that a reviewer can accept."""
        contents = self.contents
        return (
            len(self.tasks)
            + sum(not each.is_answered for each in self.comments)
            + sum(each.blocks for each in self.findings)
            + bool(contents.gone or contents.out_of_date)
            + bool(contents.fillable)
        )

    def request_for_changes(self) -> Iterator[Task]:
        """What a reviewer said of the whole, until something has been changed."""
        asked = self.last_review and self.last_review.request_for_changes
        if asked and asked.comment and not self.is_changed_since_review():
            url = f"{self.document.get_absolute_url()}#returned"
            yield Task(
                f"{asked.by_name} asks for a change", Truncator(asked.comment).chars(100), url
            )

    def is_changed_since_review(self) -> bool:
        events = AuditEvent.objects.filter(subject=self.document.chain).exclude(
            action__in=[*ONLOOKING, Action.HANDED_BACK, Action.HANDED_OVER]
        )
        return events.latest("sequence").action != Action.SUBMITTED

    def blanks(self) -> Iterator[Task]:
        """A task for each section, and for each way in which its blanks are filled."""
        contents, reference = self.contents, self.document.reference
        for kind in contents.kinds_lacking:
            url = reverse("documents:scope", args=[reference])
            yield Task("Scope", f"It needs at least one {kind}.", url)
        unsourced = {e for e in contents.required_blank if not e.is_advisers} - set(
            contents.fillable
        )
        for number, block in enumerate(contents.blocks):
            if lacking := [each for each in block.entries if each in unsourced]:
                url = reverse("documents:field", args=[reference, lacking[0].key])
                yield Task(block.name, f"No record is cited for: {labels(lacking)}.", url, "source")
            if typed := [each for each in block.entries if each in self.unattested]:
                url = writing_url(contents, typed[0])
                yield Task(block.name, f"Typed, and not attested: {labels(typed)}.", url, "section")
            elif waiting := waiting_in(block):
                url = section_url(contents, number, waiting[0].key)
                yield Task(block.name, f"{labels(waiting)}.", url, "section")


def unattested(contents: Contents, kept: Iterable[tuple[str, str]]) -> list[Entry]:
    """The fields in which something has been typed, and for which there is still a box."""
    entries = (contents.entries.get(about) for box, about in kept if box == Box.FIELD)
    return [each for each in entries if each and each.is_advisers]


def labels(entries: Iterable[Entry]) -> str:
    return "; ".join(each.spec.label for each in entries)
