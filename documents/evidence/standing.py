"""Whether a file that once left is still the one to rely on."""

from dataclasses import dataclass
from typing import Any

from django.core.files import File

from documents.models import Export, Flag, Review
from documents.output.files import sha256_of


@dataclass(frozen=True)
class Standing:
    current: bool
    why: str


def standing_of(review: Review) -> Standing:
    document = review.document
    later = document.reviews.issued().filter(number__gt=review.number).last()
    if later:
        return Standing(False, f"Version {later.version} has been issued in its place.")
    if document.contents().broken and review.stands():
        why = "A record that it cites has since been restated. No later version has been issued."
        flag = review.flags.last()
        if flag and flag.status == Flag.Outcome.IMMATERIAL:
            why += f" {flag.decided_by_name} judged the change immaterial."
        return Standing(False, why)
    if document.version > review.version:
        return Standing(False, f"Version {document.version} is being prepared in its place.")
    if not review.stands():
        return Standing(False, "Its approval ended before it was issued.")
    return Standing(True, "Its approval stands, and every citation matches its record.")


def identify(file: "File[Any]") -> Export | None:
    """The latest export with exactly these bytes."""
    return Export.objects.filter(sha256=sha256_of(file)).order_by("review").last()
