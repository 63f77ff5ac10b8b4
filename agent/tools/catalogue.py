"""The tool list. It generates the schemas, drives the dispatcher and feeds the audit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from pydantic.fields import FieldInfo

from agent.tools import reading, writing
from agent.tools.arguments import (
    Arguments,
    ChooseOption,
    ClearField,
    ListRecords,
    PointField,
    UseValuation,
)
from agent.tools.reading import Result

__all__ = ["TOOLS", "Parameter", "Result", "Tool"]


class Parameter(NamedTuple):
    name: str
    type: Any
    optional: bool

    @classmethod
    def of(cls, name: str, field: FieldInfo) -> "Parameter":
        type, *_ = get_args(field.annotation) or [field.annotation]  # Less any `| None`.
        return cls(name, type, not field.is_required())


@dataclass(frozen=True)
class Tool:
    run: Callable[..., Result]
    activity: str  # What the page calls it.
    description: str
    arguments: type[Arguments] = Arguments

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(Parameter.of(*each) for each in self.arguments.model_fields.items())

    @property
    def schema(self) -> dict[str, Any]:
        parameters = self.arguments.strict_schema()
        return {"name": self.name, "description": self.description, "parameters": parameters}


TOOLS = {
    tool.name: tool
    for tool in (
        Tool(
            writing.choose_option,
            "Choose an option",
            "Choose one of a field's options, such as whom to address or what to include.",
            ChooseOption,
        ),
        Tool(
            writing.clear_document_field,
            "Clear a field",
            "Clear (remove, blank) one field, only when the adviser asks for that.",
            ClearField,
        ),
        Tool(
            reading.list_source_records,
            "Look through the records",
            "Find a valuation, answer, clause or statement of this client's, and its ids.",
            ListRecords,
        ),
        Tool(
            writing.point_field_at_record,
            "Cite a record",
            "Make one field cite one cell. Copy the ids from list_source_records.",
            PointField,
        ),
        Tool(
            writing.use_valuation,
            "Use a valuation",
            "Switch an account to the valuation whose ids you have from list_source_records.",
            UseValuation,
        ),
        Tool(
            writing.fill_from_sources,
            "Fill from the sources",
            "Fill in or populate all the blank fields at once, but for any that were cleared. "
            "It chooses no option.",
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
