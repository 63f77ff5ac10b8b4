"""The body: its heading, each section in turn, and the notes before the closing."""

from collections.abc import Iterator
from typing import NamedTuple

from documents.contents import Contents
from documents.contents.contents import Block
from documents.rendering.markdown import escape
from documents.rendering.notes import PLEASE_NOTE, corrections, notes
from documents.rendering.pieces import Pieces, built_in, of_blueprint
from documents.rendering.sections import SectionWriter
from sources.cells import day


class Part(NamedTuple):
    pieces: Pieces  # A section that has nothing to say has none.
    block: Block | None = None


def body(contents: Contents, *, for_client: bool = False) -> Iterator[Part]:
    document = contents.document
    yield Part(of_blueprint(f"# {escape(contents.blueprint.title)}"))
    yield Part(built_in(dateline(contents)))
    if document.version > 1:
        supersedes = f"This version supersedes version {document.version - 1}."
        yield Part(built_in(" ".join([supersedes, *map(escape, corrections(contents))])))
    blocks = [
        block
        for block in contents.blocks
        if contents.shows(block.section, block.subject)
        and not (for_client and block.section.file_only)
    ]
    parts = [Part(SectionWriter(contents, each, for_client).section(), each) for each in blocks]
    if found := notes(contents):
        signed = [n for n, block in enumerate(blocks) if n and "adviser" in block.section.slots]
        listed = "\n".join(f"- {escape(note)}" for note in found)
        note = Part(built_in(f"## {PLEASE_NOTE}\n\n{listed}"))
        parts.insert(max(signed, default=len(parts)), note)
    yield from parts


def dateline(contents: Contents) -> str:
    document = contents.document
    version = f", version {document.version}" if document.version > 1 else ""
    dates = [f"As at {day(document.as_at)}"]
    if contents.blueprint.format > 1:
        dates = [day(document.dated), *dates * (document.dated != document.as_at)]
    return " · ".join([*dates, f"Our reference {document.reference}{version}"])
