"""How far an offered file goes beyond the clients of the person who offered it."""

from collections.abc import Iterator

from sources.chunks import chunked
from sources.importing.dialogue import listed
from sources.importing.store.details import describe
from sources.importing.store.plan import Plan
from sources.kinds import KINDS
from sources.models import Account, Client, Detail, Record
from sources.roles import User

MOST_LISTED = 20
WHO_SEES = (Detail.ADVISERS, Detail.HOUSEHOLD, Detail.OWNERS)


def confirm_reach(plan: Plan, offered_by: User) -> None:
    """An admin may store anything, so without this they would lend the uploader that power."""
    if beyond := list(reach(plan, offered_by)):
        plan.dialogue.confirm(
            "reach",
            f"This file goes beyond the clients of {offered_by}, who uploaded it. "
            + " ".join(f"It would {each}." for each in beyond),
            "I have checked, and these changes should be made",
        )


def reach(plan: Plan, offered_by: User) -> Iterator[str]:
    parties, theirs = plan.drafted.parties, Client.objects.prepared_by(offered_by)
    own_clients = set(theirs.values_list("reference", flat=True))
    own_accounts = Account.objects.filter(owners__in=theirs).values_list("reference", flat=True)
    written = set(written_about(plan))
    clients = {client for _, client, _ in written if client} - set(parties.new_clients)
    accounts = {account for _, _, account in written if account} - set(parties.new_accounts)
    # A new account is theirs only if all of its owners are, or it would put one on a stranger.
    opened = [each for each in parties.new_accounts if parties.accounts[each].links - own_clients]
    found = {
        "write about other clients": with_names(clients - own_clients),
        "write about other clients’ accounts": with_owners(accounts - set(own_accounts)),
        "add new clients": [
            Client(
                reference=each, name=parties.clients[each].details.get("name", "")
            ).with_reference
            for each in parties.new_clients
        ],
        "add accounts for other clients": [
            f"{each} of {' and '.join(sorted(parties.accounts[each].links))}" for each in opened
        ],
        "write records for the whole firm": {
            KINDS[kind].title for kind, client, account in written if not (client or account)
        },
    }
    for doing, names in found.items():
        if names:
            yield f"{doing}: {listed(sorted(names), MOST_LISTED)}"
    if changes := [each for each in plan.details.changes if each.detail in WHO_SEES]:
        said = "; ".join(map(describe, changes[:MOST_LISTED]))
        more = f", and {len(changes) - MOST_LISTED:,} more" if changes[MOST_LISTED:] else ""
        yield f"change who sees a client or an account, by changing {said}{more}"


def written_about(plan: Plan) -> Iterator[tuple[str, str | None, str | None]]:
    """The kind, client and account of all that would change."""
    for draft in (*plan.new, *plan.proposed, *(draft for draft, _ in plan.restated)):
        yield draft.kind, draft.client, draft.account
    # As they are stored, since a file can take a record from one client and give it to another.
    for pks in chunked(pk for pk, _ in plan.touched):
        stored = Record.objects.filter(pk__in=pks)
        yield from stored.values_list("kind", "client__reference", "account__reference")
    for change in plan.details.changes:
        reference = change.party.reference
        yield ("", reference, "") if change.client_id else ("", "", reference)


def with_names(references: set[str]) -> list[str]:
    return [
        each.with_reference
        for chunk in chunked(references)
        for each in Client.objects.filter(reference__in=chunk)
    ]


def with_owners(references: set[str]) -> list[str]:
    return [
        f"{each.reference} of {' and '.join(sorted(map(str, each.owners.all()))) or 'nobody'}"
        for chunk in chunked(references)
        for each in Account.objects.filter(reference__in=chunk).prefetch_related("owners")
    ]
