"""One section: its sentences with their slots filled, then its other fields."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from documents.blueprints.schema import EACH, IF, REPEATS, SLOT
from documents.contents import Contents, Entry
from documents.contents.contents import Block
from documents.contents.holdings import Grid
from documents.rendering.charts import caption
from documents.rendering.markdown import (
    TABLE_HEAD,
    escape,
    inert,
    inside,
    paragraphs,
    table,
    with_bullets,
)
from documents.rendering.pieces import (
    Origin,
    Pieces,
    built_in,
    join,
    of_blueprint,
    of_field,
    table_of,
    text_of,
)
from sources.cells import BLANK, day
from sources.vocabulary import FIGURES

UNDER_A_HEADING = re.compile(r"^(?=#+ )", re.MULTILINE)
SIGNED = "{adviser}"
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


def standing_alone(entry: Entry) -> Pieces:
    """A value that has a line to itself."""
    if entry.grid:
        return of_field(entry, grid_markdown(entry.grid))
    if entry.stored.meaning == "picture":
        return of_field(entry, caption(entry))
    lay_out = with_bullets if entry.stored.meaning == "statement" else paragraphs
    return of_field(entry, lay_out(entry.display))


def distinct(parts: Iterable[Pieces]) -> list[Pieces]:
    """Two fields that say the same are printed once."""
    first: dict[str, Pieces] = {}
    for part in parts:
        first.setdefault(text_of(part), part)
    return list(first.values())


def together(values: Iterable[Pieces]) -> Pieces:
    return join(" and ", distinct(values), Origin.BUILT_IN)


def as_an_address(names: list[list[Entry]], address: list[Entry]) -> Pieces:
    lines = [together(of_field(e, escape(e.display)) for e in name) for name in names]
    return join("  \n", [*lines, together(of_field(e, paragraphs(e.display)) for e in address)])


@dataclass
class SectionWriter:
    contents: Contents
    block: Block
    for_client: bool
    # The fields that an adviser has open. Their lines keep their places while they are blank.
    being_written: Collection[Entry] = ()

    @property
    def is_format_2(self) -> bool:
        return self.contents.blueprint.format > 1

    def section(self) -> Pieces:
        section = self.block.section
        beside = section.text_beside_previous
        looks_back = beside and all(self.fields(key) != [] for key in SLOT.findall(beside))
        source = (beside if looks_back else section.text).strip()
        text = join("\n\n", [*map(self.passage, UNDER_A_HEADING.split(source)), *self.others()])
        if text and section.title:
            return join("\n\n", [self.fill(f"## {section.title}"), text])
        return text

    def passage(self, source: str) -> Pieces:
        """Lines up to the next heading. A heading goes too, if all that was under it has gone."""
        lines = [self.line(line) for line in source.strip().splitlines()]
        runs = groupby((line for line in lines if line is not None), bool)
        parts = (join("\n", run) for _, run in runs)
        text = join("\n\n", (part for part in parts if not TABLE_HEAD.fullmatch(text_of(part))))
        heading, _, rest = source.strip().partition("\n")
        says_nothing = heading.startswith("#") and not self.has_a_field(heading)
        return [] if says_nothing and rest.strip() and text == lines[0] else text

    def has_a_field(self, line: str) -> bool:
        return any(self.fields(key) for key in SLOT.findall(line))

    def fields(self, key: str) -> list[Entry] | None:
        """The shown fields behind a slot, or None for a slot that is not a field's."""
        if key not in self.contents.blueprint.fields:
            return [] if key == "previous_date" and not self.contents.background.previous else None
        found = self.contents.resolve(key, self.block.subject)
        entries = [each for each in found if each.shown or each in self.being_written]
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
        return [replace(self, block=block) for block in blocks], each[2]

    def line(self, line: str) -> Pieces | None:
        """A line of the blueprint's text, or None where it has nothing to say."""
        if "{" not in line and "@" not in line:
            return of_blueprint(inert(line))
        if line.rstrip() == SIGNED:
            return self.signature() + of_blueprint(line.removeprefix(SIGNED))
        if self.is_format_2 and (test := IF.fullmatch(line)):
            return self.line(test[2]) if self.contents.meets(test[1], self.block.subject) else None
        if each := self.repeated(line):
            return join("\n", (writer.line(each[1]) for writer in each[0])) or None
        if self.is_format_2 and line.startswith("|") and "| @" in line:
            return self.side_by_side(line)
        slots = [fields for key in SLOT.findall(line) if (fields := self.fields(key)) is not None]
        if not all(slots):
            return None
        is_alone = slots and SLOT.fullmatch(line)
        if is_alone and (why := why_no_table(slots[0][0])):
            return built_in(why)
        blank = [self.can_go_unsaid(entry) for fields in slots for entry in fields]
        # A dash reads well in the file copy's tables, but in nobody's sentences.
        if (self.for_client and blank and all(blank)) if line.startswith("|") else any(blank):
            return None
        if is_alone:
            parts = list(map(standing_alone, slots[0]))
            return join("\n\n", distinct(parts) if slots[0][0].is_prose else parts)
        if self.is_format_2 and slots and QUOTED_SLOT.fullmatch(line):
            quotes = (of_blueprint("> ") + of_field(e, inside(line, e.display)) for e in slots[0])
            return join("\n\n", distinct(quotes))
        if len(slots) > 1 and not SLOT.sub("", line):
            return as_an_address(slots[:-1], slots[-1])
        return self.fill(line)

    def signature(self) -> Pieces:
        """The adviser's name on a line of its own, over the letterhead's signature block."""
        block = self.contents.background.letterhead().get("signature", "")
        name = " ".join(self.built_in("adviser").splitlines())
        return built_in(paragraphs(f"{name}\n{block}"))

    def can_go_unsaid(self, entry: Entry) -> bool:
        return not (entry.filled or entry.required or entry in self.being_written)

    def side_by_side(self, row: str) -> Pieces:
        """A row of a table in which a cell repeats, so that each account has a column."""
        pieces = []
        for cell in (each.strip() for each in row.strip().strip("|").split("|")):
            writers, text = self.repeated(cell) or ([self], cell)
            pieces += [piece for writer in writers for piece in writer.fill(f"| {text} ")]
        return pieces + of_blueprint("|")

    def fill(self, line: str) -> Pieces:
        pieces, start = [], 0
        for slot in SLOT.finditer(line):
            value = self.value(slot[1], line, line[: slot.start()])
            pieces += of_blueprint(inert(line[start : slot.start()], before_a_value=True)) + value
            start = slot.end()
            if line.startswith(".", start) and text_of(value).endswith((".", "!", "?")):
                start += 1  # A value that ends its own sentence needs no second full stop.
        return pieces + of_blueprint(inert(line[start:]))

    def value(self, key: str, line: str, before: str) -> Pieces:
        if not (fields := self.fields(key)):
            return built_in(escape(self.built_in(key) if fields is None else BLANK))
        is_a_name = fields[0].stored.meaning in ("name", "account_label")
        written = escape if is_a_name else partial(inside, line)
        return together(of_field(each, written(each.display_after(before))) for each in fields)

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

    def others(self) -> Iterator[Pieces]:
        """The fields for which no text has a slot."""
        entries = [
            entry
            for entry in self.block.entries
            if entry.shown
            and entry.spec.key not in self.contents.blueprint.placed
            and not (self.for_client and self.can_go_unsaid(entry))
        ]
        apart = [entry for entry in entries if entry.grid or entry.stored.meaning == "picture"]
        if plain := [entry for entry in entries if entry not in apart]:
            figures = sum(entry.type in FIGURES for entry in plain) > len(plain) / 2 and all(
                len(e.display) < 24 for e in plain
            )
            rows = (
                [of_blueprint(escape(e.spec.label)), of_field(e, inside("|", e.display))]
                for e in plain
            )
            yield table_of(table(["Item", "Value"], [], [False, figures]), rows)
        yield from map(standing_alone, apart)
