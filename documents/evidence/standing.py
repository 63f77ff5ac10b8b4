"""Whether a file that once left is still the one to rely on."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from documents.models import Export, Flag, Review


@dataclass(frozen=True)
class Standing:
    current: bool
    why: str


def standing_of(review: Review) -> Standing:
    document = review.document
    later = document.reviews.filter(issue__isnull=False, number__gt=review.number).last()
    if later:
        return Standing(False, f"Version {later.version} has been issued in its place.")
    if document.contents().broken and document.standing_review() == review:
        why = "A record that it cites has since been restated. No later version has been issued."
        flag = review.flags.last()
        if flag and flag.status == Flag.Outcome.IMMATERIAL:
            why += f" {flag.decided_by_name} judged the change immaterial."
        return Standing(False, why)
    if document.version > review.version:
        return Standing(False, f"Version {document.version} is being prepared in its place.")
    if document.standing_review() != review:
        return Standing(False, "Its approval ended before it was issued.")
    return Standing(True, "Its approval stands, and every citation matches its record.")


def identify(chunks: Iterable[bytes]) -> Export | None:
    """The latest export with exactly these bytes."""
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return Export.objects.filter(sha256=digest.hexdigest()).order_by("review").last()
