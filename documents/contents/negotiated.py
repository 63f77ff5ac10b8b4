from documents.contents.entries import Entry
from documents.contents.rows import Choice


class NegotiatedEntry(Entry):
    """A choice from the blueprint's closed list."""

    def misfit(self, choice: Choice) -> str:
        return "It takes one of its options."
