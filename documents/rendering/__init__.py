"""Markdown from a document's contents: same state, same bytes, and no clock."""

import re
from typing import NotRequired, TypedDict

from documents.contents import Contents
from documents.rendering import appendices
from documents.rendering.body import body
from documents.rendering.charts import Chart, charts
from documents.rendering.markdown import in_reading_order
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


def file_copy(contents: Contents) -> str:
    return join(
        *body(contents), *appendices.evidence(contents), *appendices.revision_history(contents)
    )


def client_copy(contents: Contents) -> str:
    if contents.blueprint.client_copy == "record":
        return join(*body(contents), *appendices.evidence(contents))
    return join(*body(contents, for_client=True), *appendices.plain_sources(contents))


def printout(contents: Contents) -> Printout:
    letterhead = contents.background.letterhead()
    return Printout(
        title=contents.blueprint.title,
        file=file_copy(contents),
        client=client_copy(contents),
        charts=charts(contents, letterhead["colour"]),
        letterhead=letterhead,
        large_print=needs_large_print(contents),
    )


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


def join(*blocks: str) -> str:
    return in_reading_order("\n\n".join(filter(None, blocks))) + "\n"
