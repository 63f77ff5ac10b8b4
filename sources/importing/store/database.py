"""The database's answers to what the earlier stages ask."""

from collections.abc import Collection, Iterable
from datetime import date

from sources.chunks import chunked
from sources.importing.dialogue import Options, quoted
from sources.importing.known import (
    KnownAccount,
    KnownClient,
    KnownLayout,
    KnownValuation,
    KnownValuations,
    Origin,
    Owner,
)
from sources.importing.limits import Unreadable
from sources.kinds import Kind, OwnFact
from sources.models import Account, Client, Fact, Layout, Record, Source
from sources.roles import Role, holders_of

PARTIES: dict[str, type[Client] | type[Account]] = {"client": Client, "account": Account}


class Database:
    def check(self, options: Options) -> None:
        if options.client and not Client.objects.filter(reference=options.client).exists():
            raise Unreadable(f"Unknown client {quoted(options.client)}. Add the client first.")
        if options.layout and not Layout.objects.filter(name=options.layout).exists():
            raise Unreadable(f"There is no saved layout called {quoted(options.layout)}.")

    def sources(self) -> dict[str, list[str]]:
        return dict(Source.objects.values_list("id", "kinds"))

    def facts(self) -> list[OwnFact]:
        return Fact.objects.on_offer()

    def layouts(self) -> list[KnownLayout]:
        rows = Layout.objects.order_by("-saved").values_list(*KnownLayout._fields)
        return [KnownLayout(*row) for row in rows]

    def clients(self, references: Collection[str]) -> dict[str, KnownClient]:
        clients = Client.objects.select_related("household")
        return {
            client.reference: KnownClient(
                client.pk,
                client.is_household,
                client.household.reference if client.household else "",
                client.name,
            )
            for chunk in chunked(references)
            for client in clients.filter(reference__in=chunk)
        }

    def clients_named(self, word: str) -> list[Owner]:
        clients = Client.objects.filter(name__icontains=word, is_household=False)
        rows = clients.values_list("reference", "name", "household__reference")
        return [Owner(*row) for row in rows[:500]]

    def references(self, party: str) -> Iterable[str]:
        return PARTIES[party].objects.values_list("reference", flat=True)

    def members(self, household: str) -> set[str]:
        members = Client.objects.filter(household__reference=household)
        return set(members.values_list("reference", flat=True))

    def accounts(self, references: Collection[str]) -> dict[str, KnownAccount]:
        known = {}
        for chunk in chunked(references):
            found = Account.objects.filter(reference__in=chunk)
            for account in found:
                known[account.reference] = KnownAccount(account.pk, account.currency, [])
            links = Account.owners.through.objects.filter(account__in=[each.pk for each in found])
            columns = ("client__reference", "client__name", "client__household__reference")
            for reference, *owner in links.values_list("account__reference", *columns):
                known[reference].owners.append(Owner(*owner))
        return known

    def advisers(self) -> dict[str, set[int]]:
        ids: dict[str, set[int]] = {}
        for user in holders_of(Role.ADVISER):
            for name in (user.get_username(), user.email, user.get_full_name()):
                ids.setdefault(name.casefold(), set()).add(user.pk)
        return ids

    def valuations(self, wanted: Collection[tuple[str, date]]) -> KnownValuations:
        valuations = Record.objects.current().filter(kind=Kind.VALUATION)
        valuations = valuations.select_related("account").prefetch_related("sheet")
        return {
            (record.source_id, record.account.reference, record.as_of): as_known(record)
            for chunk in chunked(wanted)
            for record in valuations.filter(
                account__reference__in={account for account, _ in chunk},
                as_of__in={as_of for _, as_of in chunk},
            )
            if record.account
        }

    def longest(self, party: str, detail: str) -> int | None:
        return getattr(PARTIES[party]._meta.get_field(detail), "max_length", None)


def as_known(valuation: Record) -> KnownValuation:
    sheet = valuation.sheet
    origin = Origin(sheet.name, sheet.kind, sheet.columns, sheet.pk) if sheet else None
    return KnownValuation(valuation.record_id, origin, valuation.row, valuation.packed_cells)
