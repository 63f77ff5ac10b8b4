"""One section: its sentences with their slots filled, then its other fields."""

import re
from collections.abc import Iterator

from documents.blueprints.schema import EACH, IF, REPEATS, SLOT
from documents.contents import Contents, Entry
from documents.contents.contents import Block
from documents.contents.holdings import Grid
from documents.contents.readings import joined
from documents.rendering.charts import caption
from documents.rendering.markdown import (
    escape,
    inside,
    paragraphs,
    table,
    with_bullets,
    without_empty_tables,
)
from sources.cells import BLANK, day
from sources.vocabulary import FIGURES

# The full stop after a slot, which a value that ends its own sentence does not need.
SLOT_AND_STOP = re.compile(SLOT.pattern + r"(\.?)")
UNDER_A_HEADING = re.compile(r"^(?=#+ )", re.MULTILINE)
QUOTED_SLOT = re.compile(rf"> {SLOT.pattern}")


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


def standing_alone(entry: Entry) -> str:
    """A value that has a line to itself."""
    if entry.grid:
        return grid_markdown(entry.grid)
    if entry.stored.meaning == "picture":
        return caption(entry)
    return (with_bullets if entry.stored.meaning == "statement" else paragraphs)(entry.display)


class SectionWriter:
    def __init__(self, contents: Contents, block: Block, for_client: bool) -> None:
        self.contents, self.block, self.for_client = contents, block, for_client
        self.is_format_2 = contents.blueprint.format > 1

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
        entries = [each for each in self.contents.resolve(key, self.block.subject) if each.shown]
        is_one_of_several = key in self.contents.blueprint.others_of
        return ([each for each in entries if each.filled] if is_one_of_several else []) or entries

    def repeated(self, text: str) -> tuple[list["SectionWriter"], str] | None:
        """For text that starts "@account" or the like: a writer for each, and the rest of it."""
        each, contents = EACH.fullmatch(text), self.contents
        if each and each[1] in REPEATS:
            subjects = contents.subjects_of(each[1])
        elif each and self.is_format_2:
            subjects = contents.selected_in(each[1], self.block.subject)
        else:
            return None
        blocks = (Block(self.block.section, subject, []) for subject in subjects)
        return [SectionWriter(contents, block, self.for_client) for block in blocks], each[2]

    def line(self, line: str) -> str | None:
        """A line of the blueprint's text, or None where it has nothing to say."""
        if self.is_format_2 and (test := IF.fullmatch(line)):
            return self.line(test[2]) if self.contents.meets(test[1], self.block.subject) else None
        if each := self.repeated(line):
            return "\n".join(filter(None, (writer.line(each[1]) for writer in each[0]))) or None
        if self.is_format_2 and line.startswith("|") and "| @" in line:
            return self.side_by_side(line)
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
            parts = list(map(standing_alone, slots[0]))
            return "\n\n".join(dict.fromkeys(parts) if slots[0][0].is_prose else parts)
        if self.is_format_2 and slots and QUOTED_SLOT.fullmatch(line):
            quotes = dict.fromkeys(f"> {inside(line, each.display)}" for each in slots[0])
            return "\n\n".join(quotes)
        if len(slots) > 1 and not SLOT.sub("", line):
            *names, address = map(joined, slots)
            return paragraphs("\n".join([*(" ".join(name.split()) for name in names), address]))
        return self.fill(line)

    def side_by_side(self, row: str) -> str:
        """A row of a table in which a cell repeats, so that each account has a column."""
        cells = []
        for cell in (each.strip() for each in row.strip().strip("|").split("|")):
            writers, text = self.repeated(cell) or ([self], cell)
            cells += [writer.fill(f"| {text} ") for writer in writers]
        return "".join(cells) + "|"

    def fill(self, line: str) -> str:
        def value(slot: re.Match[str]) -> str:
            fields, before = self.fields(slot[1]), line[: slot.start()]
            text = self.built_in(slot[1]) if fields is None else joined(fields, before) or BLANK
            is_a_name = not fields or fields[0].stored.meaning in ("name", "account_label")
            written = escape(text) if is_a_name else inside(line, text)
            return written + ("" if text.endswith((".", "!", "?")) else slot[2])

        return SLOT_AND_STOP.sub(value, line)

    def built_in(self, key: str) -> str:
        contents, document, subject = self.contents, self.contents.document, self.block.subject
        match key:
            case "subject":
                return (
                    subject.label if subject else contents.library.circle.name_of(document.client)
                )
            case "account":
                account = contents.library.account_of(subject)
                return contents.library.circle.name_of(account) if account else BLANK
            case "number":
                return str(contents.subjects_of(subject.kind).index(subject) + 1) if subject else ""
            case "previous_date":
                previous = contents.background.previous
                return day(previous.as_at) if previous else BLANK
        return {"adviser": str(document.adviser), "as_at": day(document.as_at)}[key]

    def other_fields(self) -> Iterator[str]:
        entries = [
            entry
            for entry in self.block.entries
            if entry.shown
            and entry.spec.key not in self.contents.blueprint.placed
            and (entry.filled or entry.required or not self.for_client)
        ]
        apart = [entry for entry in entries if entry.grid or entry.stored.meaning == "picture"]
        if plain := [entry for entry in entries if entry not in apart]:
            figures = sum(entry.type in FIGURES for entry in plain) > len(plain) / 2 and all(
                len(e.display) < 24 for e in plain
            )
            rows = [[escape(entry.spec.label), inside("|", entry.display)] for entry in plain]
            yield table(["Item", "Value"], rows, [False, figures])
        yield from map(standing_alone, apart)
