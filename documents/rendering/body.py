"""The body: each section's sentences with their slots filled, then its other fields."""

import re
from collections.abc import Iterator

from documents.blueprints.schema import EACH, SLOT
from documents.contents import Contents, Entry
from documents.contents.contents import Block
from documents.contents.entries import joined
from documents.contents.holdings import Grid
from documents.rendering.markdown import escape, inside, paragraphs, table, without_empty_tables
from documents.rendering.notes import PLEASE_NOTE, corrections, notes
from sources.cells import BLANK, day
from sources.vocabulary import FIGURES

# The full stop after a slot, which a value that ends its own sentence does not need.
SLOT_AND_STOP = re.compile(SLOT.pattern + r"(\.?)")
UNDER_A_HEADING = re.compile(r"^(?=#+ )", re.MULTILINE)


def body(contents: Contents, *, for_client: bool = False) -> Iterator[str]:
    document = contents.document
    yield f"# {escape(contents.blueprint.title)}"
    version = f", version {document.version}" if document.version > 1 else ""
    yield f"As at {day(document.as_at)} · Our reference {document.reference}{version}"
    if document.version > 1:
        supersedes = f"This version supersedes version {document.version - 1}."
        yield " ".join([supersedes, *map(escape, corrections(contents))])
    for block in contents.blocks:
        if contents.shows(block.section, block.subject):
            yield from SectionWriter(contents, block, for_client).section()
    if found := notes(contents):
        yield f"## {PLEASE_NOTE}"
        yield "\n".join(f"- {escape(note)}" for note in found)


def grid_markdown(grid: Grid) -> str:
    if not grid.rows:
        return "Nothing is held."
    rows = [[escape(cell) for cell in row] for row in grid.rows]
    if grid.total:
        rows.append([f"**{escape(cell)}**" if cell else "" for cell in grid.total])
    text = table([escape(cell) for cell in grid.head], rows, grid.figures)
    return f"{text}\n\n{escape(grid.note)}" if grid.note else text


def why_no_table(entry: Entry) -> str:
    """Said in place of a grouped table, since the sentence before it has promised one."""
    if entry.filled or not entry.result or entry.spec.fits_in_a_sentence:
        return ""
    if entry.result.currencies:
        return "We cannot show it as one table, because the amounts are in different currencies."
    return "There are no holdings to show." if all(each.filled for each in entry.inputs) else ""


class SectionWriter:
    def __init__(self, contents: Contents, block: Block, for_client: bool) -> None:
        self.contents, self.block, self.for_client = contents, block, for_client

    def section(self) -> Iterator[str]:
        section = self.block.section
        beside = section.text_beside_previous
        looks_back = beside and all(self.fields(key) != [] for key in SLOT.findall(beside))
        source = (beside if looks_back else section.text).strip()
        text = "\n\n".join(filter(None, map(self.passage, UNDER_A_HEADING.split(source))))
        if parts := list(filter(None, [text, *self.other_fields()])):
            if section.title:
                yield self.fill(f"## {section.title}")
            yield from parts

    def passage(self, source: str) -> str:
        """Lines up to the next heading. A heading goes too, if all that was under it has gone."""
        lines = [self.line(line) for line in source.strip().splitlines()]
        text = without_empty_tables("\n".join(line for line in lines if line is not None))
        heading, _, rest = source.strip().partition("\n")
        says_nothing = heading.startswith("#") and not self.has_a_field(heading)
        return "" if says_nothing and rest.strip() and text == lines[0] else text

    def has_a_field(self, line: str) -> bool:
        return any(self.fields(key) for key in SLOT.findall(line))

    def fields(self, key: str) -> list[Entry] | None:
        """The shown fields behind a slot, or None for a slot that is not a field's."""
        if key not in self.contents.blueprint.fields:
            return [] if key == "previous_date" and not self.contents.background.previous else None
        return [entry for entry in self.contents.resolve(key, self.block.subject) if entry.shown]

    def line(self, line: str) -> str | None:
        """A line of the blueprint's text, or None where it has nothing to say."""
        if each := EACH.fullmatch(line):
            blocks = [Block(self.block.section, s, []) for s in self.contents.subjects_of(each[1])]
            lines = [
                SectionWriter(self.contents, block, self.for_client).line(each[2])
                for block in blocks
            ]
            return "\n".join(filter(None, lines)) or None
        slots = [fields for key in SLOT.findall(line) if (fields := self.fields(key)) is not None]
        if not all(slots):
            return None
        if SLOT.fullmatch(line) and slots and (why := why_no_table(slots[0][0])):
            return why
        blank = [not entry.filled and not entry.required for fields in slots for entry in fields]
        # A dash reads well in the file copy's tables, but in nobody's sentences.
        if (self.for_client and blank and all(blank)) if line.startswith("|") else any(blank):
            return None
        if SLOT.fullmatch(line) and slots:
            return "\n\n".join(
                grid_markdown(each.grid) if each.grid else paragraphs(each.display)
                for each in slots[0]
            )
        if len(slots) > 1 and not SLOT.sub("", line):
            *names, address = map(joined, slots)
            return paragraphs("\n".join([*(" ".join(name.split()) for name in names), address]))
        return self.fill(line)

    def fill(self, line: str) -> str:
        def value(slot: re.Match[str]) -> str:
            fields = self.fields(slot[1])
            text = self.built_in(slot[1]) if fields is None else joined(fields) or BLANK
            is_a_name = not fields or fields[0].stored.meaning in ("name", "account_label")
            written = escape(text) if is_a_name else inside(line, text)
            return written + ("" if text.endswith((".", "!", "?")) else slot[2])

        return SLOT_AND_STOP.sub(value, line)

    def built_in(self, key: str) -> str:
        document, subject = self.contents.document, self.block.subject
        if key == "subject":
            return (
                subject.label if subject else self.contents.library.circle.name_of(document.client)
            )
        if key == "previous_date":
            previous = self.contents.background.previous
            return day(previous.as_at) if previous else BLANK
        return {"adviser": str(document.adviser), "as_at": day(document.as_at)}[key]

    def other_fields(self) -> Iterator[str]:
        entries = [
            entry
            for entry in self.block.entries
            if entry.shown
            and entry.spec.key not in self.contents.blueprint.slots
            and (entry.filled or entry.required or not self.for_client)
        ]
        if plain := [entry for entry in entries if not entry.grid]:
            figures = sum(entry.type in FIGURES for entry in plain) > len(plain) / 2 and all(
                len(e.display) < 24 for e in plain
            )
            rows = [[escape(entry.spec.label), inside("|", entry.display)] for entry in plain]
            yield table(["Item", "Value"], rows, [False, figures])
        yield from (grid_markdown(entry.grid) for entry in entries if entry.grid)
