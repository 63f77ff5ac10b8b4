"""The lines of a section's text: the rules that start them, and how they read."""

import re
from collections.abc import Callable, Iterator
from html import unescape

from documents.blueprints.schema import EACH, IF, SLOT
from documents.rendering.html import parser
from documents.rendering.markdown import INVISIBLE

TEXTS = ("title", "text", "text_beside_previous")
RULE_ROW = re.compile(r"\|(?:\s*(?:@\S+ )?:?-+:?\s*\|)+")
BETWEEN_CELLS = re.compile(r"(?<!\\)\|")
HELD = re.compile("\ue000(\\d+)\ue001")


def split_rules(line: str) -> tuple[list[str], str]:
    """What stands before a line's words, such as "account" and "if(cash)", and then the rest."""
    rules = []
    while found := IF.fullmatch(line) or EACH.fullmatch(line):
        rules.append(f"if({found[1]})" if found.re is IF else found[1])
        line = found[2]
    return rules, line


def condition_in(rule: str) -> str:
    return rule[3:-1] if rule.startswith("if(") else ""


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in BETWEEN_CELLS.split(row.strip())[1:-1]]


def slots_in(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each slot's key, with the rules that it is printed under."""
    for rules, line in map(split_rules, text.splitlines()):
        parts = map(split_rules, cells_of(line)) if line.startswith("|") else [([], line)]
        yield from ((key, [*rules, *own]) for own, part in parts for key in SLOT.findall(part))


def rules_in(text: str) -> Iterator[str]:
    for rules, line in map(split_rules, text.splitlines()):
        yield from rules
        for cell in cells_of(line) if line.startswith("|") else ():
            yield from split_rules(cell)[0]


def with_slots_held(markdown: str) -> tuple[str, list[str]]:
    """Parsing takes the escapes off typed braces, so the real slots are put aside first."""
    keys, numbers = SLOT.findall(markdown), iter(range(len(markdown)))
    text = re.sub("[\ue000\ue001]", "", markdown)
    return SLOT.sub(lambda _: f"\ue000{next(numbers)}\ue001", text), keys


def as_read(markdown: str, slot: Callable[[str], str]) -> str:
    """The words that a client would see in one line, however they are written."""
    held, keys = with_slots_held(markdown)
    text = unescape(re.sub(r"<[^>]*>", "", parser.renderInline(held)))
    text = INVISIBLE.sub("", text).replace("‹", "<").replace("›", ">")  # Those mark a real value.
    return HELD.sub(lambda found: slot(keys[int(found[1])]), text)
