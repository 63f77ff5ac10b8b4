"""Wording and statements: their effective dates, conditions and references to fields."""

import operator
import re
from decimal import Decimal, InvalidOperation

from documents.blueprints.schema import SLOT
from documents.contents.entries import Entry
from sources.kinds import Kind
from sources.models import Record
from sources.vocabulary import FIGURES

CONDITION = re.compile(r"\s*([a-z][a-z0-9_]*)\s*(>=|<=|!=|=|>|<)\s*(\S.*?)\s*")
ORDERINGS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def misfit(entry: Entry, record: Record, text: str) -> str:
    as_at = entry.contents.document.as_at.isoformat()
    if (
        not (record.value_of("effective_from") or as_at)
        <= as_at
        <= (record.value_of("effective_to") or as_at)
    ):
        return "That wording is not in effect on the as-at date."
    for condition in filter(str.strip, (record.value_of("conditions") or "").split(";")):
        if not holds(entry, condition):
            return f"Its condition “{condition.strip()}” is not met."
    for key in SLOT.findall(text):
        fields = entry.referred_to(key)
        # An adviser's braces that name no field are only text. A clause's slot must be filled.
        names_a_field = fields or key.partition("@")[0] in entry.contents.blueprint.fields
        if (names_a_field or record.kind == Kind.WORDING) and not (
            fields and all(each.filled for each in fields)
        ):
            return f"It refers to {{{key}}}, which has no value that a sentence can take."
    return ""


def holds(entry: Entry, condition: str) -> bool:
    """A condition must hold for every owner of a joint account, and unknown counts as not met."""
    match = CONDITION.fullmatch(condition)
    fields = entry.referred_to(match[1]) if match else []
    return bool(match and fields and all(compare(each, match[2], match[3]) for each in fields))


def compare(field: Entry, sign: str, wanted: str) -> bool:
    if field.value is None:
        return False
    options = [option.strip() for option in wanted.split("|")]
    if field.type not in FIGURES:
        found = field.value.casefold() in [option.casefold() for option in options]
        return sign in ("=", "!=") and found == (sign == "=")
    try:
        if sign in ORDERINGS:
            return bool(ORDERINGS[sign](Decimal(field.value), Decimal(wanted)))
        return (Decimal(field.value) in map(Decimal, options)) == (sign == "=")
    except InvalidOperation:
        return False
