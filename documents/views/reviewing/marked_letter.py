"""A frozen letter as its reviewer reads it: changes marked, and notes pinned where they apply."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from documents.contents import Contents
from documents.models import Review
from documents.rendering import frozen_letter
from documents.rendering.screen import Link, Paragraph, Screen, as_html, pin
from documents.rendering.tracking import track_changes
from documents.rules.differences import differences
from documents.rules.freezing import Frozen, foreign_records

Note = tuple[list[str], str]  # The keys of the fields that it is about, and its HTML.


def marked_letter(
    review: Review,
    frozen: Frozen,
    contents: Contents,
    baseline: Review | None,
    notes: Iterable[Note],
) -> dict[str, str]:
    """The letter's HTML, and that of the notes which have no place in it."""
    url, lines = review.get_absolute_url(), {line["key"]: line for line in frozen["lines"]}

    def link_to(key: str) -> Link:
        line = lines[key]
        basis = line.get("basis", "cited") if line["origin"] else "absent"
        return Link(f"{url}fields/{quote(key, safe='@')}/", line["title"], basis)

    paragraphs: list[Paragraph] = []
    if not foreign_records(frozen, contents):
        printout = frozen["printout"]
        paragraphs = Screen(link_to, printout["charts"]).paragraphs(frozen_letter(printout))
        if baseline and not foreign_records(baseline.frozen, contents):
            was = Screen(lambda key: Link("", "", "")).paragraphs(
                frozen_letter(baseline.frozen["printout"])
            )
            paragraphs = track_changes(was, paragraphs)
    loose = []
    for keys, html in notes:
        if not pin(html, [*keys, *beside(keys, lines)], paragraphs):
            loose.append(Paragraph(html))
    return {"client_copy": as_html(paragraphs), "loose_notes": as_html(loose)}


def beside(keys: list[str], lines: Mapping[str, Any]) -> list[str]:
    """For a field that does not print itself, the others in its section."""
    sections = {lines[key]["section"] for key in keys if key in lines}
    return [key for key, line in lines.items() if line["section"] in sections]


def earlier_requests(review: Review) -> list[Review]:
    """This version's earlier reviews that asked for changes, the latest first."""
    earlier = review.document.reviews.filter(version=review.version, number__lt=review.number)
    return [
        each for each in earlier.select_related("sent_back").reverse() if each.request_for_changes
    ]


def earlier_comments(
    requests: list[Review], frozen: Frozen, contents: Contents
) -> Iterator[dict[str, Any]]:
    """Each comment that was made on a field, with what has been done to that field since."""
    printed = {line["key"] for line in frozen["lines"]}
    for earlier in (each for each in requests if each.field_comments):
        titles = {line["key"]: line["title"] for line in earlier.frozen["lines"]}
        changes = {each.key: each for each in differences(earlier.frozen, frozen, contents)}
        for key, words in earlier.field_comments.items():
            yield {
                "review": earlier,
                "key": key,
                "title": titles.get(key, key),
                "words": words,
                "change": changes.get(key),
                "has_gone": key not in printed,
            }
