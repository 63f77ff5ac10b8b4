"""The meanings that a cell can have, read from vocabulary.toml."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal, TypeAlias

ValueType: TypeAlias = Literal["text", "money", "percent", "number", "years", "date"]
FIGURES: frozenset[ValueType] = frozenset({"money", "percent", "number", "years"})


@dataclass(frozen=True)
class Meaning:
    label: str
    type: ValueType = "text"
    phrase: str = ""  # For a sentence, where "the" and the label would not read.
    hint: str = ""  # Under its box in a form.
    long: bool = False  # A form gives it several lines.
    private: bool = False  # It prints in the file copy only, and never goes to the model.


_vocabulary = tomllib.loads(files("sources").joinpath("vocabulary.toml").read_text("utf-8"))
MEANINGS = {name: Meaning(**entry) for name, entry in _vocabulary["meanings"].items()}
PRIVATE = frozenset(name for name, meaning in MEANINGS.items() if meaning.private)
OBJECTIVES: tuple[str, ...] = tuple(name for name in MEANINGS if name.startswith("objective"))
YEARLY_RATES = ("platform_charge", "product_charge", "fund_charge", "advice_fee")


def type_of(meaning: str) -> ValueType:
    return MEANINGS[meaning].type if meaning in MEANINGS else "text"


def label_of(meaning: str) -> str:
    """A meaning that a stored blueprint names, and the vocabulary has lost, labels itself."""
    return (
        MEANINGS[meaning].label if meaning in MEANINGS else meaning.replace("_", " ").capitalize()
    )


def phrase_for(meaning: str) -> str:
    """As a sentence names it: "the total value"."""
    own = MEANINGS[meaning].phrase if meaning in MEANINGS else ""
    return own or f"the {label_of(meaning).lower()}"


def require_meaning(name: str) -> str:
    if name not in MEANINGS:
        raise ValueError(f"“{name}” is not a meaning that a cell can have")
    return name
