"""Writing Markdown in which every value stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

# Controls, and the marks that reorder or hide the text around them.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)
MARKUP = re.compile(
    r"""
    [\\`*\[\]<>|~\#]
    | &(?=[\w\#]+;)               # an entity
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore, except inside a word
    | :(?=//) | (?<=www)\. | @    # what some viewers turn into a link
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What could start HTML, a link or an image. Whatever is escaped already is matched and kept.
LIVE = re.compile(r"\\.|([<\[]|:(?=//)|(?<=www)\.|(?<=\w)@)", re.IGNORECASE)
# A list marker or a rule, which only counts at the start of a line.
LINE_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[-+=](?=[-=\s]|$))")
BULLET = re.compile(r"\s*[-*•]\s+(?=\S)")

RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
BEFORE_A_FIGURE = re.compile(rf"(?<=[{RIGHT_TO_LEFT}])(?=[^\w|\n{RIGHT_TO_LEFT}]+[0-9])")
LEFT_TO_RIGHT_MARK = "\u200e"
TABLE_HEAD = re.compile(r"\|.*\n\|[-:| ]+")


def escape(value: object) -> str:
    """One line of text that no Markdown reader will take for markup."""
    text = re.sub(r"[^\S\xa0\u202f]+", " ", INVISIBLE.sub("", str(value))).strip()
    return LINE_START.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", text))


def inert(markdown: str, *, before_a_value: bool = False) -> str:
    """A blueprint's own Markdown, less the power to add HTML, a link or an image."""
    text = LIVE.sub(lambda found: "\\" * bool(found[1]) + found[0], INVISIBLE.sub("", markdown))
    # An odd backslash would undo the escape with which a value starts.
    is_open = before_a_value and (len(text) - len(text.rstrip("\\"))) % 2
    return f"{text}\\" if is_open else text


def paragraphs(text: str) -> str:
    """Text that keeps its paragraphs and line breaks, as an address or a statement should."""
    lines = "\n".join(map(escape, text.splitlines())).strip()
    return "\n\n".join(part.replace("\n", "  \n") for part in re.split(r"\n{2,}", lines))


def with_bullets(text: str) -> str:
    """As `paragraphs`, but lines that start with a dash, a star or a bullet make a list."""
    parts = []
    for is_list, lines in groupby(text.splitlines(), lambda line: bool(BULLET.match(line))):
        if is_list:
            parts.append("\n".join(f"- {escape(BULLET.sub('', line, 1))}" for line in lines))
        else:
            parts.append(paragraphs("\n".join(lines)))
    return "\n\n".join(filter(None, parts))


def inside(line: str, text: str) -> str:
    """A value for a slot in this line of Markdown, with its breaks as that line can hold them."""
    if line.startswith("#"):
        return escape(text)
    if line.startswith("|"):  # A cell is one line, so the break is written as a character.
        return "&#10;".join(filter(None, map(escape, text.splitlines())))
    if quoted := re.fullmatch(r"(> ?)\{[^{}]*\}", line):
        return paragraphs(text).replace("\n", f"\n{quoted[1]}")
    return "  \n".join(filter(None, map(escape, text.splitlines())))


def unescape(markdown: str) -> str:
    """The text that `escape` or `inside` was given."""
    return re.sub(r"\\(.)", r"\1", markdown.replace("&#10;", "\n"))


def misordered_places(markdown: str) -> Iterator[int]:
    """Where right-to-left text ends, and a figure follows that is no part of it."""
    for run in re.finditer(r"[^|\n]+", markdown) if BEFORE_A_FIGURE.search(markdown) else ():
        if re.search(r"[A-Za-z£$€%]", run[0]):  # An address in that script is left alone.
            yield from (run.start() + each.start() for each in BEFORE_A_FIGURE.finditer(run[0]))


def code(key: str) -> str:
    """A field key. One that holds an awkward reference is escaped instead."""
    return f"`{key}`" if re.fullmatch(r"[\w@.-]+", key) else escape(key)


def table(head: Sequence[str], rows: Iterable[Sequence[str]], figures: Sequence[bool] = ()) -> str:
    """The cells are Markdown already."""
    rule = ["---:" if is_figure else "---" for is_figure in figures or [False] * len(head)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))
