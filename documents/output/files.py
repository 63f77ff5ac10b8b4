"""An approval's bytes in the file store, which are checked against their hash on every read."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage


@dataclass(frozen=True)
class Released:
    name: str
    content_type: str
    content: bytes
    sha256: str
    digest: str  # The approved review's.


class Damaged(Exception):
    """Completes the sentence "The stored file …"."""


def sha256_of(file: "File[Any]") -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()


def save(name: str, content: bytes) -> tuple[str, str]:
    """The file's path in the store, and its hash."""
    return default_storage.save(name, ContentFile(content)), hashlib.sha256(content).hexdigest()


def discard(path: str) -> None:
    default_storage.delete(path)


def read(path: str, sha256: str) -> bytes:
    try:
        with default_storage.open(path) as file:
            content: bytes = file.read()
    except FileNotFoundError:
        raise Damaged("is missing") from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise Damaged("does not match its hash")
    return content
