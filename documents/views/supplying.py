"""Links from a blank field to the forms in which an adviser can supply its record."""

from urllib.parse import urlencode

from django.urls import reverse

from documents.blueprints.schema import Sourced, Table
from documents.contents import Entry
from sources.kinds import Kind

IN_WORDS = {
    Kind.RESPONSE: "a fact-find",
    Kind.VALUATION: "a valuation",
    Kind.CHARGE: "charges",
    Kind.COST: "costs",
    Kind.MOVEMENT: "returns and money in and out",
}


def entry_forms(entry: Entry) -> list[tuple[str, str]]:
    """Each form's name and address. Saving one comes back to the document."""
    spec, subject, contents = entry.spec, entry.subject, entry.contents
    if not isinstance(spec, Sourced | Table) or (
        isinstance(spec, Sourced) and (spec.is_chosen or spec.then)
    ):
        return []
    kind = Kind.VALUATION if isinstance(spec, Table) or spec.follows_valuation else spec.record[0]
    library, client = contents.library, contents.document.client
    if kind == Kind.CLIENT or (spec.follows_account and not library.open_accounts):
        return [("Open the client’s page", client.get_absolute_url())]
    if kind not in IN_WORDS:
        return []

    def link(whose: object, reference: str, **query: str) -> tuple[str, str]:
        url = reverse("sources:enter", args=[reference, kind])
        query["next"] = contents.document.get_absolute_url()
        return f"Enter {IN_WORDS[kind]} for {whose}", f"{url}?{urlencode(query)}"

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
