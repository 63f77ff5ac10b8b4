"""The body: each section's sentences with their slots filled, then its other fields."""

import re
from collections.abc import Iterator
from decimal import Decimal

from documents.blueprints.schema import EACH, SLOT
from documents.choices import Exclusion
from documents.contents import Contents, Entry
from documents.contents.contents import Block
from documents.contents.entries import joined
from documents.contents.holdings import Grid
from documents.rendering.markdown import escape, paragraphs, table
from sources.cells import BLANK, day, money
from sources.kinds import Kind
from sources.vocabulary import FIGURES

# The full stop after a slot, which a value that ends its own sentence does not need.
SLOT_AND_STOP = re.compile(SLOT.pattern + r"(\.?)")


def body(contents: Contents, *, for_client: bool = False) -> Iterator[str]:
    document = contents.document
    yield f"# {escape(contents.blueprint.title)}"
    version = f", version {document.version}" if document.version > 1 else ""
    yield f"As at {day(document.as_at)} · Our reference {document.reference}{version}"
    if document.version > 1:
        yield f"This version supersedes version {document.version - 1}.{corrections(contents)}"
    for block in contents.blocks:
        if contents.shows(block.section, block.subject):
            yield from SectionWriter(contents, block, for_client).section()
    if notes := list(notes_on_scope(contents)):
        yield "## Please note"
        yield "\n".join(f"- {escape(note)}" for note in notes)


def corrections(contents: Contents) -> str:
    """The figures that have changed, so that the client need not compare the two letters."""
    before = contents.background.issued_values()
    changed = [
        escape(entry.title)
        for entry in contents.shown
        if entry.is_figure and before.get(entry.key, entry.display) != entry.display
    ]
    return f" These figures have changed: {'; '.join(changed)}." if changed else ""


def notes_on_scope(contents: Contents) -> Iterator[str]:
    for subject in contents.subjects:
        if subject.left_out and subject.kind != "recommendation":
            yield (
                f"This document does not cover {subject.label}, "
                f"because {Exclusion(subject.left_out).label}."
            )
    for valuation in contents.cited_records:
        total = valuation.cell_meaning("total_value")
        if (
            valuation.kind == Kind.VALUATION
            and valuation.mismatch_reason
            and total
            and contents.library.owns(valuation)
        ):
            values = [p.value_of("value") for p in contents.library.positions(valuation)]
            rows = sum(Decimal(value) for value in (*values, valuation.value_of("cash")) if value)
            if difference := Decimal(total.value or 0) - rows:
                added, gap = (money(Decimal(n), total.unit) for n in (rows, abs(difference)))
                yield (
                    f"The stated total of {valuation.account} on {day(valuation.as_of)} is "
                    f"{total.display}. "
                    f"Its holdings and cash add up to {added}, a difference of {gap}."
                )


def grid_markdown(grid: Grid) -> str:
    rows = [[escape(cell) for cell in row] for row in grid.rows]
    if grid.total:
        rows.append([f"**{escape(cell)}**" if cell else "" for cell in grid.total])
    return table([escape(cell) for cell in grid.head], rows, grid.figures)


class SectionWriter:
    def __init__(self, contents: Contents, block: Block, for_client: bool) -> None:
        self.contents, self.block, self.for_client = contents, block, for_client

    def section(self) -> Iterator[str]:
        section = self.block.section
        beside = section.text_beside_previous
        looks_back = beside and all(self.fields(key) != [] for key in SLOT.findall(beside))
        lines = [
            self.line(line)
            for line in (beside if looks_back else section.text).strip().splitlines()
        ]
        text = re.sub(
            r"\n{3,}", "\n\n", "\n".join(line for line in lines if line is not None)
        ).strip()
        if parts := list(filter(None, [text, *self.other_fields()])):
            if section.title:
                yield f"## {self.fill(section.title)}"
            yield from parts

    def fields(self, key: str) -> list[Entry] | None:
        """The shown fields behind a slot, or None for a slot that is not a field's."""
        if key not in self.contents.blueprint.fields:
            return [] if key == "previous_date" and not self.contents.document.previous else None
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
        blank = [not entry.filled and not entry.required for fields in slots for entry in fields]
        if self.for_client and blank and (all(blank) if line.startswith("|") else any(blank)):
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

    def fill(self, text: str) -> str:
        def value(slot: re.Match[str]) -> str:
            fields = self.fields(slot[1])
            text = self.built_in(slot[1]) if fields is None else joined(fields) or BLANK
            return escape(text) + ("" if text.endswith((".", "!", "?")) else slot[2])

        return SLOT_AND_STOP.sub(value, text)

    def built_in(self, key: str) -> str:
        document, subject = self.contents.document, self.block.subject
        return {
            "subject": subject.label if subject else str(document.client),
            "adviser": str(document.adviser),
            "as_at": day(document.as_at),
            "previous_date": day(document.previous.as_at) if document.previous else BLANK,
        }[key]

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
            rows = [[escape(entry.spec.label), escape(entry.display)] for entry in plain]
            yield table(["Item", "Value"], rows, [False, figures])
        yield from (grid_markdown(entry.grid) for entry in entries if entry.grid)
