"""Text from a model or a browser, made safe to store and to show."""

import re

from documents.rendering.markdown import INVISIBLE

SURROGATE = re.compile("[\ud800-\udfff]")


def plain(text: str) -> str:
    """The text, less what a database rejects and what would reorder its neighbours."""
    return INVISIBLE.sub("", SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text))


def escaped(text: str) -> str:
    """Storable text, with nothing dropped: a call must not become valid by being saved."""
    return re.sub("[\0\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text)
