"""What surrounds each of a document's tabs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from documents.contents import Contents
from documents.models import Document, KeptWords
from documents.rules import signing
from documents.states import State
from documents.views.drafting.to_do import ToDo
from documents.views.kept_words import kept_for
from sources.roles import SignedInRequest

TABS = {
    "document": "Letter",
    "fields": "Fields",
    "papers": "Papers",
    "provenance": "Provenance",
    "history": "History",
    "scope": "Scope",
}


@dataclass
class Frame:
    request: SignedInRequest
    document: Document

    @cached_property
    def contents(self) -> Contents:
        return self.document.contents()

    @cached_property
    def is_mine(self) -> bool:
        return self.document.client.is_advised_by(self.request.user)

    @cached_property
    def prepares(self) -> bool:
        return self.is_mine or self.document.client.is_prepared_by(self.request.user)

    @property
    def editable(self) -> bool:
        return self.prepares and self.document.state == State.DRAFT

    @cached_property
    def has_its_signer(self) -> bool:
        is_me = self.is_mine and self.document.adviser_id == self.request.user.pk
        return is_me or signing.has_its_signer(self.document)

    @cached_property
    def awaits_attesting(self) -> bool:
        return signing.awaits_attesting(self.contents)

    @cached_property
    def letterhead(self) -> dict[str, str]:
        return self.contents.background.letterhead()

    @cached_property
    def kept(self) -> dict[tuple[str, str], KeptWords]:
        return kept_for(self.request, self.document).by_place()

    @cached_property
    def to_do(self) -> ToDo | None:
        is_a_draft = self.document.state == State.DRAFT
        return ToDo(self.document, self.contents, self.kept) if is_a_draft else None

    @property
    def context(self) -> dict[str, Any]:
        return {
            "document": self.document,
            "contents": self.contents,
            "frame": self,
            "is_mine": self.is_mine,
            "editable": self.editable,
        }

    def tab(self, name: str, **context: Any) -> HttpResponse:
        context |= self.context | {
            "letter_url": "" if name == "document" else self.document.get_absolute_url(),
            "to_do": self.to_do,
            "filled": len(self.contents.shown) - len(self.contents.blank),
            "tabs": [(f"documents:{key}", label, key == name) for key, label in TABS.items()],
        }
        return render(self.request, f"documents/{name}.html", context)
