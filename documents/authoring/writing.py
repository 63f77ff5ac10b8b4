"""From the editor's nodes to a section's Markdown. Whatever was typed stays text."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from documents.authoring.lines import split_rules
from documents.authoring.nodes import Node, attribute, children, walk
from documents.blueprints.schema import SLOT
from documents.rendering.markdown import escape

BREAKS = {"hardBreak": "  \n", "sentence": "\n"}
MARKS = {"bold": "**", "italic": "*"}
# Markdown takes no mark that has a space just inside it, or a stop inside and a letter outside.
SPACE, STOPS = r"\s*", r"(?:\s|\\?[^\w\s{}*\\]|\\[\W_])*"


def to_text(blocks: Iterable[Node], figures: Collection[str] = ()) -> str:
    """A column that holds only `figures` is set to the right, unless it has been given a side."""
    return "\n\n".join(filter(None, (block(each, figures) for each in blocks)))


def block(of: Node, figures: Collection[str]) -> str:
    match of["type"]:
        case "verbatim":
            return str(attribute(of, "text"))
        case "heading":
            return line(children(of), "## " if attribute(of, "level") == 2 else "### ")
        case "blockquote":
            return "\n\n".join(filter(None, (paragraph(each, "> ") for each in children(of))))
        case "bulletList" | "orderedList":
            items = [each for each in map(inline_in, children(of)) if words(each)]
            first = int(attribute(of, "start") or 1)
            marker = "- " if of["type"] == "bulletList" else "{}. "
            return "\n".join(line(item, marker.format(n)) for n, item in enumerate(items, first))
        case "table":
            return table([children(row) for row in children(of)], figures)
    return paragraph(of)


def inline_in(parent: Node) -> list[Node]:
    return [each for each in walk(parent) if each["type"] in ("text", "value", "rule", *BREAKS)]


def paragraph(of: Node, marker: str = "") -> str:
    text, held, gap = "", list[Node](), ""
    for each in (*children(of), {"type": "sentence"}):
        if each["type"] not in BREAKS:
            held.append(each)
            continue
        if written := line(held, marker):
            text, gap = text + gap + written, BREAKS[each["type"]]
        held = []
    return text


def line(nodes: list[Node], marker: str = "") -> str:
    return f"{rules(nodes)}{marker}{said}" if (said := words(nodes)) else ""


def rules(nodes: list[Node], *, of_the_cell: bool = False) -> str:
    """Wherever their chips stand, rules start the line."""
    chips = (n for n in nodes if n["type"] == "rule" and bool(attribute(n, "cell")) == of_the_cell)
    written = "".join(dict.fromkeys(f"@{attribute(each, 'rule')} " for each in chips))
    if split_rules(written)[1] or "\n" in written:
        raise ValueError("That is no rule.")
    return written


def words(nodes: list[Node]) -> str:
    return marked([each for each in nodes if each["type"] != "rule"], list(MARKS)).strip()


def marked(nodes: list[Node], marks: list[str]) -> str:
    if not marks:
        runs = groupby(nodes, lambda each: each["type"] == "value")
        return "".join(slots(run) if is_value else typed(run) for is_value, run in runs)
    grouped = groupby(nodes, lambda n: any(m["type"] == marks[0] for m in n.get("marks", [])))
    parts = [(has_it, marked(list(run), marks[1:])) for has_it, run in grouped]
    text = ""
    for index, (has_it, part) in enumerate(parts):
        after = parts[index + 1][1][:1] if index + 1 < len(parts) else ""
        left, right = (STOPS if each.isalnum() else SPACE for each in (text[-1:], after))
        edges = re.fullmatch(f"({left})(.*?)({right})", part, re.DOTALL) if has_it else None
        sign = MARKS[marks[0]]
        text += f"{edges[1]}{sign}{edges[2]}{sign}{edges[3]}" if edges and edges[2] else part
    return text


def slots(values: Iterable[Node]) -> str:
    written = [f"{{{attribute(each, 'key')}}}" for each in values]
    if not all(map(SLOT.fullmatch, written)):
        raise ValueError("That is no value.")
    return "".join(written)


def typed(nodes: Iterable[Node]) -> str:
    text = "".join(each.get("text", " ") for each in nodes)
    before, after = (" " * (end.isspace() and end != "\xa0") for end in (text[:1], text[-1:]))
    inside = re.sub(r"[{}]", r"\\\g<0>", escape(text))
    return f"{before}{inside}{after}" if inside else " " * bool(text)


def table(rows: list[list[Node]], figures: Collection[str]) -> str:
    """Its first row is always the heading, as Markdown requires."""
    cells = [[inline_in(cell) for cell in row] for row in rows]
    width = max(map(len, cells), default=0)
    head, *body = [[*row, *[[]] * (width - len(row))] for row in cells] or [[]]

    def written(row: list[list[Node]], texts: Iterable[str]) -> str:
        own = (rules(cell, of_the_cell=True) for cell in row)
        said = (f"{rule}{text} " if text else "" for rule, text in zip(own, texts, strict=True))
        return (
            rules([each for cell in row for each in cell]) + "".join(f"| {s}" for s in said) + "|"
        )

    def sides() -> Iterator[str]:
        for index in range(width):
            side = attribute(rows[0][index], "align") if index < len(rows[0]) else None
            keys = {attribute(n, "key") for r in body for n in r[index] if n["type"] == "value"}
            is_right = side == "right" if side else keys and keys <= set(figures)
            yield "---:" if is_right else "---"

    body = [row for row in body if any(map(words, row))]
    lines = [written(head, map(words, head)), written(head, sides())]
    lines += [written(row, map(words, row)) for row in body]
    return "\n".join(lines) if body or any(map(words, head)) else ""
