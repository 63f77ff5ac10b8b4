"""Whether a file that once left is still the one to rely on."""

from dataclasses import dataclass
from typing import Any, Literal

from django.core.files import File

from documents.models import Export, Flag, Review
from documents.output.files import sha256_of
from documents.states import ReviewStatus


@dataclass(frozen=True)
class Standing:
    word: Literal["current", "superseded", "out of date", "withdrawn"]
    why: str

    @property
    def current(self) -> bool:
        return self.word == "current"


def standing_of(review: Review) -> Standing:
    document = review.document
    if later := document.reviews.issued().filter(number__gt=review.number).last():
        return Standing("superseded", f"Version {later.version} has been issued in its place.")
    if not (review.is_issued or review.stands()):
        return Standing("withdrawn", "Its approval ended before it was issued.")
    if review.contents().faults:
        why = "A record that it cites has since been restated. No later version has been issued."
        flag = review.flags.exclude(status=Flag.Outcome.REVERSED).last()
        if flag and flag.status == Flag.Outcome.IMMATERIAL:
            why += f" {flag.decided_by_name} judged the change immaterial."
        return Standing("out of date", why)
    why = "Its approval stands, and every citation matches its record."
    if document.version > review.version:
        why += f" Version {document.version} has been started, but not issued."
    return Standing("current", why)


def approved_under(code: str) -> Review | None:
    """The approval whose digest starts with these characters."""
    approved = Review.objects.filter(status=ReviewStatus.APPROVED)
    return approved.filter(digest__range=(code, code.ljust(64, "f"))).last()


def identify(file: "File[Any]") -> Export | None:
    """The latest export with exactly these bytes."""
    return Export.objects.filter(sha256=sha256_of(file)).order_by("review").last()
