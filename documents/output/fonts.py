"""A finding for characters that the PDF would show as boxes."""

import shutil
import subprocess
import time
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from documents.contents import Contents
from documents.findings import Doubt


@lru_cache(maxsize=1)
def covered(minute: int) -> list[range]:
    """What the installed fonts hold. It is asked again each minute, in case one has been added."""
    if not (program := shutil.which("fc-list")):
        return [range(0x110000)]  # The PDF itself still reports what it lacked.
    listing = subprocess.run([program, "-f", "%{charset} "], capture_output=True, text=True).stdout
    spans = (each.split("-") for each in set(listing.split()))
    return [range(int(span[0], 16), int(span[-1], 16) + 1) for span in spans]


def unprintable(text: str) -> list[str]:
    # Any font has Latin letters and punctuation. Spaces, controls and selectors are not drawn.
    rare = {c for c in text if c > "\xff" and c not in "‘’“”–—…€" and not "\ufe00" <= c <= "\ufe0f"}
    drawn = sorted(c for c in rare if unicodedata.category(c)[0] not in "CZ")
    return [c for c in drawn if not any(ord(c) in each for each in covered(int(time.time() // 60)))]


def characters_unprintable(contents: Contents) -> Iterator[Doubt]:
    """The server has no font for a character, so the PDF would show a box."""
    texts = {e: " ".join([e.display, *e.printed_rows]) for e in contents.shown}
    others = [*contents.names().values(), str(contents.document.adviser)]
    if missing := unprintable(" ".join([*texts.values(), *others])):
        yield Doubt(
            [entry for entry, text in texts.items() if not set(text).isdisjoint(missing)],
            f"The PDF would show a box in place of {' '.join(missing[:20])}, because the server "
            "has no font for that. Ask an admin to install one.",
            facts=missing,
        )
