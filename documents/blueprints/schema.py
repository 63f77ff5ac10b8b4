"""What a blueprint may say."""

import re
from functools import cached_property
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from sources.kinds import KINDS, Kind, is_about
from sources.vocabulary import require_meaning

SLOT = re.compile(r"\{([a-z][a-z0-9_]*(?:@[^{}\s]+)?)\}")
BUILT_IN_SLOTS = {"subject", "adviser", "as_at", "previous_date"}
EACH = re.compile(r"@(person|account|recommendation) (.*)")  # A line that repeats.
ABSENCES = {"none_held": "None held", "not_available": "Not available"}
STORED = "stored"  # The context in which a stored blueprint is parsed.

OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Key: TypeAlias = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=50)]
Options: TypeAlias = dict[Key, Annotated[list[str], OneOrMany]]
Repeat: TypeAlias = Literal["person", "account", "recommendation"]


class Part(BaseModel):
    """A blueprint that is stored already is spared the checks against today's vocabulary."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @field_validator("meanings", "columns", "having", "where", "by", "total", check_fields=False)
    @classmethod
    def known_meanings(
        cls, value: str | list[str] | dict[str, str], info: ValidationInfo
    ) -> object:
        if info.context != STORED:
            for name in [value] if isinstance(value, str) else value:
                require_meaning(name)
        return value

    @field_validator("record", check_fields=False)
    @classmethod
    def known_kinds(cls, names: list[str], info: ValidationInfo) -> list[str]:
        if info.context != STORED and (unknown := [name for name in names if name not in KINDS]):
            raise ValueError(f"“{unknown[0]}” is not a kind of record: use {', '.join(KINDS)}")
        return names


class Conditional(Part):
    when: Options = {}
    unless: Options = {}


class BaseField(Conditional):
    """What every kind of field declares, and the questions that each kind answers for itself."""

    key: Key
    label: str
    required: bool = True
    hint: str = ""

    @property
    def kinds(self) -> list[str]:
        """The kinds of record that the field can cite, the usual one first."""
        return []

    @property
    def usual_meaning(self) -> str:
        return ""

    @property
    def topic(self) -> str:
        """What a statement in this field is about."""
        return ""

    @property
    def choices(self) -> dict[str, str]:
        """The options of a field that is chosen from a list."""
        return {}

    @property
    def is_verdict(self) -> bool:
        return False

    @property
    def fits_in_a_sentence(self) -> bool:
        """Whether wording or a statement may refer to the field."""
        return self.usual_meaning not in ("wording", "statement")

    @property
    def is_chosen(self) -> bool:
        """Whether the field cites a statement or a clause, which no rule may choose."""
        return False

    @property
    def follows_account(self) -> bool:
        return False

    @property
    def follows_valuation(self) -> bool:
        return False

    @property
    def looks_back_to(self) -> str:
        """The key of the previous review's field, whose record this one cites."""
        return ""

    @property
    def drawback_of(self) -> str:
        """The key of the clause whose drawback this field prints."""
        return ""

    @property
    def depends_on(self) -> list[str]:
        return []


class Sourced(BaseField):
    """One cell of one record. Its keys are the field's slot."""

    kind: Literal["sourced"]
    record: Annotated[list[str], OneOrMany, Field(min_length=1)]
    meanings: Annotated[list[str], OneOrMany, Field(min_length=1)]
    where: dict[str, str] = {}
    having: list[str] = []
    record_id: str = ""
    about: Literal["account", "anyone", ""] = ""
    absent: list[Literal["none_held", "not_available"]] = []
    then: str = ""
    paired_with: str = ""

    @property
    def kinds(self) -> list[str]:
        return self.record

    @property
    def usual_meaning(self) -> str:
        return self.meanings[0]

    @property
    def topic(self) -> str:
        return self.where.get("topic", "")

    @property
    def looks_back_to(self) -> str:
        return self.then

    @property
    def drawback_of(self) -> str:
        return self.paired_with

    @property
    def depends_on(self) -> list[str]:
        return [self.paired_with] if self.paired_with else []

    @property
    def follows_account(self) -> bool:
        return self.about == "account" or is_about(self.record[0], "account")

    @property
    def follows_valuation(self) -> bool:
        return self.record[0] in (Kind.VALUATION, Kind.POSITION) and not self.then

    @property
    def is_chosen(self) -> bool:
        fixed = self.record_id or self.paired_with
        return Kind.STATEMENT in self.record or (Kind.WORDING in self.record and not fixed)


class Table(BaseField):
    """Every position of one valuation."""

    kind: Literal["table"]
    columns: Annotated[list[str], Field(min_length=1)]
    total: str = ""
    cash: bool = False

    @property
    def kinds(self) -> list[str]:
        return [Kind.VALUATION]

    @property
    def fits_in_a_sentence(self) -> bool:
        return False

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

    @property
    def choices(self) -> dict[str, str]:
        return self.options

    @property
    def is_verdict(self) -> bool:
        return self.person_only


class Derived(BaseField):
    kind: Literal["derived"]
    required: Literal[False] = False  # Require its inputs: only they can leave it blank.
    operation: Literal["sum", "difference", "product", "ratio", "group"]
    inputs: Annotated[list[Key], Field(min_length=1)]
    any_input: bool = False  # A sum that is printed even when some of its inputs do not apply.
    by: str = ""
    chart: bool = False

    @property
    def depends_on(self) -> list[str]:
        return self.inputs

    @property
    def fits_in_a_sentence(self) -> bool:
        return self.operation != "group"


FieldSpec: TypeAlias = Sourced | Table | Negotiated | Derived


class Section(Conditional):
    title: str
    name: str = ""  # For the adviser's page, where the title is empty or has slots.
    regulated: bool = False
    repeat: Repeat | None = None
    required: bool = True  # Whether the section must repeat at least once.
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
        return any(spec.looks_back_to for spec in self.fields.values())
