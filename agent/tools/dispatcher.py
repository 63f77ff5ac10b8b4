"""The one way in for a tool call. It checks the call's shape, and the document judges the rest."""

import json
import logging
from typing import Any

from django.db import transaction
from pydantic import ValidationError

from agent.models.permissions import record_direction, require_may_direct
from agent.text import escaped
from agent.tools.catalogue import TOOLS, Result, Tool
from documents.actors import Actor
from documents.models import Document
from documents.refusals import Code, Refused
from sources.roles import User

logger = logging.getLogger(__name__)

LONGEST_ARGUMENTS = 20_000
FAULT = "The tool failed because of a fault in Citebound. Nothing was changed."


def dispatch(document: Document, user: User, name: str, arguments: str) -> Result:
    """Run one call for `user`. Unless the result says `ok`, no field has changed."""
    try:
        with transaction.atomic():
            return answer(document, Actor(user, assistant=True), name, arguments)
    except Exception:
        logger.exception("A tool failed on %s, and was rolled back.", document.reference)
        return {"ok": False, "failed": True, "detail": FAULT, "fields": []}


def answer(document: Document, by: Actor, name: str, arguments: str) -> Result:
    try:
        with document.locked(by, "dispatch"):
            require_may_direct(document, by)
            tool = require_tool(name)
            values = require_shape(tool, arguments)
            record_direction(document, by)
        # The locks last until the whole transaction ends, so a tool that reads sees one state.
        return {"ok": True, "changed": []} | tool.run(document, by, **values)
    except Refused as refusal:
        fields = [escaped(key[:120]) for key in refusal.fields]
        return {"ok": False, "refused": refusal.code, "detail": refusal.detail, "fields": fields}


def require_tool(name: object) -> Tool:
    if not isinstance(name, str) or name not in TOOLS:
        raise Refused(Code.UNKNOWN_TOOL, f"There is no such tool. Use one of: {', '.join(TOOLS)}.")
    return TOOLS[name]


def require_shape(tool: Tool, arguments: object) -> dict[str, Any]:
    values = parse(arguments)
    if not isinstance(values, dict):
        raise misshapen(tool, "The arguments must be one JSON object.")
    try:
        return tool.arguments.model_validate(values).model_dump(exclude_none=True)
    except ValidationError as error:
        raise misshapen(tool, problem_in(tool, error)) from None


def problem_in(tool: Tool, error: ValidationError) -> str:
    """What is wrong with a call, in our own words, since pydantic's would quote the model's."""
    places = [each["loc"][0] if each["loc"] else "" for each in error.errors()]
    if not tool.arguments.model_fields.keys() >= set(places):
        return "It was given an argument that it does not have."
    return f"{places[0]} is missing or has the wrong type."


def parse(arguments: object) -> object:
    if not isinstance(arguments, str) or len(arguments) > LONGEST_ARGUMENTS:
        return None
    try:
        # Some servers send nothing at all for a tool that has no parameters.
        text = arguments if arguments.strip() else "{}"
        return json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError):
        return None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any] | None:
    """A key that is given twice could be read either way."""
    return values if len(values := dict(pairs)) == len(pairs) else None


def misshapen(tool: Tool, problem: str) -> Refused:
    names = ", ".join(parameter.name for parameter in tool.parameters) or "no arguments"
    return Refused(Code.INVALID_ARGUMENTS, f"{problem} {tool.name} takes: {names}.")
