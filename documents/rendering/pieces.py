"""A letter is a sequence of pieces, each with its origin. Its Markdown is their join."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple, TypeAlias

from documents.contents import Entry
from documents.rendering.markdown import LEFT_TO_RIGHT_MARK, misordered_places


class Origin(StrEnum):
    FIELD = "field"
    BLUEPRINT = "blueprint"
    BUILT_IN = "built_in"


class Piece(NamedTuple):
    text: str  # Markdown.
    origin: str
    field_key: str = ""


Pieces: TypeAlias = list[Piece]
Span: TypeAlias = tuple[int, str, str]  # A piece, with its length in place of its text.


def of_field(entry: Entry, text: str) -> Pieces:
    return [Piece(text, Origin.FIELD, entry.key)] if text else []


def of_blueprint(text: str) -> Pieces:
    return [Piece(text, Origin.BLUEPRINT)] if text else []


def built_in(text: str) -> Pieces:
    return [Piece(text, Origin.BUILT_IN)] if text else []


def text_of(pieces: Pieces) -> str:
    return "".join([piece.text for piece in pieces])


def join(separator: str, parts: Iterable[Pieces | None], origin: str = Origin.BLUEPRINT) -> Pieces:
    """As `str.join`, less the parts that are empty."""
    between = Piece(separator, origin)
    return [piece for part in parts if part for piece in (between, *part)][1:]


def table_of(head: str, rows: Iterable[list[Pieces]]) -> Pieces:
    """`head` is a table with no rows yet."""
    pieces = built_in(head)
    for row in rows:
        pieces += built_in("\n|")
        for cell in row:
            pieces += [*built_in(" "), *cell, *built_in(" |")]
    return pieces


def merged(pieces: Pieces) -> Pieces:
    """Neighbours with the same origin as one piece."""
    alike = groupby(pieces, lambda piece: (piece.origin, piece.field_key))
    return [Piece(text_of(list(run)), *origin) for origin, run in alike]


def in_reading_order(pieces: Pieces) -> Pieces:
    """A Hebrew or Arabic name would draw the figure after it to its own left, without a mark."""
    if not (places := set(misordered_places(text_of(pieces)))):
        return pieces
    marked, start = [], 0
    for piece in pieces:
        ends = enumerate(piece.text, start + 1)
        text = "".join(character + LEFT_TO_RIGHT_MARK * (end in places) for end, character in ends)
        marked.append(piece._replace(text=text))
        start += len(piece.text)
    return marked


def spans_of(pieces: Pieces) -> list[Span]:
    return [(len(piece.text), str(piece.origin), piece.field_key) for piece in pieces]


def cut(markdown: str, spans: Iterable[Span]) -> Iterator[Piece]:
    start = 0
    for length, origin, key in spans:
        yield Piece(markdown[start : start + length], origin, key)
        start += length
