"""Conditions on a document's facts, as blueprints and clauses write them."""

import re
from functools import lru_cache
from typing import NamedTuple

KEY = r"[a-z][a-z0-9_]*(?:\.[a-z][a-z0-9_]*)?"  # With a dot, a field of each selected account.
COMPARISON = re.compile(rf"\s*({KEY})\s*(>=|<=|!=|=|>|<)\s*(\S.*?)\s*")
DENIAL = re.compile(rf"\s*not {COMPARISON.pattern}")
QUESTION = re.compile(rf"\s*(?:(not) )?({KEY})(?: is (known|blank))?\s*")
ONCE_KNOWN = "known"  # For `required_if`: a record fits the field itself.


class Test(NamedTuple):
    key: str
    sign: str  # A comparison, "known", "blank", or nothing for "there is some".
    wanted: str = ""
    negated: bool = False


def read_test(text: str) -> Test:
    if match := COMPARISON.fullmatch(text):
        return Test(match[1], match[2], match[3])
    if match := DENIAL.fullmatch(text):
        return Test(match[1], match[2], match[3], negated=True)
    if match := QUESTION.fullmatch(text):
        return Test(match[2], match[3] or "", negated=bool(match[1]))
    raise ValueError(f"“{text.strip()}” is not a condition")


@lru_cache(maxsize=1024)
def read_condition(text: str) -> list[list[Test]]:
    """It holds when every test of any one list does."""
    return [[read_test(each) for each in part.split(";")] for part in text.split(" or ")]


def true_of_none(test: str) -> str:
    """A condition that all the fields behind a test's key are known, and that none passes it."""
    key = read_test(test).key
    return f"{key} is known; not {key} is blank; not {test}"


def keys_in(text: str) -> list[str]:
    tests = read_condition(text) if text not in ("", ONCE_KNOWN) else []
    return [key for part in tests for test in part for key in test.key.split(".")]
