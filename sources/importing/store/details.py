"""What a file would change about clients and accounts that are already known."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import Max
from django.utils import timezone

from sources.chunks import chunked
from sources.details.changing import Amendment
from sources.details.particulars import Particulars, plain
from sources.details.words import in_words
from sources.importing.dialogue import quoted
from sources.importing.records.parties import Named, Parties
from sources.importing.store.queueing import Interrupted
from sources.kinds import Kind
from sources.models import Account, Client, Detail, DetailChange, Import
from sources.models.details import RECORDED, Party

STATED = (Detail.HOUSEHOLD, Detail.PROVIDER, Detail.WRAPPER, Detail.CURRENCY, Detail.CLOSED_ON)


@dataclass
class DetailsPlan:
    """Until they are stored, a new household or owner is named by reference, having no id."""

    changes: list[DetailChange] = field(default_factory=list)
    # Those that would override what a person did, and so wait for an answer.
    overriding: list[DetailChange] = field(default_factory=list)
    kept: list[DetailChange] = field(default_factory=list)
    addressed: set[int] = field(default_factory=set)  # The clients whose address the file gives.
    last_seen: int = 0  # The newest change in the history when this was planned.

    def settle(self, *, overwrite: bool) -> None:
        (self.changes if overwrite else self.kept).extend(self.overriding)

    @property
    def moved(self) -> list[str]:
        """The clients who would join another household, and so be seen by its advisers."""
        return [each.party.reference for each in self.changes if each.detail == Detail.HOUSEHOLD]


def describe(change: DetailChange) -> str:
    party, detail = change.party, change.detail
    if detail in (Detail.HOUSEHOLD, Detail.OWNERS) and not change.pk:
        after = ", ".join(change.after) if detail == Detail.OWNERS else change.after
    else:
        after = in_words(detail, change.after)
    who = f"{party} ({party.reference})" if isinstance(party, Client) else party
    what = "state" if detail == Detail.PUT_AWAY else change.get_detail_display().lower()
    return f"the {what} of {who} from {quoted(in_words(detail, change.before))} to {quoted(after)}"


def plan_details(parties: Parties, valued: set[str]) -> DetailsPlan:
    """`valued` are the accounts that the file gives a value for, which cannot stay put away."""
    plan = DetailsPlan(last_seen=DetailChange.objects.aggregate(last=Max("pk"))["last"] or 0)
    clients = [
        client
        for chunk in chunked(each.pk for each in parties.known_clients.values())
        for client in Client.objects.filter(pk__in=chunk)
        .select_related("household")
        .prefetch_related("advisers")
    ]
    accounts = [
        account
        for chunk in chunked(parties.accounts.keys() & parties.known_accounts.keys())
        for account in Account.objects.filter(reference__in=chunk).order_by("pk")
    ]
    plan.addressed = {each.pk for each in clients if parties.clients[each.reference].address}
    households = {client.household for client in clients if client.household} - set(clients)
    particulars = Particulars([*clients, *households, *accounts])
    said: list[tuple[Party, Named, dict[Detail, Any]]] = [
        *((c, n := parties.clients[c.reference], of_client(c, n, parties)) for c in clients),
        *((a, n := parties.accounts[a.reference], of_account(a, n, parties)) for a in accounts),
    ]
    for party, named, wanted in said:
        for change in differences(party, named, wanted, particulars):
            if change.detail == Detail.OWNERS:  # The admin has been asked about these.
                change.since = None if parties.owners_were_wrong else change.since
                plan.changes.append(change)
            elif change.account and change.detail == Detail.PUT_AWAY and party.reference in valued:
                plan.changes.append(change)
            elif overrides_a_person(change, named.as_of, particulars):
                plan.overriding.append(change)
            else:
                plan.changes.append(change)
    return plan


def of_client(client: Client, named: Named, parties: Parties) -> dict[Detail, Any]:
    wanted: dict[Detail, Any] = {}
    if "name" in named.details and (named.declared or not client.name):
        wanted[Detail.NAME] = named.details["name"]
    if named.address:
        wanted[Detail.ADDRESS] = named.address
    if named.household not in ("", parties.known_clients[client.reference].household):
        wanted[Detail.HOUSEHOLD] = named.household
    if added := {parties.advisers[each] for each in named.links if each in parties.advisers}:
        wanted[Detail.ADVISERS] = sorted(added | {each.pk for each in client.advisers.all()})
    return wanted


def of_account(account: Account, named: Named, parties: Parties) -> dict[Detail, Any]:
    wanted = {Detail(key): plain(value) for key, value in named.details.items()}
    if named.label:
        wanted[Detail.LABEL] = named.label
    if account.reference in parties.new_owners:
        wanted[Detail.OWNERS] = sorted(parties.new_owners[account.reference])
    return wanted


def differences(
    party: Party, named: Named, wanted: dict[Detail, Any], particulars: Particulars
) -> Iterator[DetailChange]:
    today, is_dated = timezone.localdate(), named.as_of != date.min
    for detail, after in (wanted | {Detail.PUT_AWAY: False}).items():
        if (before := particulars.value(party, detail)) == after:
            continue
        if detail in RECORDED:
            current = particulars.record(party, detail)
            known_at = current.as_of if current else date.min
        else:
            known_at = particulars.last_imported(party) if detail in STATED else date.min
        # A file that is older than what is known is only history.
        if not (before and is_dated and known_at > named.as_of):
            since = min(named.as_of, today) if is_dated else today
            yield DetailChange.of(party, detail, before, after, since=since)


def overrides_a_person(change: DetailChange, as_of: date, particulars: Particulars) -> bool:
    """A file may follow a person only if it is dated later, and does not just put back the old."""
    party, detail = change.party, change.detail
    history = particulars.changes(party, detail)
    if detail == Detail.ADVISERS:
        assert isinstance(party, Client)
        history = history + (
            particulars.changes(party.household, detail) if party.household else []
        )
        added = set(change.after) - set(change.before)
        return any(
            added - set(each.after) and (each.before == each.after or added & set(each.before))
            for each in history
            if each.is_by_hand
        )
    if not history:
        record = particulars.record(party, detail) if detail in RECORDED else None
        return bool(record and record.author_id and as_of <= record.as_of)
    edit = next((c for c in reversed(history) if c.is_by_hand and c.after == change.before), None)
    if edit is None:
        return False
    is_later = as_of > timezone.localdate(edit.at) and edit.before != edit.after
    puts_back = change.after in [each.before for each in history]
    return detail == Detail.HOUSEHOLD or puts_back or not is_later


def carry_out(plan: DetailsPlan, import_: Import) -> None:
    """Call it once the file's records, clients and accounts are published."""
    parties = {change.party for change in (*plan.changes, *plan.kept)}
    for meanwhile in DetailChange.objects.filter(pk__gt=plan.last_seen):
        if meanwhile.party in parties:
            raise Interrupted(f"Someone changed {meanwhile.party} meanwhile. Try again.")
    amendment = Amendment(import_.by, import_, addressed=plan.addressed)
    # A file that restates an earlier day's row says that the row was wrong.
    rows = import_.records.filter(kind=Kind.CLIENT, version__gt=1, as_of__lt=timezone.localdate())
    restated = list(rows.values_list("client", "account"))
    clients, accounts = {pk for pk, _ in restated}, {pk for _, pk in restated} - {None}
    for change in plan.changes:
        was_restated = change.client_id in clients or change.account_id in accounts
        if change.before and change.detail in STATED and was_restated:
            change.since = None
        if change.detail == Detail.HOUSEHOLD:
            change.after = Client.objects.get(reference=change.after).pk
        elif change.detail == Detail.OWNERS:
            change.after = sorted(c.pk for c in Client.objects.filter(reference__in=change.after))
    recorded = [change for change in plan.changes if change.detail in RECORDED]
    particulars = Particulars.of(*{change.party for change in recorded})
    for change in recorded:
        party, detail = change.party, change.detail
        if change.before and not particulars.holding(party, detail, change.before):
            change.since = None  # The file has restated the record.
        if not particulars.holding(party, detail, change.after):
            amendment.record(change, particulars)
    # The file's record is stored even so, and being the newest it must not be taken for today's.
    stood_by = [
        DetailChange.of(change.party, change.detail, change.before, change.before)
        for change in plan.kept
        if change.detail in RECORDED
    ]
    amendment.make([*stood_by, *plan.changes])
