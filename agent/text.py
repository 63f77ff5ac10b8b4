"""Text from a model or a browser, made safe to store and to show."""

import re

from documents.rendering.markdown import INVISIBLE

SURROGATE = re.compile("[\ud800-\udfff]")


def plain(text: str) -> str:
    """Without what a database rejects, or what would reorder the text around it."""
    return INVISIBLE.sub("", SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text))


def escaped(text: str) -> str:
    """Storable, with nothing dropped: a call must not become valid by being saved."""
    return re.sub("[\0\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text)
