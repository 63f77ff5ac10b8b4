"""What a blueprint may say."""

import re
from functools import cached_property
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from sources.kinds import Kind
from sources.vocabulary import MEANINGS

SLOT = re.compile(r"\{([a-z][a-z0-9_]*(?:@[^{}\s]+)?)\}")
BUILT_IN_SLOTS = {"subject", "adviser", "as_at", "previous_date"}
EACH = re.compile(r"@(person|account|recommendation) (.*)")  # A line that repeats.
ABSENCES = {"none_held": "None held", "not_available": "Not available"}
ACCOUNT_KINDS = {Kind.VALUATION, Kind.POSITION, Kind.CHARGE, Kind.COST, Kind.MOVEMENT}

OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Key: TypeAlias = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=50)]
Options: TypeAlias = dict[Key, Annotated[list[str], OneOrMany]]
Repeat: TypeAlias = Literal["person", "account", "recommendation"]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @field_validator("meanings", "columns", "having", "where", "by", "total", check_fields=False)
    @classmethod
    def known_meanings(cls, value: str | list[str] | dict[str, str]) -> object:
        for name in [value] if isinstance(value, str) else value:
            if name not in MEANINGS:
                raise ValueError(f"“{name}” is not a meaning that a cell can have")
        return value


class Conditional(Part):
    when: Options = {}
    unless: Options = {}


class BaseField(Conditional):
    key: Key
    label: str
    required: bool = True
    hint: str = ""


class Sourced(BaseField):
    """One cell of one record. Its keys are the field's slot."""

    kind: Literal["sourced"]
    record: Annotated[list[Kind], OneOrMany, Field(min_length=1)]
    meanings: Annotated[list[str], OneOrMany, Field(min_length=1)]
    where: dict[str, str] = {}
    having: list[str] = []
    record_id: str = ""
    about: Literal["account", "anyone", ""] = ""
    absent: list[Literal["none_held", "not_available"]] = []
    then: str = ""
    paired_with: str = ""

    @property
    def follows_account(self) -> bool:
        return self.about == "account" or self.record[0] in ACCOUNT_KINDS

    @property
    def follows_valuation(self) -> bool:
        return self.record[0] in (Kind.VALUATION, Kind.POSITION) and not self.then

    @property
    def is_chosen(self) -> bool:
        """A statement or a clause is somebody's choice, which no rule may make."""
        fixed = self.record_id or self.paired_with
        return Kind.STATEMENT in self.record or (Kind.WORDING in self.record and not fixed)


class Table(BaseField):
    """Every position of one valuation."""

    kind: Literal["table"]
    columns: Annotated[list[str], Field(min_length=1)]
    total: str = ""
    cash: bool = False

    @property
    def follows_account(self) -> bool:
        return True

    @property
    def follows_valuation(self) -> bool:
        return True


class Negotiated(BaseField):
    kind: Literal["negotiated"]
    options: Annotated[dict[Key, str], Field(min_length=2)]
    person_only: bool = False


class Derived(BaseField):
    kind: Literal["derived"]
    required: Literal[False] = False  # It is blank only when an input is, so require the input.
    operation: Literal["sum", "difference", "product", "ratio", "group"]
    inputs: Annotated[list[Key], Field(min_length=1)]
    by: str = ""
    chart: bool = False


FieldSpec: TypeAlias = Sourced | Table | Negotiated | Derived


class Section(Conditional):
    title: str
    name: str = ""  # For the adviser's page, where the title is empty or has slots.
    regulated: bool = False
    repeat: Repeat | None = None
    required: bool = True  # Whether it must repeat at least once.
    text: str = ""
    text_beside_previous: str = ""
    fields: list[Annotated[FieldSpec, Field(discriminator="kind")]] = []

    @property
    def slots(self) -> set[str]:
        return set(SLOT.findall(f"{self.title} {self.text} {self.text_beside_previous}"))


class Blueprint(Part):
    format: Literal[1]
    id: Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$", max_length=50)]
    title: Annotated[str, Field(max_length=100)]
    description: str = ""
    prefix: Annotated[str, Field(pattern=r"^[A-Z]{2,8}$")]
    client_copy: Literal["letter", "record"] = "letter"
    sections: Annotated[list[Section], Field(min_length=1)]

    @cached_property
    def fields(self) -> dict[str, FieldSpec]:
        return {spec.key: spec for section in self.sections for spec in section.fields}

    @cached_property
    def repeat_of(self) -> dict[str, Repeat | None]:
        return {spec.key: section.repeat for section in self.sections for spec in section.fields}

    @cached_property
    def repeats(self) -> set[Repeat]:
        return {section.repeat for section in self.sections if section.repeat}

    @cached_property
    def needs(self) -> set[Repeat]:
        return {section.repeat for section in self.sections if section.repeat and section.required}

    @cached_property
    def slots(self) -> set[str]:
        return {slot for section in self.sections for slot in section.slots}

    @cached_property
    def looks_back(self) -> bool:
        return any(isinstance(spec, Sourced) and spec.then for spec in self.fields.values())
