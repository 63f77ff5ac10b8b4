"""Our Markdown as HTML, for the screen and the PDF. It can hold no raw HTML, link or image."""

from collections.abc import Sequence
from itertools import takewhile

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from documents.rendering.charts import Chart

SHORT_TABLE = 10
TALL_CELL = 10  # Lines of about forty characters.

parser = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "image", "autolink", "reference"])
)


def to_html(markdown: str, charts: Sequence[Chart] = (), *, demote: int = 0) -> SafeString:
    """`demote` lowers the headings, for a page that has its own."""
    tokens, waiting = parser.parse(markdown), list(charts)
    output = []
    for index, token in enumerate(tokens):
        if (
            token.attrs.pop("style", "") == "text-align:right"
        ):  # A strict CSP allows no inline style.
            token.attrSet("class", "figure")
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + demote, 6)}"
        if token.type == "th_open":
            token.attrSet("scope", "col")
        head = [tokens[index + 1].content] if token.type == "paragraph_open" else None
        if token.type == "table_open":
            inside = list(takewhile(lambda each: each.type != "table_close", tokens[index:]))
            head = header_row(inside)
            token.attrSet("class", table_classes(inside, len(head)))
        if chart := next((each for each in waiting if each["head"] == head), None):
            waiting.remove(chart)
            output.append(Token("html_block", "", 0, content=f"<figure>{chart['svg']}</figure>\n"))
        output.append(token)
    return SafeString(parser.renderer.render(output, parser.options, {}))


def header_row(table: list[Token]) -> list[str]:
    head = takewhile(lambda token: token.type != "thead_close", table)
    return [token.content for token in head if token.type == "inline"]


def table_classes(table: list[Token], columns: int) -> str:
    """What a stylesheet needs to set its widths, and to keep a short one on one page."""
    short = sum(token.type == "tr_open" for token in table) <= SHORT_TABLE
    tall = any(len(t.content) / 40 + t.content.count("&#10;") > TALL_CELL for t in table)
    height = "tall" if tall else "short" if short else "long"
    figures = any("style" in token.attrs for token in table)
    return f"columns-{columns} {'figures' if figures else 'words'} {height}"
