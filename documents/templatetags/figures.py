"""A report's figures as table cells. There are hundreds, which is too many for an include."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from documents.oversight.reports import Figure, Row

register = template.Library()


@register.filter
def cell(figure: Figure) -> SafeString:
    if not figure.value:
        return SafeString('<td class="figure muted">0</td>')
    return format_html(
        '<td class="figure"><a href="{}">{}</a></td>', figure.url, f"{figure.value:,}"
    )


@register.filter
def cells(row: Row) -> SafeString:
    return SafeString("".join(map(cell, [row.total, *row.parts])))
