"""Starting documents, and reading their state."""

from datetime import date, datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status
from pydantic import ConfigDict

from agent.models.permissions import require_switched_on
from agent.tools.reading import told
from docsite.api.access import Bearer, TokenRequest, document_for
from docsite.api.answers import PROBLEMS, Day, Name
from docsite.models import Scope
from documents.actors import Actor
from documents.models import Document, Shelf
from documents.states import State
from sources.models import Client

PAGE_SIZE = 100
EDITORS = Bearer(Scope.DOCUMENTS)
READERS = Bearer(Scope.DOCUMENTS, Scope.EXPORTS)

router = Router(tags=["Documents"], auth=EDITORS)


class NewDocument(Schema):
    model_config = ConfigDict(extra="forbid")

    blueprint: Name = Field(examples=["suitability-record"])
    client: Name = Field(description="The client’s reference.")
    as_at: Day | None = Field(None, description="Today, unless given.")


class Summary(Schema):
    reference: str
    blueprint: str = Field(validation_alias="blueprint.name")
    client: str = Field(validation_alias="client.reference")
    state: State
    version: int
    as_at: date
    changed_at: datetime


class Filters(Schema):
    client: Name | None = None
    state: State | None = None
    page: int = Field(1, ge=1, le=10**6)


class Listing(Schema):
    count: int
    documents: list[Summary]


class Finding(Schema):
    id: str
    blocks: bool
    fields: list[str]
    message: str


@router.get("/blueprints", response={200: dict[str, str], **PROBLEMS})
def list_blueprints(request: TokenRequest) -> dict[str, str]:
    """Each blueprint's id, with its title."""
    return {name: blueprint.title for name, blueprint in Shelf().to_start.items()}


@router.get("/documents", response={200: Listing, **PROBLEMS}, auth=READERS, url_name="documents")
def list_documents(request: TokenRequest, filters: Query[Filters]) -> dict[str, Any]:
    """The documents that the token's owner may see, oldest first, a hundred to a page."""
    wanted = {"client__reference": filters.client, "state": filters.state}
    rows = Document.objects.visible_to(request.auth.user).readable().order_by("pk")
    rows = rows.filter(**{name: value for name, value in wanted.items() if value})
    first = (filters.page - 1) * PAGE_SIZE
    return {"count": rows.count(), "documents": rows[first : first + PAGE_SIZE]}


@router.post("/documents", response={201: Summary, **PROBLEMS}, url_name="documents")
def start_document(request: TokenRequest, new: NewDocument) -> Status[Document]:
    """Start a blank draft for one of the owner's clients."""
    user = request.auth.user
    client = get_object_or_404(Client.objects.advised_by(user), reference=new.client)
    by = Actor(user, assistant=True)
    require_switched_on()
    return Status(201, Document.objects.start(new.blueprint, client, by=by, as_at=new.as_at))


@router.get("/documents/{reference}", response={200: Summary, **PROBLEMS}, auth=READERS)
def read_document(request: TokenRequest, reference: str) -> Document:
    """Its state. The `list_document_fields` tool gives its values."""
    return document_for(request, reference)


@router.get("/documents/{reference}/findings", response={200: list[Finding], **PROBLEMS})
def list_findings(request: TokenRequest, reference: str) -> Any:
    document = document_for(request, reference)
    require_switched_on()
    return told(document, document.findings())
