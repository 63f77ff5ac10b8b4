"""The frozen Markdown as a tagged PDF/A-3, with the letterhead, the approver and the digest."""

import io
import textwrap
import threading
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from documents.choices import Copy, Typeface
from documents.rendering.html import to_html
from documents.rules.freezing import Frozen, markdown_of

CHECK_CODE_LENGTH = 12
# Each has a font from Debian's fonts-liberation or fonts-dejavu-core.
FAMILIES: dict[str, str] = {
    Typeface.SANS: '"Source Sans 3", Lato, "Helvetica Neue", "Liberation Sans", Arial, sans-serif',
    Typeface.SERIF: '"Liberation Serif", "Times New Roman", serif',
    Typeface.ROUND: '"DejaVu Sans", Verdana, sans-serif',
    Typeface.BOOK: '"DejaVu Serif", Georgia, serif',
}
DRAWING = threading.Lock()  # PDFium is not safe in two threads at once.


@dataclass(frozen=True)
class Approval:
    frozen: Frozen = field(repr=False)
    digest: str
    submitted_at: datetime
    approved_by: str
    approved_at: datetime | None

    @property
    def check_code(self) -> str:
        """The start of the digest, short enough to read out over the telephone."""
        return "-".join(textwrap.wrap(self.digest[:CHECK_CODE_LENGTH], 4))


def page(approval: Approval, copy: str) -> str:
    """The appendices are set apart, so that their wide tables can have smaller type."""
    frozen = approval.frozen
    printout = frozen["printout"]
    # No value can hold a heading, so the last of these is always ours.
    body, heading, appendices = markdown_of(frozen, copy).rpartition("\n## Provenance\n")
    body, appendices = (body, heading + appendices) if heading else (appendices, "")
    context = {
        "approval": approval,
        "frozen": frozen,
        "title": printout["title"],
        "letterhead": printout["letterhead"],
        "family": SafeString(FAMILIES[printout["letterhead"].get("typeface", Typeface.SANS)]),
        "cover": copy == Copy.CLIENT and printout.get("cover"),
        "is_file_copy": copy == Copy.FILE,
        "large_print": copy == Copy.CLIENT and printout.get("large_print"),
        "body": to_html(body, printout["charts"]),
        "appendices": to_html(appendices),
    }
    return render_to_string("reviews/pdf.html", context)


def options(approval: Approval, copy: str) -> dict[str, Any]:
    from weasyprint import Attachment

    frozen = approval.frozen
    source = Attachment(
        string=markdown_of(frozen, copy).encode(),
        name=f"{frozen['reference']}-v{frozen['version']}-{copy}-copy.md",
        description="The approved text, as Markdown",
        created=approval.submitted_at,
        modified=approval.submitted_at,
        relationship="Source",
    )
    return {"pdf_variant": "pdf/a-3a", "pdf_tags": True, "attachments": [source]}


def typeset(approval: Approval, copy: str) -> tuple[bytes, str]:
    """The PDF, and any characters in it that no installed font has, which print as boxes."""
    # WeasyPrint is slow to import and needs Pango, which no other page or command does.
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    # The logo is inline. Nothing may be fetched from a file or the network.
    fetcher = URLFetcher(allowed_protocols=["data"])
    html = HTML(string=page(approval, copy), url_fetcher=fetcher)
    chosen = options(approval, copy)
    pages = html.render(**chosen)
    content = pages.write_pdf(**chosen)
    missing = {chr(point) for font in pages.fonts.values() for point in font.missing}
    return content, "".join(sorted(missing))


def pictures_of(pdf: bytes) -> list[bytes]:
    """Each page as a PNG, which shows a letterhead without handing over a file."""
    from pypdfium2 import PdfDocument

    pictures = []
    with DRAWING, PdfDocument(pdf) as document:
        for page in document:
            page.render(scale=1.4).to_pil().save(png := io.BytesIO(), "PNG")
            pictures.append(png.getvalue())
    return pictures
