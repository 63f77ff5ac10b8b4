"""What changed between two texts, word by word."""

import re
from difflib import SequenceMatcher
from typing import TypeAlias

Runs: TypeAlias = list[tuple[str, str]]  # Each is "same", "removed" or "added", and its text.


def word_diff(old: str, new: str) -> Runs:
    """A word keeps the space or line break before it, so that a new paragraph shows."""
    before, after = (re.findall(r"\s+\S+", f" {text}") for text in (old, new))
    runs = []
    for change, a, b, x, y in SequenceMatcher(None, before, after, len(after) > 1000).get_opcodes():
        if change == "equal":
            runs.append(("same", "".join(after[x:y])))
        else:
            runs += [("removed", "".join(before[a:b])), ("added", "".join(after[x:y]))]
    runs = [(mark, text) for mark, text in runs if text]
    return [(mark, text if index else text[1:]) for index, (mark, text) in enumerate(runs)]
