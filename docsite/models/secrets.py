"""Secrets that are shown once and stored only as a hash."""

import hashlib
import secrets


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    """A fast hash is enough: 256 random bits cannot be guessed from it."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
