"""Whose review needs a draft, and the drafts that are already under way."""

from collections.abc import Collection

from documents.models import Document, Service, Subject
from documents.models.letters_issued import review_blueprints
from documents.states import State
from sources.models import Client
from sources.models.clients import ClientQuerySet


def drafts_covering(clients: Collection[int]) -> dict[int, Document]:
    """Each client's unissued review, or their household's if that covers them."""
    unissued = Document.objects.filter(blueprint__in=review_blueprints(), version=1).exclude(
        state__in=[State.ISSUED, State.CANCELLED]
    )
    theirs = {each.client_id: each for each in unissued.filter(client__in=clients).order_by("pk")}
    named = Subject.objects.filter(kind="person", left_out="", client__in=clients)
    shared = named.filter(document__in=unissued).select_related("document")
    return {each.client_id or 0: each.document for each in shared} | theirs


def lacking_a_draft(clients: ClientQuerySet) -> ClientQuerySet:
    due = Service.objects.filter(client__in=clients).needing_a_letter()
    ids = set(due.values_list("client", flat=True))
    return Client.objects.filter(pk__in=ids - drafts_covering(ids).keys()).less_members()
