"""The assistant's tools, a route each. The body goes to the dispatcher untouched."""

from collections.abc import Callable
from typing import Any, Literal

from django.http import HttpResponse
from ninja import Router, Schema
from pydantic import ConfigDict

from agent.tools import TOOLS, Tool, dispatch
from docsite.api.access import Bearer, TokenRequest, document_for
from docsite.api.answers import PROBLEMS, answer, refusal
from docsite.models import Scope
from documents.refusals import Code

router = Router(tags=["Tools"], auth=Bearer(Scope.DOCUMENTS))


class Change(Schema):
    key: str
    label: str
    before: str
    after: str


class Result(Schema):
    """A tool that reads adds what it found."""

    model_config = ConfigDict(extra="allow")

    ok: Literal[True]
    changed: list[Change]


@router.get("/tools", response={200: list[dict[str, Any]], **PROBLEMS})
def list_tools(request: TokenRequest) -> list[dict[str, Any]]:
    """Each tool's name, description and JSON Schema, ready to give to a model."""
    return [tool.schema for tool in TOOLS.values()]


def call_tool(request: TokenRequest, reference: str, name: str) -> HttpResponse:
    document = document_for(request, reference)
    try:
        arguments = request.body.decode()
    except UnicodeDecodeError:
        return refusal(Code.INVALID_ARGUMENTS, "The body must be in UTF-8.")
    if arguments.isspace():  # The dispatcher forgives a model this.
        return refusal(Code.INVALID_ARGUMENTS, "The body must be a JSON object, or empty.")
    result = dispatch(document, request.auth.user, name, arguments)
    if "refused" in result:
        return refusal(result["refused"], result["detail"], result["fields"])
    return answer(result, 200 if result["ok"] else 503)


def view_for(tool: Tool) -> Callable[[TokenRequest, str], HttpResponse]:
    def view(request: TokenRequest, reference: str) -> HttpResponse:
        return call_tool(request, reference, tool.name)

    return view


def add_route(tool: Tool) -> None:
    required = [parameter.name for parameter in tool.parameters if not parameter.optional]
    schema = tool.schema["parameters"] | {"required": required}
    body = {"required": bool(required), "content": {"application/json": {"schema": schema}}}
    router.post(
        f"/documents/{{reference}}/tools/{tool.name}",
        response={200: Result, **PROBLEMS},
        operation_id=tool.name,
        url_name=tool.name,
        summary=tool.activity,
        description=tool.description,
        openapi_extra={"requestBody": body},
    )(view_for(tool))


for each in TOOLS.values():
    add_route(each)
# Any other name reaches the dispatcher too, which refuses it as `unknown_tool`.
router.post("/documents/{reference}/tools/{name}", include_in_schema=False)(call_tool)
