"""A letter's pieces as HTML for the screen, in which each value is a link."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import count, islice, pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString

from documents.rendering.charts import Chart
from documents.rendering.html import to_html
from documents.rendering.markdown import unescape
from documents.rendering.pieces import Origin, Piece, Pieces

# Every value was escaped, so any markup in a piece is ours, and the rest of it is words.
MARKUP_OR_WORDS = re.compile(
    r"""^(?:>\ ?|-\ |\#+\ )+ | ^\|[-:|\ ]+\|$
    | ((?:\\.|[^\\|*`\s]) (?:(?:\\.|[^\\|*`\n])* (?:\\.|[^\\|*`\s]))?)""",
    re.MULTILINE | re.VERBOSE,
)
BETWEEN_PARAGRAPHS = re.compile(r"\n\n+(?=\S)")
GAP = "\x02"  # Stands for some words while the markup around them is parsed.


class Link(NamedTuple):
    href: str
    title: str
    classes: str
    instead: str = ""  # What a blank says in place of its dash.


@dataclass(eq=False)
class Paragraph:
    """Or a heading, a list or a table."""

    html: str
    keys: list[str] = field(default_factory=list)
    has_own_words: bool = True  # False where there is nothing in it but fields.
    pinned: list[str] = field(default_factory=list)  # The HTML of the notes that follow it.


class Words(NamedTuple):
    field_key: str
    markdown: str
    html: str


class Screen:
    def __init__(self, link_to: Callable[[str], Link | None], charts: Sequence[Chart] = ()) -> None:
        self.link_to, self.charts = link_to, list(charts)
        self.drawn: set[str] = set()

    def paragraphs(self, pieces: Pieces) -> list[Paragraph]:
        words: list[Words] = []
        markup = "".join([self.take_words(piece, words) for piece in pieces])
        found, waiting = [], iter(words)
        for text in BETWEEN_PARAGRAPHS.split(markup.strip()) if markup else ():
            own = list(islice(waiting, text.count(GAP)))
            html = [each if isinstance(each, str) else own[each].html for each in layout(text)]
            keys = [each.field_key for each in own]
            has_own_words = not all(keys) or any(map(str.isalnum, text))
            figure = self.figure_for(text, own) if self.charts else ""
            found.append(Paragraph(figure + "".join(html), list(filter(None, keys)), has_own_words))
        return found

    def take_words(self, piece: Piece, words: list[Words]) -> str:
        """The piece's markup. Its words are added to `words`, as HTML."""
        if piece.origin == Origin.BLUEPRINT:
            return piece.text.replace(GAP, "")
        start = len(words)
        link = self.link_to(piece.field_key) if piece.field_key else None
        is_a_table = piece.text.startswith("|")
        if link and is_a_table:
            name = link._replace(classes=f"{link.classes} of-table")
            words.append(
                Words(piece.field_key, "", self.anchor(piece.field_key, name, escape(link.title)))
            )

        def take(match: re.Match[str]) -> str:
            if not match[1]:
                return match[0]
            html = escape(unescape(match[1]))
            if link and not is_a_table:
                html = self.anchor(piece.field_key, link, html, goes_on=len(words) > start)
            elif piece.origin == Origin.BUILT_IN:
                html = f'<span class="built-in">{html}</span>'
            words.append(Words(piece.field_key, match[1], html))
            return GAP

        return f"{GAP}\n" * len(words[start:]) + MARKUP_OR_WORDS.sub(take, piece.text)

    def anchor(self, key: str, link: Link, html: str, *, goes_on: bool = False) -> str:
        """A value of several lines is one stop for the Tab key. Its first place has its id."""
        own = "" if key in self.drawn else f' id="field-{escape(key)}"'
        self.drawn.add(key)
        own += ' tabindex="-1"' * goes_on
        return (
            f'<a href="{escape(link.href)}" class="value {link.classes}" data-key="{escape(key)}" '
            f'title="{escape(link.title)}"{own}>{escape(link.instead) or html}</a>'
        )

    def figure_for(self, markup: str, words: list[Words]) -> str:
        """The chart or picture that stands above this table or caption, if one does."""
        waiting = iter(words)
        line = re.sub(GAP, lambda _: next(waiting).markdown, markup).strip().partition("\n")[0]
        head = line[2:-2].split(" | ") if line.startswith("|") else [line]
        if chart := next((each for each in self.charts if each["head"] == head), None):
            self.charts.remove(chart)
            return f"<figure>{chart['svg']}</figure>"
        return ""


@lru_cache(maxsize=4096)
def layout(markup: str) -> tuple[str | int, ...]:
    """A paragraph's HTML, with the number of each gap. No client's words are in what is kept."""
    numbers = count()
    html = to_html(re.sub(GAP, lambda _: f"{GAP}{next(numbers)}{GAP}", markup), demote=1)
    return tuple(int(each) if n % 2 else each for n, each in enumerate(html.split(GAP)))


def pin(note: str, keys: Iterable[str], paragraphs: list[Paragraph]) -> bool:
    """Put a note after the first of these fields that prints. False if none does."""
    for key in keys:
        for each, following in pairwise([*paragraphs, Paragraph("")]):
            if key in each.keys and key not in following.keys:
                each.pinned.append(note)
                return True
    return False


def as_html(paragraphs: Iterable[Paragraph]) -> SafeString:
    return SafeString("".join([html for each in paragraphs for html in (each.html, *each.pinned)]))
