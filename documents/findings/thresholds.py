"""The firm's thresholds, read once for each loading of a document and not once for each check."""

from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

from documents.contents import Contents
from sources.models import Setting

# A check is given only the contents. Submitting freezes by the same values that it checked by.
READ: WeakKeyDictionary[Contents, Mapping[str, Any]] = WeakKeyDictionary()


def threshold(contents: Contents, name: str) -> Any:
    return READ.setdefault(contents, Setting.objects.in_force())[name]


def beyond(contents: Contents, days: int, limit: int = 0) -> bool:
    return bool(days > limit + threshold(contents, "CITEBOUND_DATE_TOLERANCE_DAYS"))
