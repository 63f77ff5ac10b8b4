"""Blueprints: the TOML files that declare a document's sections and fields."""

import hashlib
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from pydantic import ValidationError

from documents.blueprints.schema import STORED, Blueprint
from documents.blueprints.validation import problems

SAMPLE_WORDING = settings.CITEBOUND_SAMPLE_WORDING
HERE = Path(__file__).parent
RELEASED = frozenset(
    line.split()[0]
    for line in (HERE / "released.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
)


class InvalidBlueprint(ValueError):
    pass


@lru_cache(maxsize=64)
def parse(text: str) -> Blueprint:
    try:
        data = tomllib.loads(text)
        blueprint = Blueprint.model_validate(data)
    except tomllib.TOMLDecodeError as error:
        raise InvalidBlueprint(str(error)) from None
    except RecursionError:
        raise InvalidBlueprint("it is nested too deeply") from None
    except ValidationError as error:
        found = [f"{place(data, each['loc'])}: {each['msg']}" for each in error.errors()]
        raise InvalidBlueprint("; ".join(found)) from None
    if faults := problems(blueprint):
        raise InvalidBlueprint("; ".join(map(str, faults)))
    return blueprint


@lru_cache(maxsize=64)
def parse_stored(text: str) -> Blueprint:
    """A blueprint was checked when it was stored, and must open whatever has changed since."""
    return Blueprint.model_validate(tomllib.loads(text), context=STORED)


@lru_cache(maxsize=64)
def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def place(data: dict[str, Any], location: tuple[int | str, ...]) -> str:
    """Name a field by its key, which is easier to find than its index."""
    match location:
        case ("sections", int(section), "fields", int(index), *rest):
            field = data["sections"][section]["fields"][index]
            name = field.get("key", index + 1) if isinstance(field, dict) else index + 1
            return ", ".join([f"field {name}", *map(str, rest[1:])])
        case ("sections", int(section), *rest):
            return ", ".join([f"section {section + 1}", *map(str, rest)])
    return ".".join(map(str, location))


def files() -> list[Path]:
    """Ours, then the firm's, so that a firm's blueprint replaces ours of the same id."""
    folders = (HERE, Path(settings.CITEBOUND_BLUEPRINT_DIR))
    return [path for folder in folders for path in sorted(folder.glob("*.toml"))]


def read(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
        parse(text)
    except (InvalidBlueprint, UnicodeDecodeError, OSError) as error:
        raise InvalidBlueprint(f"{path.name}: {error}") from None
    return text


def read_all() -> tuple[list[str], dict[Path, str]]:
    """Each sound file's text, and the fault in each other. One bad file must stop no other."""
    texts, faults = [], {}
    for path in files():
        try:
            texts.append(read(path))
        except InvalidBlueprint as error:
            faults[path] = str(error)
    return texts, faults


def installed_texts() -> dict[str, str]:
    """What the files say. `Shelf` adds what the firm has approved, and says which is in force."""
    return {parse(text).id: text for text in read_all()[0]}


def installed() -> dict[str, Blueprint]:
    return {name: parse(text) for name, text in installed_texts().items()}
