"""A document as it stands: read once, in a fixed number of queries, and never written from here."""

from documents.contents.contents import Contents
from documents.contents.entries import Entry

__all__ = ["Contents", "Entry"]
