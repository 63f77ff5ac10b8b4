"""What has changed since a reviewer last looked, so that only that needs reading again."""

from collections.abc import Iterator
from dataclasses import dataclass

from documents.contents import Contents
from documents.contents.values import WITHHELD
from documents.rendering.markdown import unescape
from documents.rendering.notes import PLEASE_NOTE
from documents.rules.freezing import Frozen, FrozenLine, foreign_records
from sources.word_diff import Runs, word_diff


@dataclass(frozen=True)
class Difference:
    key: str
    title: str
    parts: list[Runs]  # A line each.

    @property
    def is_of_source_alone(self) -> bool:
        """Such a change cannot be seen in the letter."""
        value, _, *rows = self.parts
        return not rows and all(mark == "same" for mark, _ in value)


def lines_of(frozen: Frozen, foreign: set[int]) -> dict[str, FrozenLine]:
    lines = {line["key"]: line.copy() for line in frozen["lines"]}
    for line in lines.values():
        if foreign.intersection(line["rests_on"]):
            line.update({"value": WITHHELD, "rows": [], "origin": WITHHELD})
    return lines


def differences(old: Frozen, new: Frozen, contents: Contents) -> Iterator[Difference]:
    if old["as_at"] != new["as_at"]:
        yield Difference("", "As-at date", [words(old["as_at"], new["as_at"])])
    if old["blueprint"] != new["blueprint"]:
        yield Difference("", "Blueprint", [[("added", "It has changed: read the whole copy.")]])
    if old["printout"]["letterhead"] != new["printout"]["letterhead"]:
        yield Difference("", "Letterhead", [[("added", "It has changed.")]])
    if old["printout"].get("large_print", False) != new["printout"].get("large_print", False):
        yield Difference("", "Size of print", [[("added", "It has changed.")]])
    if order(old) != order(new) and set(order(old)) == set(order(new)):
        yield Difference("", "Recommendations", [[("added", "They are in another order.")]])
    if notes(old) != notes(new):
        yield Difference("", "Please note", changed_lines(notes(old), notes(new)))
    was_named, is_named = old.get("names", {}), new.get("names", {})
    for key in sorted(was_named.keys() & is_named.keys()):
        if was_named[key] != is_named[key]:
            yield Difference("", "Heading", [words(was_named[key], is_named[key])])
    before, after = (lines_of(each, foreign_records(each, contents)) for each in (old, new))
    for key, line in (before | after).items():
        was, now = (texts(each.get(key)) for each in (before, after))
        if was != now:
            parts = [words(was[0], now[0]), words(was[1], now[1])]
            parts += changed_lines(was[2:], now[2:])
            yield Difference(key if key in after else "", line["title"], parts)


def order(frozen: Frozen) -> list[str]:
    return [
        each["reference"] for each in frozen.get("scope", []) if each["kind"] == "recommendation"
    ]


def notes(frozen: Frozen) -> list[str]:
    """What the letter says that it leaves out, and why. No field holds that."""
    section = frozen["printout"]["client"].partition(f"\n## {PLEASE_NOTE}\n")[2]
    lines = section.strip().partition("\n\n")[0].splitlines()
    return [unescape(line[2:]) for line in lines if line.startswith("- ")]


def changed_lines(old: list[str], new: list[str]) -> list[Runs]:
    removed = [[("removed", line)] for line in old if line not in new]
    return removed + [[("added", line)] for line in new if line not in old]


def words(old: str, new: str) -> Runs:
    """Words alone are compared, and the review page puts its own spaces between the runs."""
    runs = word_diff(" ".join(old.split()), " ".join(new.split()))
    return [(mark, text.strip()) for mark, text in runs]


def texts(line: FrozenLine | None) -> list[str]:
    return [line["value"], line["origin"], *line["rows"]] if line else ["Not in the document", ""]
