"""Marks in a letter's HTML for the words that have changed since an earlier one."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from documents.rendering.screen import Paragraph

# What is not compared (a chart, a table's label, a tag), and then one word or sign.
WORD = re.compile(
    r"""<figure>.*?</figure> | <a\ [^>]*\ of-table"[^>]*>.*?</a> | <[^>]*>
    | (&\#?\w+; | [£$€]?\w+(?:[.,’-]\w+)*%? | \S)""",
    re.DOTALL | re.VERBOSE,
)


def words_in(paragraph: Paragraph) -> list[re.Match[str]]:
    return [each for each in WORD.finditer(paragraph.html) if each[1]]


def texts(words: list[re.Match[str]]) -> tuple[str, ...]:
    return tuple(each[1] for each in words)


def struck_out(words: list[re.Match[str]]) -> str:
    """With a space wherever there was one, or a new cell or line."""
    text = ""
    for before, word in zip([None, *words], words, strict=False):
        is_close = before and before.string is word.string
        between = word.string[before.end() : word.start()] if before and is_close else " "
        text += " " * bool(re.search(r"\s", re.sub(r"<[^>]*>", "", between))) + word[1]
    return f'<del><span class="unseen">was </span>{text.strip()}</del>'


def track_changes(old: list[Paragraph], new: list[Paragraph]) -> list[Paragraph]:
    """The new paragraphs with their changes marked, and those that have gone in their places."""
    before, after = (list(map(words_in, each)) for each in (old, new))
    paragraphs = SequenceMatcher(None, list(map(texts, before)), list(map(texts, after)), False)
    found = []
    for change, a, b, x, y in paragraphs.get_opcodes():
        if change == "equal":
            found += new[x:y]
            continue
        for was, now in paired(before[a:b], new[x:y]):
            if now:
                now.html = marked(was, now)
            found.append(now or Paragraph(f"<p>{struck_out(was)}</p>"))
            found[-1].html = f'<div class="changed" tabindex="-1" data-stop>{found[-1].html}</div>'
    return found


def paired(
    old: list[list[re.Match[str]]], new: list[Paragraph]
) -> Iterator[tuple[list[re.Match[str]], Paragraph | None]]:
    """Each new paragraph beside the old one that it is most like, in order."""
    for paragraph in new:
        words = texts(words_in(paragraph))
        alike = [SequenceMatcher(None, texts(each), words).quick_ratio() for each in old]
        if not alike or max(alike) < 0.3:
            yield [], paragraph
            continue
        *gone, was = old[: alike.index(max(alike)) + 1]
        yield from ((each, None) for each in gone)
        yield was, paragraph
        old = old[len(gone) + 1 :]
    yield from ((each, None) for each in old)


def marked(was: list[re.Match[str]], paragraph: Paragraph) -> str:
    """No mark spans a tag, so a table stays a table."""
    html, now = paragraph.html, words_in(paragraph)
    words = SequenceMatcher(None, texts(was), texts(now), len(now) > 1000)
    for change, a, b, x, y in reversed(words.get_opcodes()) if now else ():
        if change == "equal":
            continue
        start = now[x].start() if x < len(now) else now[-1].end()
        end = now[y - 1].end() if y > x else start
        added = re.sub(r"(^|>)([^<>]*[^<>\s][^<>]*)", r"\1<ins>\2</ins>", html[start:end])
        html = html[:start] + (f"{struck_out(was[a:b])} " if b > a else "") + added + html[end:]
    return html
