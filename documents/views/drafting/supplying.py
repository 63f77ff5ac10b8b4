"""Links from a blank field to the forms in which an adviser can supply its record."""

from urllib.parse import urlencode

from django.urls import reverse

from documents.contents import Entry
from documents.models import Document
from sources.kinds import KINDS, Kind, whole_of


def entry_forms(document: Document, entry: Entry, back: str = "") -> list[tuple[str, str]]:
    """Each form's name and address. Saving one comes back to the document."""
    spec, subject, contents = entry.spec, entry.subject, entry.contents
    is_written = spec.is_chosen and not entry.is_picked
    if not spec.kinds or is_written or spec.looks_back_to or spec.kinds[0] not in KINDS:
        return []
    kind = whole_of(spec.kinds[0])
    library, client = contents.library, document.client
    if kind.name == Kind.CLIENT or (spec.follows_account and not library.open_accounts):
        return [("Open the client’s page", client.get_absolute_url())]
    if not (form := kind.form):
        return []
    if kind.about == "firm":
        return [("Open the firm’s records", reverse("sources:firm"))]

    def link(whose: object, reference: str, **query: str) -> tuple[str, str]:
        url = reverse("sources:enter", args=[reference, kind.name])
        query["next"] = back or document.get_absolute_url()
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
