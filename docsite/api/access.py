"""What a token opens."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja.security import HttpBearer

from docsite.models import Scope, Token
from docsite.models.tokens import scopes_for
from documents.models import Document
from documents.refusals import Code, Refused


class TokenRequest(HttpRequest):
    """The type of a request that has passed `Bearer`."""

    auth: Token


class Bearer(HttpBearer):
    def __init__(self, *scopes: Scope) -> None:
        super().__init__()
        self.scopes = scopes

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = Token.objects.authenticate(token)
        if found and found.scope not in self.scopes:
            needed = " or ".join(self.scopes)
            raise Refused(
                Code.NOT_PERMITTED, f"This takes a token for {needed}, not {found.scope}."
            )
        if found and found.scope not in scopes_for(found.user):
            raise Refused(Code.NOT_PERMITTED, "This token’s owner has lost the role that it needs.")
        return found


def document_for(request: TokenRequest, reference: str) -> Document:
    visible = Document.objects.visible_to(request.auth.user).readable()
    return get_object_or_404(visible, reference=reference)
