"""Markdown from a document's contents: same state, same bytes, and no clock."""

from typing import TypedDict

from documents.contents import Contents
from documents.rendering import appendices
from documents.rendering.body import body
from documents.rendering.charts import Chart, charts
from documents.rendering.markdown import in_reading_order


class Printout(TypedDict):
    """All that will be printed, which is what a review freezes."""

    title: str
    file: str
    client: str
    charts: list[Chart]
    letterhead: dict[str, str]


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
    )


def join(*blocks: str) -> str:
    return in_reading_order("\n\n".join(filter(None, blocks))) + "\n"
