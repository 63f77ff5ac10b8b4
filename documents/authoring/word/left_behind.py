"""What a Word file held that its blocks do not, counted and put into sentences."""

from collections import defaultdict

# Each kind's noun for one, its noun for several, and what became of it.
KINDS = {
    "picture": ("picture or drawing", "pictures or drawings", "{n} {was} left out"),
    "text box": ("text box", "text boxes", "{n} {was} left out{quotes}"),
    "margin": (
        "header or footer",
        "headers and footers",
        "{n} {was} left out, because the letterhead gives these{quotes}",
    ),
    "note": ("footnote or endnote", "footnotes or endnotes", "{n} {was} left out"),
    "comment": ("comment", "comments", "{n} {was} left out"),
    "link": ("link", "links", "The words of {n} were kept, without the address"),
    "change": (
        "tracked change",
        "tracked changes",
        "{n} {was} accepted: inserted words were kept and deleted words were left out",
    ),
    "hidden": ("paragraph", "paragraphs", "Hidden text in {n} was left out"),
    "merged": ("merged table cell", "merged table cells", "{n} {was} split into ordinary cells"),
    "inner table": (
        "table within a table",
        "tables within tables",
        "The words of {n} were kept, without the rows and columns",
    ),
    "nested": ("indented list item", "indented list items", "{n} {was} moved to the top level"),
    "numbering": (
        "paragraph",
        "paragraphs",
        "Word's automatic numbering of {n} was changed or left out, so check any references to it",
    ),
    "field": (
        "Word field",
        "Word fields",
        "{n} will no longer update, and only the words that were showing were kept{quotes}",
    ),
    "prompt": ("blank", "blanks", "The prompt in {n} was shortened or replaced by a name{quotes}"),
    "symbol": ("symbol or tick box", "symbols or tick boxes", "{n} {was} left out"),
    "equation": ("equation", "equations", "{n} {was} left out{quotes}"),
    "embedded": ("embedded document", "embedded documents", "{n} {was} left out"),
    "struck": ("paragraph", "paragraphs", "Crossed-out words in {n} are now ordinary words"),
    "look": ("paragraph", "paragraphs", "Underlining, colours and typefaces in {n} were left out"),
}
MOST_QUOTES = 5


def shorten(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1].rsplit(" ", 1)[0] + "…"


class LeftBehind:
    def __init__(self) -> None:
        self._found: dict[str, list[str]] = defaultdict(list)

    def add(self, kind: str, words: str = "") -> None:
        self._found[kind].append(shorten(words, 60))

    def sentences(self) -> list[str]:
        return [self._sentence(kind) for kind in KINDS if kind in self._found]

    def _sentence(self, kind: str) -> str:
        one, several, sentence = KINDS[kind]
        count = len(self._found[kind])
        quotes = [f"“{words}”" for words in dict.fromkeys(self._found[kind]) if words]
        listed = ", ".join(quotes[:MOST_QUOTES]) + (" and others" if quotes[MOST_QUOTES:] else "")
        return (sentence + ".").format(
            n=f"{count:,} {one if count == 1 else several}",
            was="was" if count == 1 else "were",
            quotes=f": {listed}" if listed else "",
        )
