"""Saying no, in the same words and shape as the assistant's tools."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from django.http import HttpResponse, JsonResponse
from ninja import Schema

from documents.refusals import Code

STATUS: dict[str, int] = {Code.INVALID_ARGUMENTS: 400, Code.NOT_PERMITTED: 403, Code.UNKNOWN_TOOL: 404}


class Problem(Schema):
    ok: Literal[False]
    detail: str


class Refusal(Problem):
    refused: Code
    fields: list[str]


PROBLEMS = {400: Refusal, 401: Refusal, 403: Refusal, 404: Problem, 409: Refusal, 503: Problem}


def answer(body: Mapping[str, Any], status: int = 200) -> HttpResponse:
    return JsonResponse(body, status=status)


def refusal(code: str, detail: str, fields: Iterable[str] = (), status: int = 0) -> HttpResponse:
    body = {"ok": False, "refused": code, "detail": detail, "fields": list(fields)}
    return answer(body, status or STATUS.get(code, 409))
