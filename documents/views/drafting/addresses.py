"""Where on a draft's page each thing is done."""

from urllib.parse import quote, urlencode

from django.urls import reverse

from documents.contents import Contents, Entry
from documents.contents.contents import Block


def section_url(contents: Contents, number: int, field_key: str = "") -> str:
    """The letter, with one section open for writing."""
    url = reverse("documents:write", args=[contents.document.reference, number])
    return f"{url}?{urlencode({'field': field_key})}" if field_key else url


def writing_url(contents: Contents, entry: Entry) -> str:
    number = next(n for n, block in enumerate(contents.blocks) if entry in block.entries)
    return section_url(contents, number, entry.key)


def anchor_of(key: str) -> str:
    return f"#field-{quote(key, safe='@')}"


def waiting_in(block: Block) -> list[Entry]:
    """The fields that wait for the adviser's own words or choices."""
    return [
        each
        for each in block.entries
        if each.is_advisers and ((each.required and not each.filled) or each.awaits_its_writer)
    ]


def next_to_write(contents: Contents, start: int = 0) -> str:
    """The address of the first section that waits, from this one on and then from the top."""
    numbers = list(range(len(contents.blocks)))
    for number in numbers[start:] + numbers[:start]:
        if waiting := waiting_in(contents.blocks[number]):
            return section_url(contents, number, waiting[0].key)
    return ""
