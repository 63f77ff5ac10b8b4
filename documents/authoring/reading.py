"""From a section's Markdown to the editor's nodes."""

import re
from collections.abc import Iterator
from itertools import groupby

from documents.authoring.lines import HELD, RULE_ROW, cells_of, split_rules, with_slots_held
from documents.authoring.nodes import Node, node
from documents.authoring.plain import Names
from documents.authoring.writing import to_text
from documents.rendering.html import parser

MARKERS = {
    "heading": re.compile(r"#{2,3} "),
    "blockquote": re.compile(r"> "),
    "bulletList": re.compile(r"[-*+] "),
    "orderedList": re.compile(r"\d+\. "),
    "table": re.compile(r"(?=\|)"),
}
MARKS = {"strong": "bold", "em": "italic"}


def to_nodes(text: str, names: Names) -> list[Node]:
    """Markdown that the editor has no node for is carried as it is, so that nothing is lost."""
    nodes = []
    for block in filter(None, re.split(r"\n\s*\n", text.strip())):
        runs = groupby(block.splitlines(), kind_of)
        read = [each for kind, lines in runs for each in Run(kind, list(lines), names).nodes()]
        is_faithful = prints_alike(block, to_text(read))
        nodes += read if is_faithful else [node("verbatim", text=block)]
    return nodes


def prints_alike(one: str, other: str) -> bool:
    def printed(text: str) -> tuple[list[list[str]], str]:
        lines = [split_rules(line) for line in text.splitlines()]
        bare, keys = with_slots_held("\n".join(line for _, line in lines))
        return [keys, *(rules for rules, line in lines if line)], parser.render(bare)

    return one == other or printed(one) == printed(other)


def kind_of(line: str) -> str:
    words = split_rules(line)[1]
    return next((kind for kind, marker in MARKERS.items() if marker.match(words)), "paragraph")


def inline(markdown: str, names: Names) -> Iterator[Node]:
    (held, keys), marks = with_slots_held(markdown), list[str]()
    for token in parser.parseInline(held)[0].children or []:
        if token.tag in MARKS:
            marks = [*marks, MARKS[token.tag]] if token.nesting > 0 else marks[:-1]
            continue
        marked = {"marks": [{"type": mark} for mark in sorted(set(marks))]} if marks else {}
        for index, part in enumerate(HELD.split(token.content)):
            if index % 2:
                key = keys[int(part)]
                yield node("value", **names.chip(key)) | marked
            elif part:
                yield {"type": "text", "text": part} | marked


class Run:
    """Neighbouring lines of one kind."""

    def __init__(self, kind: str, lines: list[str], names: Names) -> None:
        self.kind, self.lines, self.names = kind, lines, names

    def nodes(self) -> list[Node]:
        match self.kind:
            case "heading":
                levels = (len(split_rules(line)[1].split()[0]) for line in self.lines)
                pairs = zip(self.lines, levels, strict=True)
                return [node("heading", *self.line(line), level=level) for line, level in pairs]
            case "bulletList" | "orderedList":
                items = (node("listItem", node("paragraph", *self.line(x))) for x in self.lines)
                return [node(self.kind, *items)]
            case "table":
                return [self.table()]
        paragraph = node("paragraph", *list(self.run_on())[:-1])
        return [node("blockquote", paragraph) if self.kind == "blockquote" else paragraph]

    def run_on(self) -> Iterator[Node]:
        for line in self.lines:
            yield from self.line(line)
            yield node("hardBreak" if line.endswith("  ") else "sentence")

    def chips(self, rules: list[str], *, cell: bool = False) -> list[Node]:
        return [node("rule", rule=each, label=self.names.rule(each), cell=cell) for each in rules]

    def line(self, line: str) -> list[Node]:
        rules, words = split_rules(line)
        words = MARKERS[self.kind].sub("", words, 1) if self.kind in MARKERS else words
        return [*self.chips(rules), *inline(words.strip(), self.names)]

    def table(self) -> Node:
        lines = [split_rules(line) for line in self.lines]
        aligns = [c for _, row in lines[1:2] if RULE_ROW.fullmatch(row) for c in cells_of(row)]
        rows = []
        for number, (rules, row) in enumerate([*lines[:1], *lines[1 + bool(aligns) :]]):
            cells = []
            for index, (own, words) in enumerate(map(split_rules, cells_of(row))):
                chips = [*self.chips(rules if index == 0 else []), *self.chips(own, cell=True)]
                paragraph = node("paragraph", *chips, *inline(words, self.names))
                side = "right" if "".join(aligns[index : index + 1]).endswith(":") else "left"
                header = node("tableHeader", paragraph, align=side)
                cells.append(node("tableCell", paragraph) if number else header)
            rows.append(node("tableRow", *cells))
        return node("table", *rows)
