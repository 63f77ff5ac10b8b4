"""Values as people read them: one that is stored, and one that is worked out."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.utils.text import get_text_list

from documents.blueprints.schema import FieldSpec
from documents.contents import holdings
from documents.contents.library import Library
from documents.contents.rows import FieldRow
from sources.cells import display, percent
from sources.vocabulary import ValueType, type_of

WITHHELD = "withheld"


@dataclass(frozen=True)
class Calculation:
    """What a derived field comes to."""

    value: str | None = None
    type: ValueType = "text"
    unit: str = ""
    grid: holdings.Grid | None = None
    why_blank: str = ""
    currencies: tuple[str, ...] = ()  # Those that it would have had to mix.
    text: str = ""  # How it prints, where that is not as a figure that was worked out.

    @property
    def display(self) -> str:
        if self.text:
            return self.text
        if self.type == "percent" and self.value:
            return percent(Decimal(self.value))
        shown = display(self.value, self.type, self.unit)
        return f"{shown} in all" if self.grid else shown


def mixed(currencies: list[str]) -> Calculation:
    why = f"Its inputs are in different currencies ({', '.join(currencies)})."
    return Calculation(why_blank=why, currencies=tuple(currencies))


class Operand(NamedTuple):
    """A field as arithmetic takes it."""

    figure: Decimal
    type: ValueType
    unit: str


def stored_display(library: Library, field: FieldRow, spec: FieldSpec | None) -> str:
    """A field's stored value, or a past one."""
    if field.record and not library.owns(field.record):
        return WITHHELD
    if field.rows is not None:
        return holdings.summary(field.rows)
    if field.meaning == "picture":
        return f"Picture {field.value[:12]}"
    if spec and spec.kind == "selection" and field.value:
        names = {each.reference: library.circle.name_of(each) for each in library.accounts.values()}
        return get_text_list([names.get(each, WITHHELD) for each in field.value.split("\n")], "and")
    if spec and field.value in spec.choices:
        return spec.choices[field.value]
    return display(field.value or None, type_of(field.meaning), field.unit)
