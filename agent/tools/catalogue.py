"""The tool list. It generates the schemas, drives the dispatcher and feeds the audit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agent.tools import reading, writing
from agent.tools.reading import Result
from documents.actors import Reason

__all__ = ["TOOLS", "Parameter", "Result", "Tool"]


@dataclass(frozen=True)
class Parameter:
    name: str
    description: str = ""
    type: type = str
    choices: tuple[str, ...] = ()  # A hint for the model. The document's own methods judge.
    optional: bool = False

    @property
    def schema(self) -> dict[str, Any]:
        kind = "integer" if self.type is int else "string"
        schema = {
            # A strict schema requires every property, so an optional one may be null.
            "type": [kind, "null"] if self.optional else kind,
            "description": self.description,
            "enum": list(self.choices),
        }
        return {key: value for key, value in schema.items() if value}


@dataclass(frozen=True)
class Tool:
    run: Callable[..., Result]
    activity: str  # What the page calls it.
    description: str
    parameters: tuple[Parameter, ...] = ()

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def schema(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "description": self.description,
            "parameters": {
                "type": "object",
                "properties": {each.name: each.schema for each in self.parameters},
                "required": [each.name for each in self.parameters],
                "additionalProperties": False,
            },
        }


FIELD_KEY = Parameter("field_key")
SOURCE_ID = Parameter("source_id")
RECORD_ID = Parameter("record_id")
REASON = Parameter("reason", choices=tuple(Reason.values))
PAGE = Parameter("page", type=int, optional=True)

TOOLS = {
    tool.name: tool
    for tool in (
        Tool(
            writing.choose_option,
            "Choose an option",
            "Choose one of a field's options, such as whom to address or what to include.",
            (FIELD_KEY, Parameter("option"), REASON),
        ),
        Tool(
            writing.clear_document_field,
            "Clear a field",
            "Clear (remove, blank) one field, only when the adviser asks for that.",
            (FIELD_KEY, REASON),
        ),
        Tool(
            reading.list_source_records,
            "Look through the records",
            "Find a valuation, answer, clause or statement of this client's, and its ids.",
            (
                Parameter("field_key", "Only what this field can cite", optional=True),
                Parameter("search", "Such as: valuation July", optional=True),
                PAGE,
            ),
        ),
        Tool(
            writing.point_field_at_record,
            "Cite a record",
            "Make one field cite one cell. Copy the ids from list_source_records.",
            (FIELD_KEY, SOURCE_ID, RECORD_ID, Parameter("record_field", "The cell's name"), REASON),
        ),
        Tool(
            writing.use_valuation,
            "Use a valuation",
            "Switch an account to the valuation whose ids you have from list_source_records.",
            (SOURCE_ID, RECORD_ID, REASON),
        ),
        Tool(
            writing.fill_from_sources,
            "Fill from the sources",
            "Fill in or populate all the blank fields at once. It chooses no option.",
        ),
        Tool(
            reading.list_document_fields,
            "Read the fields",
            "Show each field's value and where it came from, or why it is blank.",
        ),
        Tool(
            reading.show_revisions,
            "Read the history",
            "Show the latest changes to the document, and who made them.",
        ),
        Tool(
            reading.render_document,
            "Check the document",
            "Check whether the document is ready to submit: reports gaps and findings.",
        ),
    )
}
