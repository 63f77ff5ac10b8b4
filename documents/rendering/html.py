"""Our Markdown as HTML, for the screen and the PDF. It can hold no raw HTML, link or image."""

from collections.abc import Sequence

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from documents.rendering.charts import Chart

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
        if token.type == "table_open":
            head = header_row(tokens, index)
            token.attrSet("class", f"columns-{len(head)}")
            if waiting and waiting[0]["head"] == head:
                output.append(
                    Token(
                        "html_block", "", 0, content=f"<figure>{waiting.pop(0)['svg']}</figure>\n"
                    )
                )
        output.append(token)
    return SafeString(parser.renderer.render(output, parser.options, {}))


def header_row(tokens: list[Token], start: int) -> list[str]:
    end = next(index for index in range(start, len(tokens)) if tokens[index].type == "thead_close")
    return [token.content for token in tokens[start:end] if token.type == "inline"]
