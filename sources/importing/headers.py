"""The words that files use for columns, labels and rows, read from headers.toml."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files
from typing import Any

_data = tomllib.loads(files("sources.importing").joinpath("headers.toml").read_text("utf-8"))
GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


@lru_cache(maxsize=4096)
def words(text: str) -> str:
    """Both "Market_Value:" and "marketValue" give "market value"."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFC", text[:200]))
    return " ".join(re.findall(r"[^\W_]+|[%£$€¥]", text.casefold().translate(GERMAN)))


def _phrases(section: str) -> dict[str, list[str]]:
    return {
        key: [words(phrase) for phrase in phrases.split(",")]
        for key, phrases in _data[section].items()
    }


NAMES = _phrases("names")
WEAK_NAMES = _phrases("weak")
LABELS = {phrase: key for key, phrases in _phrases("labels").items() for phrase in phrases}
ROW_WORDS = {key: frozenset(phrases) for key, phrases in _phrases("rows").items()}
TABLE_NAMES = {phrase: key for key, phrases in _phrases("tables").items() for phrase in phrases}
KNOWN = frozenset(phrase for names in (*NAMES.values(), *WEAK_NAMES.values()) for phrase in names)
UNIT_WORDS = {
    word: unit for unit, spellings in _data["units"].items() for word in spellings.split()
}
SCALE_WORDS = {
    word: int(power) for power, spellings in _data["scales"].items() for word in spellings.split()
}
KIND_MEANINGS: dict[str, list[str]] = {kind: text.split() for kind, text in _data["kinds"].items()}
KIND_RULES: list[dict[str, Any]] = _data["recognise"]
