"""Making a secret, and keeping one in a file. The settings use this, so it imports no Django."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def new_secret(size: int = 32) -> str:
    return secrets.token_urlsafe(size)


def create_secret_file(path: Path) -> None:
    """Linking is atomic, so processes that start together agree on one whole secret."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(f"{new_secret(48)}\n")
        draft.flush()
        os.fsync(draft.fileno())
        with contextlib.suppress(FileExistsError):
            path.hardlink_to(draft.name)
