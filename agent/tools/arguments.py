"""Each tool's arguments. pydantic writes their schema, and checks a call against it."""

from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import WithDefaultSchema

from documents.actors import Reason

# The list is a hint for the model. The document judges, so that its refusal is the one given.
ListedReason: TypeAlias = Annotated[str, Field(json_schema_extra={"enum": list(Reason.values)})]


class PlainSchema(GenerateJsonSchema):
    """Titles and defaults cost tokens, and a provider's strict mode refuses defaults."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


class Arguments(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    @classmethod
    def strict_schema(cls) -> dict[str, Any]:
        """A strict schema requires every property, so an optional one may be null."""
        schema = cls.model_json_schema(
            schema_generator=PlainSchema, union_format="primitive_type_array"
        )
        return {
            "type": "object",
            "properties": schema["properties"],
            "required": list(cls.model_fields),
            "additionalProperties": False,
        }


class ChooseOption(Arguments):
    field_key: str
    option: str
    reason: ListedReason


class ClearField(Arguments):
    field_key: str
    reason: ListedReason


class ListRecords(Arguments):
    field_key: str | None = Field(None, description="Only what this field can cite")
    search: str | None = Field(None, description="Such as: valuation July")
    page: int | None = None


class PointField(Arguments):
    field_key: str
    source_id: str
    record_id: str
    record_field: str = Field(description="The cell's name")
    reason: ListedReason


class UseValuation(Arguments):
    source_id: str
    record_id: str
    reason: ListedReason
