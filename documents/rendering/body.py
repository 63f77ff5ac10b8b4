"""The body: its heading, each section in turn, and the notes before the closing."""

from collections.abc import Iterator

from documents.contents import Contents
from documents.rendering.markdown import escape
from documents.rendering.notes import PLEASE_NOTE, corrections, notes
from documents.rendering.sections import SectionWriter
from sources.cells import day


def body(contents: Contents, *, for_client: bool = False) -> Iterator[str]:
    document = contents.document
    yield f"# {escape(contents.blueprint.title)}"
    yield dateline(contents)
    if document.version > 1:
        supersedes = f"This version supersedes version {document.version - 1}."
        yield " ".join([supersedes, *map(escape, corrections(contents))])
    sections = [
        (
            "adviser" in block.section.slots,
            list(SectionWriter(contents, block, for_client).section()),
        )
        for block in contents.blocks
        if contents.shows(block.section, block.subject)
        and not (for_client and block.section.file_only)
    ]
    signed = [place for place, (signs, _) in enumerate(sections) if signs and place]
    if found := notes(contents):
        listed = "\n".join(f"- {escape(note)}" for note in found)
        sections.insert(max(signed, default=len(sections)), (False, [f"## {PLEASE_NOTE}", listed]))
    yield from (part for _, parts in sections for part in parts)


def dateline(contents: Contents) -> str:
    document = contents.document
    version = f", version {document.version}" if document.version > 1 else ""
    dates = [f"As at {day(document.as_at)}"]
    if contents.blueprint.format > 1:
        dates = [day(document.dated), *dates * (document.dated != document.as_at)]
    return " · ".join([*dates, f"Our reference {document.reference}{version}"])
