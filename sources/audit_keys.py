"""The secrets that key the audit log. Whoever holds only the database cannot rewrite it unseen."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from sources.secret_files import create_secret_file


class MissingAuditKey(ImproperlyConfigured):
    pass


def existing() -> dict[str, bytes]:
    """Each secret by its name. The first keys new events, and the rest check older ones."""
    found: list[str] = settings.CITEBOUND_AUDIT_KEYS
    if not found:
        with contextlib.suppress(FileNotFoundError):
            found = Path(settings.CITEBOUND_AUDIT_KEY_FILE).read_text().split()
    return {hashlib.sha256(each.encode()).hexdigest()[:12]: each.encode() for each in found}


def keys(*, in_use: Callable[[], bool]) -> dict[str, bytes]:
    """A key is generated only for an empty log: a new one would hide the loss of the old."""
    if found := existing():
        return found
    path = Path(settings.CITEBOUND_AUDIT_KEY_FILE)
    if not in_use():
        create_secret_file(path)
    if found := existing():
        return found
    raise MissingAuditKey(missing())


def missing() -> str:
    return (
        "CITEBOUND_AUDIT_KEYS: the audit log has events, and its key is missing. "
        f"Restore {settings.CITEBOUND_AUDIT_KEY_FILE} from a backup, or set this variable."
    )
