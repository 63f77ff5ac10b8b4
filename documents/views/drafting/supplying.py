"""From a blank field to the form that supplies its record, and back again."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from django.http import Http404
from django.urls import resolve, reverse

from documents.actors import Actor
from documents.contents import Contents, Entry
from documents.models import Document
from documents.states import State
from documents.views.common import change, document_for, not_taken
from documents.views.drafting.addresses import anchor_of, section_url
from sources.kinds import KINDS, Kind, whole_of
from sources.models import Record
from sources.models.details import Party
from sources.papers.targets import Target, comes_from_papers
from sources.roles import SignedInRequest


def entry_forms(document: Document, entry: Entry, back: str = "") -> list[tuple[str, str]]:
    """Each form's name and address. Saving one comes back to the field, filled."""
    spec, subject, contents = entry.spec, entry.subject, entry.contents
    is_written = spec.is_chosen and not entry.is_picked
    if not spec.kinds or is_written or spec.looks_back_to or spec.kinds[0] not in KINDS:
        return []
    kind = whole_of(spec.kinds[0])
    library, client = contents.library, document.client
    back = back or document.get_absolute_url() + anchor_of(entry.key)
    if kind.name == Kind.CLIENT and not spec.follows_account:
        whose = (subject and subject.client) or client
        url = reverse("sources:edit_client", args=[whose.reference], query={"next": back})
        return [(f"Edit the details of {whose}", url)]
    if kind.name == Kind.CLIENT or (spec.follows_account and not library.open_accounts):
        return [("Open the client’s page", client.get_absolute_url())]
    if not (form := kind.form):
        return []
    if kind.about == "firm":
        return [("Open the firm’s records", reverse("sources:firm"))]

    def link(whose: object, reference: str, **query: str) -> tuple[str, str]:
        url = reverse("sources:enter", args=[reference, kind.name])
        query |= {"next": back} | ({"fact": spec.usual_meaning} if kind.own else {})
        return f"Enter {form.in_words} for {whose}", f"{url}?{urlencode(query)}"

    if spec.follows_account:
        accounts = [
            a for a in library.open_accounts if not subject or subject.account_id in (None, a.pk)
        ]
        return [link(account, client.reference, account=account.reference) for account in accounts]
    people = contents.people_of(subject) if subject else library.people
    return [
        link(person, person.reference)
        for person in library.people.values()
        if person.pk in people and not person.is_household
    ]


def from_a_paper(document: Document, entry: Entry, back: str = "") -> list[tuple[str, str]]:
    """The way to the client's papers, where one of them could give this field its value."""
    spec, subject, library = entry.spec, entry.subject, entry.contents.library
    kind = KINDS.get(spec.kinds[0]) if spec.kind == "sourced" else None
    if not (kind and comes_from_papers(kind)) or entry.is_about_the_past:
        return []
    owners: Sequence[Party]
    if kind.about == "account":
        owners = [subject.account] if subject and subject.account else library.open_accounts
    else:
        people = entry.contents.people_of(subject) if subject else library.people
        owners = [each for each in library.people.values() if each.pk in people]
    query = {"next": back or document.get_absolute_url() + anchor_of(entry.key)}
    if len(owners) == 1:
        query["fact"] = Target(kind.name, spec.usual_meaning, owners[0]).key
    url = reverse("sources:papers", args=[document.client.reference], query=query)
    what = kind.form.in_words if kind.form and entry.is_picked else "it"
    return [(f"Take {what} from a paper", url)]


def supplying_forms(document: Document, contents: Contents, number: int) -> list[tuple[str, str]]:
    """The forms for what a section's lists may lack. Each comes back to that section."""
    picked = (each for each in contents.blocks[number].entries if each.is_picked and each.offered)
    links = (
        link
        for each in picked
        for links in (entry_forms, from_a_paper)
        for link in links(document, each, section_url(contents, number, each.key))
    )
    return list(dict(links).items())


def fill_on_return(
    request: SignedInRequest, records: Collection[Record], back: str, **kwargs: Any
) -> None:
    """Cite what was just entered, if its form was reached from a blank in a draft."""
    address = urlsplit(back)
    with suppress(Http404):  # The form was reached from some other page.
        route = resolve(address.path)
        document = document_for(request, route.kwargs.get("reference", ""))
        if not (document.state == State.DRAFT and document.client.is_prepared_by(request.user)):
            return
        [key, *_] = parse_qs(address.query).get("field") or [
            unquote(address.fragment).removeprefix("field-")
        ]
        by = Actor(request.user)
        change(
            request,
            document,
            lambda: document.fill_from_entered(key, records, by=by),
            nothing=next((not_taken(document, each.kind, each.as_of) for each in records), "Saved"),
        )
