"""Whether a condition holds for the fields that it names. Unknown counts as not met."""

import operator
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from typing import Protocol

from documents.blueprints.conditions import Test, read_condition
from sources.cells import is_something
from sources.vocabulary import FIGURES, ValueType

ORDERINGS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class Tested(Protocol):
    """As much of an entry as a condition needs."""

    @property
    def offered(self) -> bool: ...
    @property
    def is_known(self) -> bool: ...
    @property
    def value(self) -> str | None: ...
    @property
    def type(self) -> ValueType: ...

    def answers_to(self, option: str) -> bool: ...


def is_met(condition: str, resolve: Callable[[str], Sequence[Tested]]) -> bool:
    """A blueprint's test passes if it does for any one of the fields that its key means."""
    return any(
        all(passes(test, [each for each in resolve(test.key) if each.offered]) for test in tests)
        for tests in read_condition(condition)
    )


def passes(test: Test, fields: Sequence[Tested]) -> bool:
    match test.sign:
        case "":
            return any(map(has_something, fields)) != test.negated
        case "known" | "blank":
            return any(each.is_known == (test.sign == "known") for each in fields) != test.negated
    return any(compare(each, test.sign, test.wanted) for each in fields) != test.negated


def has_something(field: Tested) -> bool:
    """An attested "none", a nought and the answer "None" are all nothing."""
    return is_something(field.value, field.type)


def compare(field: Tested, sign: str, wanted: str) -> bool:
    if field.value is None:
        return False
    options = [option.strip() for option in wanted.split("|")]
    if field.type not in FIGURES:
        return sign in ("=", "!=") and any(map(field.answers_to, options)) == (sign == "=")
    try:
        if sign in ORDERINGS:
            return bool(ORDERINGS[sign](Decimal(field.value), Decimal(wanted)))
        return (Decimal(field.value) in map(Decimal, options)) == (sign == "=")
    except InvalidOperation:
        return False
