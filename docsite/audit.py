"""The API as a way out, for the audit, which may not import this app."""

from django.test import Client

from agent.audit.checks.exits import Left, left_by
from agent.audit.specimen import Specimen
from docsite.models import Scope, Token


def fetch_by_api(specimen: Specimen, copy: str, format: str) -> Left:
    secret = Token.objects.issue("The audit", Scope.EXPORTS, by=specimen.reviewer)
    path = f"/api/v1/documents/{specimen.document.reference}/export.{format}"
    headers = {"Authorization": f"Bearer {secret}"}
    return left_by(Client().get(path, {"copy": copy}, headers=headers, secure=True))
