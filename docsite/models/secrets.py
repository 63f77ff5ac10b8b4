"""Secrets that are shown once and stored only as a hash."""

import hashlib


def digest_of(secret: str) -> str:
    """A fast hash is enough: 256 random bits cannot be guessed from it."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
