"""Fetching an approved file, through the gate."""

from typing import Any

from django.http import HttpResponse
from ninja import Query, Router

from docsite.api.access import Bearer, TokenRequest, document_for
from docsite.api.answers import PROBLEMS, answer
from docsite.models import Scope
from documents.actors import Actor
from documents.choices import CONTENT_TYPES, Copy, Format
from documents.output.seal import SealFailed
from documents.views.downloads import attachment

FILE = {
    "description": "The approved bytes",
    "content": {kind: {} for kind in CONTENT_TYPES.values()},
}
# Under another name, as pydantic's models have a `copy` of their own.
WHICH_COPY: Any = Query(Copy.CLIENT, alias="copy")  # type: ignore[type-arg]

WHICH_VERSION: Any = Query(None, ge=1, description="An issued version, whatever came after it.")  # type: ignore[type-arg]
router = Router(tags=["Exports"], auth=Bearer(Scope.EXPORTS))


@router.get(
    "/documents/{reference}/export.{format}",
    response=PROBLEMS,
    openapi_extra={"responses": {200: FILE}},
)
def fetch_export(
    request: TokenRequest,
    reference: str,
    format: Format,
    which: Copy = WHICH_COPY,
    version: int | None = WHICH_VERSION,
) -> HttpResponse:
    """The first client copy to leave makes the document issued."""
    document, token = document_for(request, reference), request.auth
    try:
        file = document.export(
            which, format, by=Actor(token.user), via=f"token:{token.pk}", version=version
        )
    except SealFailed as failure:
        return answer({"ok": False, "detail": str(failure)}, 503)
    return attachment(file.content, file.name, file.content_type)
