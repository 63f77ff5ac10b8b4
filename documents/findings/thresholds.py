"""The firm's thresholds, as one loading of a document reads them."""

from typing import Any

from documents.contents import Contents


def threshold(contents: Contents, name: str) -> Any:
    return contents.in_force[name]


def beyond(contents: Contents, days: int, limit: int = 0) -> bool:
    return bool(days > limit + threshold(contents, "CITEBOUND_DATE_TOLERANCE_DAYS"))
