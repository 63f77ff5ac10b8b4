"""What has changed since a reviewer last looked, so that only that needs reading again."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from documents.contents import Contents
from documents.contents.entries import WITHHELD
from documents.models import Review
from documents.reviewing.freezing import Frozen, Line, foreign_records
from sources.models import AuditEvent
from sources.roles import User


@dataclass(frozen=True)
class Difference:
    key: str
    title: str
    parts: list[list[tuple[str, str]]]  # Lines of ("same" | "removed" | "added", text).


def read_by(review: Review, user: User) -> set[int]:
    """The numbers of this document's reviews that the person opened or acted on."""
    events = AuditEvent.objects.filter(
        subject=review.document.chain, user=user, action__in=["review_read", "approved", "returned"]
    )
    return {data["review"] for data in events.values_list("data", flat=True)}


def baseline(review: Review, read: set[int]) -> Review | None:
    earlier = review.document.reviews.filter(number__lt=review.number)
    return earlier.filter(number__in=read).last() or earlier.filter(issue__isnull=False).last()


def lines_of(frozen: Frozen, foreign: set[int]) -> dict[str, Line]:
    lines = {line["key"]: line.copy() for line in frozen["lines"]}
    for line in lines.values():
        if foreign.intersection(line["rests_on"]):
            line.update({"value": WITHHELD, "rows": [], "origin": WITHHELD})
    return lines


def differences(old: Frozen, new: Frozen, contents: Contents) -> Iterator[Difference]:
    if old["as_at"] != new["as_at"]:
        yield Difference("", "As-at date", [words(old["as_at"], new["as_at"])])
    if old["blueprint"] != new["blueprint"]:
        yield Difference("", "Blueprint", [[("added", "It has changed: read the whole copy.")]])
    if old["printout"]["letterhead"] != new["printout"]["letterhead"]:
        yield Difference("", "Letterhead", [[("added", "It has changed.")]])
    before, after = (lines_of(each, foreign_records(each, contents)) for each in (old, new))
    for key, line in (before | after).items():
        was, now = (texts(each.get(key)) for each in (before, after))
        if was != now:
            parts = [words(was[0], now[0]), words(was[1], now[1])]
            parts += [[("removed", row)] for row in was[2:] if row not in now[2:]]
            parts += [[("added", row)] for row in now[2:] if row not in was[2:]]
            yield Difference(key if key in after else "", line["title"], parts)


def texts(line: Line | None) -> list[str]:
    return [line["value"], line["origin"], *line["rows"]] if line else ["Not in the document", ""]


def words(old: str, new: str) -> list[tuple[str, str]]:
    before, after = old.split(), new.split()
    parts = []
    for tag, start, end, new_start, new_end in SequenceMatcher(a=before, b=after).get_opcodes():
        parts.append(("same" if tag == "equal" else "removed", " ".join(before[start:end])))
        parts.append(("added", "" if tag == "equal" else " ".join(after[new_start:new_end])))
    return [(kind, text) for kind, text in parts if text]
