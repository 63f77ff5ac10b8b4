"""The environment, and the folder in which one installation keeps what it owns."""

import contextlib
import os
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from sources.secret_files import create_secret_file


class Environment(environ.Env):  # type: ignore[misc]
    def get_value(self, var: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().get_value(var, *args, **kwargs)
        except ValueError:
            raise ImproperlyConfigured(f"{var} must be a number.") from None

    def bool(self, var: str, default: Any) -> Any:
        """django-environ reads a misspelt "true" as false, which could turn a safeguard off."""
        word = self.str(var, "").lower()
        if word not in {"", "0", "1", "false", "true", "no", "yes", "off", "on"}:
            raise ImproperlyConfigured(f"{var} must be true or false.")
        return word in {"1", "true", "yes", "on"} if word else default


env = Environment()
ENV_FILE = Path(env.str("CITEBOUND_ENV_FILE", ".env"))
if ENV_FILE.is_file():
    env.read_env(ENV_FILE)
elif "CITEBOUND_ENV_FILE" in env and not ENV_FILE.exists():
    raise ImproperlyConfigured(f"CITEBOUND_ENV_FILE: there is no file at {ENV_FILE}.")

DATA_DIR: Path = Path(env.str("CITEBOUND_DATA_DIR", "data")).expanduser().resolve()
with contextlib.suppress(OSError):
    DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)
if not (DATA_DIR.is_dir() and os.access(DATA_DIR, os.W_OK)):
    raise ImproperlyConfigured(f"CITEBOUND_DATA_DIR: {DATA_DIR} is not a folder open to writing.")


def generated_secret(name: str) -> str:
    """A secret kept in the data folder, made on first use."""
    path = DATA_DIR / name
    if not path.exists():
        create_secret_file(path)
    return path.read_text().strip()
