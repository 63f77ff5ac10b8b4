"""The letter from a document's contents: same state, same bytes, and no clock."""

import re
from collections.abc import Iterable, Iterator
from typing import NotRequired, TypedDict

from documents.contents import Contents
from documents.rendering import appendices
from documents.rendering.body import Part, body, dateline
from documents.rendering.charts import Chart, charts
from documents.rendering.pieces import (
    Origin,
    Pieces,
    Span,
    built_in,
    cut,
    in_reading_order,
    join,
    merged,
    spans_of,
    text_of,
)
from sources.cells import is_yes

LARGE_PRINT = re.compile(r"(?<!no )\blarger?[ -](print|type|font)", re.IGNORECASE)


class Printout(TypedDict):
    """All that will be printed, which is what a review freezes."""

    title: str
    file: str
    client: str
    charts: list[Chart]
    letterhead: dict[str, str]
    large_print: NotRequired[bool]  # Of the client's PDF.
    cover: NotRequired[list[str]]  # The lines under the title, on the client's cover page.
    origins: NotRequired[list[Span]]  # Of the client copy. Earlier releases froze none.


def file_copy(contents: Contents) -> str:
    history = map(built_in, appendices.revision_history(contents))
    appended = map(Part, (*appendices.evidence(contents), *history))
    return text_of(whole([*body(contents), *appended]))


def client_parts(contents: Contents) -> list[Part]:
    if contents.blueprint.client_copy == "record":
        return [*body(contents), *map(Part, appendices.evidence(contents))]
    sources = built_in("\n\n".join(filter(None, appendices.plain_sources(contents))))
    return [*body(contents, for_client=True), Part(sources)]


def letter(contents: Contents) -> Pieces:
    return whole(client_parts(contents))


def frozen_letter(printout: Printout) -> Pieces:
    """A letter that was frozen without its origins is one piece."""
    markdown = printout["client"]
    spans = printout.get("origins")
    return list(cut(markdown, spans)) if spans else built_in(markdown)


def printout(contents: Contents) -> Printout:
    letterhead, pieces = contents.background.letterhead(), letter(contents)
    return Printout(
        title=contents.blueprint.title,
        file=file_copy(contents),
        client=text_of(pieces),
        origins=spans_of(pieces),
        charts=charts(contents, letterhead["colour"]),
        letterhead=letterhead,
        large_print=needs_large_print(contents),
        cover=list(cover(contents)) if "cover" in letterhead else [],
    )


def cover(contents: Contents) -> Iterator[str]:
    """Only what the letter itself says, so that a correction to a name reaches this too."""
    named = (e for e in contents.for_client if e.stored.meaning == "name" and not e.subject)
    if name := next(named, None):
        yield f"Prepared for {name.display}"
    yield f"By {contents.document.adviser}"
    yield dateline(contents)


def needs_large_print(contents: Contents) -> bool:
    """For anyone who will read it. Their own answer comes before the adjustments agreed."""
    library = contents.library
    for person in library.people:
        if answer := library.answer(person, "large_print"):
            if is_yes(answer.value_of("large_print")):
                return True
        elif (agreed := library.answer(person, "adjustments")) and LARGE_PRINT.search(
            agreed.value_of("adjustments") or ""
        ):
            return True
    return False


def whole(parts: Iterable[Part]) -> Pieces:
    pieces = join("\n\n", (part.pieces for part in parts), Origin.BUILT_IN) + built_in("\n")
    return in_reading_order(merged(pieces))
