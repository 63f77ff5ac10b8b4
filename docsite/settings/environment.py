"""The environment, and the folder in which one installation keeps what it owns."""

import secrets
from pathlib import Path

import environ

env = environ.Env()
if Path(".env").is_file():
    env.read_env(".env")

DATA_DIR: Path = Path(env.str("CITEBOUND_DATA_DIR", "data")).resolve()
DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)


def generated_secret(name: str) -> str:
    path = DATA_DIR / name
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(48))
    return path.read_text()
