from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def chunked(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Lists short enough to be the parameters of one query."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
