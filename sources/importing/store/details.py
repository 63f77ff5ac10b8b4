"""What a file changes about clients and accounts that are already known, and putting it back."""

from datetime import date
from typing import Any, NamedTuple

from sources.actions import Action
from sources.importing.known import KnownAccount, KnownClient
from sources.importing.records.parties import Named, Parties
from sources.importing.store.database import PARTIES
from sources.importing.store.sql import insert
from sources.kinds import Kind
from sources.models import Account, AuditEvent, Client, Record
from sources.roles import User

SAVED = {"client": Action.CLIENT_SAVED, "account": Action.ACCOUNT_SAVED}


class DetailsChange(NamedTuple):
    party: str  # "client" or "account".
    known: KnownClient | KnownAccount
    wanted: dict[str, Any]  # Owners and households are by reference, and advisers by id.


def details_to_change(parties: Parties) -> list[DetailsChange]:
    changes = [
        DetailsChange("client", client, wanted_of(client, parties.clients[reference], parties))
        for reference, client in parties.known_clients.items()
    ]
    for reference, named in parties.accounts.items():
        if account := parties.known_accounts.get(reference):
            wanted = {key: new for key, new in named.details.items() if account.details[key] != new}
            if reference in parties.new_owners:
                wanted["owners"] = sorted(parties.new_owners[reference])
            changes.append(DetailsChange("account", account, wanted))
    return [change for change in changes if change.wanted]


def wanted_of(client: KnownClient, named: Named, parties: Parties) -> dict[str, Any]:
    wanted: dict[str, Any] = {}
    present = client.details["name"]
    name = named.details.get("name", present)
    if name != present and (not present or (named.declared and is_newest(client, named.as_of))):
        wanted["name"] = name
    if named.household and named.household != client.household:
        wanted["household"] = named.household
    advisers = {parties.advisers[each] for each in named.links if each in parties.advisers}
    if added := advisers - client.advisers:
        wanted["advisers"] = sorted(added)
    return wanted


def is_newest(client: KnownClient, as_of: date) -> bool:
    details = Record.objects.current().filter(client=client.pk, kind=Kind.CLIENT)
    return as_of == date.min or not details.filter(as_of__gt=as_of).exists()


def apply(change: DetailsChange, clients: dict[str, int], by: User | None) -> dict[str, Any]:
    """Make the change, and return each detail before and after. `clients` gives ids."""
    pk, wanted = change.known.pk, dict(change.wanted)
    made: dict[str, Any] = {}
    if advisers := wanted.pop("advisers", None):
        insert(Client.advisers.through, ["client_id", "user_id"], [(pk, each) for each in advisers])
        made["advisers"] = [[], advisers]
    if owners := wanted.pop("owners", None):
        account = Account.objects.get(pk=pk)
        made["owners"] = [
            sorted(account.owners.values_list("pk", flat=True)),
            sorted(Client.objects.filter(reference__in=owners).values_list("pk", flat=True)),
        ]
        account.owners.set(made["owners"][1])
    if "household" in wanted:
        wanted["household_id"] = clients[wanted.pop("household")]
    for key, new in wanted.items():
        values = change.known.details[key], new
        made[key] = [str(each) if isinstance(each, date) else each for each in values]
    if wanted:
        PARTIES[change.party].objects.filter(pk=pk).update(**wanted)
    if "household_id" in wanted or "owners" in made:
        AuditEvent.objects.log(f"{change.party}:{pk}", SAVED[change.party], by)
    return made


def put_back(party: str, pk: int, made: dict[str, list[Any]], by: User | None) -> None:
    """Undo what `apply` made, as far as nobody has changed it again since."""
    for key, (before, after) in made.items():
        if key == "advisers":
            Client.objects.get(pk=pk).advisers.remove(*after)
        elif key == "owners":
            owners = Account.objects.get(pk=pk).owners
            if sorted(owners.values_list("pk", flat=True)) == after:
                owners.set(before)
        else:
            PARTIES[party].objects.filter(pk=pk, **{key: after}).update(**{key: before})
    AuditEvent.objects.log(f"{party}:{pk}", SAVED[party], by)
