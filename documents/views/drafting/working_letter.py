"""A draft's letter as the adviser works on it: its blanks, its notes and the open section."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any
from urllib.parse import quote

from django.template.loader import render_to_string
from django.utils.text import Truncator

from documents import rendering
from documents.contents import Entry
from documents.contents.contents import Block
from documents.contents.rows import Tie
from documents.forms.sections import SectionForm, family_of
from documents.rendering.body import Part
from documents.rendering.charts import Chart
from documents.rendering.pieces import Pieces, in_reading_order
from documents.rendering.screen import Link, Paragraph, Screen, as_html, pin
from documents.rendering.sections import SectionWriter
from documents.views.drafting.addresses import writing_url
from documents.views.drafting.frame import Frame


@dataclass
class Stretch:
    """One part of the letter. While it is open, fields' controls stand among its paragraphs."""

    number: int | None
    paragraphs: list[Paragraph]
    is_for_the_file: bool = False
    controls: dict[int, list[Entry]] = field(default_factory=dict)  # By the paragraph before them.

    @property
    def html(self) -> str:
        return as_html(self.paragraphs)

    def with_controls(self) -> Iterator[tuple[str, list[Entry]]]:
        for place, paragraph in enumerate(self.paragraphs):
            yield as_html([paragraph]), self.controls.get(place, [])


class WorkingLetter:
    def __init__(self, frame: Frame, charts: list[Chart]) -> None:
        self.frame, self.contents, self.editable = frame, frame.contents, frame.editable
        self.url, self.screen = frame.document.get_absolute_url(), Screen(self.link_to, charts)
        blocks = self.contents.blocks
        self.numbers = {id(block): number for number, block in enumerate(blocks)}
        self.declared_in = {e.key: n for n, block in enumerate(blocks) for e in block.entries}
        self.drawing: int | None = None  # The number of the section in which links are being made.

    @cached_property
    def parts(self) -> list[Part]:
        contents = self.contents
        for_the_file = (
            Part(SectionWriter(contents, block, for_client=False).section(), block)
            for block in contents.blocks
            if block.section.file_only and contents.shows(block.section, block.subject)
        )
        return [*rendering.client_parts(contents), *for_the_file]

    @cached_property
    def homes(self) -> dict[int, int]:
        """Where each section is worked on. One with no text goes to its subject's first words."""
        blocks = [part.block for part in self.parts if part.block]
        first = {id(p.block.subject): p.block for p in reversed(self.parts) if p.block and p.pieces}

        def home(block: Block) -> Block:
            is_away = block.subject and not block.section.text and not block.section.file_only
            return first.get(id(block.subject), block) if is_away else block

        return {self.numbers[id(block)]: self.numbers[id(home(block))] for block in blocks}

    def keys_in(self, number: int) -> set[str]:
        block = self.contents.blocks[number]
        return {
            each.field_key for part in self.parts if part.block is block for each in part.pieces
        }

    def stretches(self, form: SectionForm | None = None, at: int | None = None) -> list[Stretch]:
        """`form` stands in the section that is numbered `at`."""
        printed = {piece.field_key for part in self.parts for piece in part.pieces}
        unprinted: dict[int | None, list[Entry]] = {}
        for number, home in self.homes.items() if self.editable else ():
            each = self.contents.blocks[number]
            if not (form and form.block is each and not form.only):
                own = (e for e in each.entries if e.key not in printed and needs_a_place(e))
                unprinted.setdefault(home, []).extend(own)
        found = []
        for pieces, block in self.parts:
            self.drawing = self.numbers[id(block)] if block else None
            if form and block and self.drawing == at:
                stretch = self.opened(block, form)
            else:
                stretch = Stretch(self.drawing, self.drawn(pieces))
            if entries := unprinted.get(self.drawing):
                stretch.paragraphs.append(self.beside(entries))
            stretch.is_for_the_file = bool(block and block.section.file_only)
            found += [stretch] * bool(stretch.paragraphs)
        return found

    def drawn(self, pieces: Pieces) -> list[Paragraph]:
        return self.screen.paragraphs(in_reading_order(pieces))

    def opened(self, block: Block, form: SectionForm) -> Stretch:
        """A control replaces the paragraph that is its field alone, or else follows it."""
        entries = list(form.entries.values())
        is_guest = block is not form.block and not form.only
        for_client = self.contents.blueprint.client_copy == "letter" and not block.section.file_only
        writer = SectionWriter(self.contents, block, for_client, () if is_guest else entries)
        paragraphs = [*self.drawn(writer.section()), Paragraph("")]
        stretch = Stretch(self.drawing, paragraphs)
        for entry in entries:
            keys = {each.key for each in family_of(entry)} | {entry.key}
            holding = [] if is_guest else [p for p in paragraphs if keys.intersection(p.keys)]
            for each in holding:
                if not each.has_own_words and keys.issuperset(each.keys):
                    each.html = ""
            place = paragraphs.index(holding[0] if holding else paragraphs[-1])
            stretch.controls.setdefault(place, []).append(entry)
        return stretch

    def beside(self, entries: list[Entry]) -> Paragraph:
        """The fields that print nowhere as things stand, and can still be worked on."""
        links = []
        for entry in entries:
            link = self.link_for(entry)
            said = f": {Truncator(entry.display).chars(60)}" if entry.filled else ""
            name = f"{entry.spec.label}{said}"
            links.append(self.screen.anchor(entry.key, link, escape(name)))
        html = f'<p class="unprinted"><span>Not printed:</span> {" ".join(links)}</p>'
        return Paragraph(html, [entry.key for entry in entries])

    def link_to(self, key: str) -> Link | None:
        return self.link_for(self.contents.entries[key]) if key in self.contents.entries else None

    def link_for(self, entry: Entry) -> Link:
        key, classes, instead = quote(entry.key, safe="@"), entry.basis, ""
        if not entry.filled:
            classes = "blank" if entry.required else "absent"
        if classes == "blank" and self.editable:
            instead = how_to_fill(entry)
            classes += " prose" * (entry.spec.usual_meaning == "statement")
        classes += " broken" * bool(entry.broken)
        # A record that was picked has a source to show. The adviser's own words have only a box.
        if not (self.editable and entry.is_advisers and entry.basis in ("statement", "chosen")):
            return Link(f"{self.url}fields/{key}/", entry.title, classes, instead)
        number = self.declared_in[entry.key]
        href = f"{self.url}write/{number}/?field={key}"
        if self.drawing not in (None, self.homes.get(number)):
            href += f"&at={self.drawing}"
        return Link(href, entry.title, f"{classes} own", instead)

    def pin_notes(self, stretches: list[Stretch], form: SectionForm | None) -> str:
        """Returns the notes that belong to no one place."""
        paragraphs = [each for stretch in stretches for each in stretch.paragraphs]
        loose = []
        for keys, context in self.notes(form.entries.values() if form else ()):
            note = render_to_string("documents/note.html", context)
            loose += [Paragraph(note)] * (not pin(note, keys, paragraphs))
        return as_html(loose)

    def notes(self, being_written: Collection[Entry]) -> Iterator[tuple[list[str], dict[str, Any]]]:
        if to_do := self.frame.to_do:
            for number, comment in enumerate(to_do.comments, 1):
                yield (
                    [comment.entry.key] if comment.entry else [],
                    {"comment": comment, "number": number},
                )
            for entry in self.contents.broken:
                yield [entry.key], {"broken": entry}
            for number, finding in enumerate(to_do.findings, 1):
                first = self.contents.entries[finding.fields[0]] if finding.fields else None
                context = {"finding": finding, "entry": first, "number": number, "url": self.url}
                yield finding.fields, context
            for entry in to_do.unattested:
                if self.editable and entry not in being_written:
                    url = writing_url(self.contents, entry)
                    yield [entry.key], {"unattested": entry, "url": url}


def needs_a_place(entry: Entry) -> bool:
    if entry.result or not entry.is_listed:
        return False
    return entry.is_advisers or not entry.filled or bool(entry.broken)


def how_to_fill(entry: Entry) -> str:
    if entry.takes_statement:
        verb = "Write" if entry.spec.usual_meaning == "statement" else "Give"
    elif entry.is_advisers or isinstance(entry.best, Tie) or entry.fillable:
        verb = "Choose"
    else:
        verb = "Find a record"
    return f"{verb}: {entry.spec.label}"
