"""Whose record is it, on this date?"""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import cached_property

from django.db.models import Q

from sources.details.particulars import Particulars
from sources.models import Account, Client, Detail, DetailChange, Record


class Circle:
    """A client, a household's members, and their accounts: today, or as they stood at a moment.

    `earlier_accounts` names those that may have left since that moment.
    """

    def __init__(
        self,
        client: Client,
        moment: datetime | None = None,
        earlier_accounts: Callable[[], Collection[int]] = tuple,
    ) -> None:
        self.client, self.moment, self.earlier_accounts = client, moment, earlier_accounts

    @cached_property
    def _people(self) -> list[Client]:
        wanted = Q(pk=self.client.pk) | Q(household=self.client, put_away=False)
        if self.moment:
            moves = DetailChange.objects.filter(
                detail=Detail.HOUSEHOLD, at__gt=self.moment, before=self.client.pk
            )
            leavers = list(moves.values_list("client", flat=True))
            wanted = Q(pk__in=[self.client.pk, *leavers]) | Q(household=self.client)
        return list(Client.objects.filter(wanted).order_by("pk"))

    @cached_property
    def _owners(self) -> dict[Account, set[int]]:
        """All the owners of their accounts, whoever those are."""
        owning = Account.owners.through.objects
        rows = owning.filter(account__in=owning.filter(client__in=self._people).values("account"))
        rows = rows if self.moment else rows.filter(account__put_away=False)
        found: dict[Account, set[int]] = {}
        for row in rows.select_related("account").order_by("account"):
            found.setdefault(row.account, set()).add(row.client_id)
        return found

    @cached_property
    def _accounts(self) -> list[Account]:
        gone = set(self.earlier_accounts() if self.moment else ()) - {a.pk for a in self._owners}
        return [*self._owners, *Account.objects.filter(pk__in=gone)]

    @cached_property
    def particulars(self) -> Particulars:
        return Particulars([*self._people, *self._accounts])

    @cached_property
    def people(self) -> dict[int, Client]:
        """The client and, for a household, its members."""
        if not (moment := self.moment):
            return {person.pk: person for person in self._people}
        return {
            person.pk: person
            for person in self._people
            if self.client.pk
            in (person.pk, self.particulars.value_at(person, Detail.HOUSEHOLD, moment))
        }

    @cached_property
    def owners(self) -> dict[int, set[int]]:
        """Each account's owners among those people."""
        ours = {each.pk: self.all_owners(each) & self.people.keys() for each in self._accounts}
        return {pk: owners for pk, owners in ours.items() if owners}

    def all_owners(self, account: Account) -> set[int]:
        if self.moment and self.particulars.changes(account, Detail.OWNERS):
            return set(self.particulars.value_at(account, Detail.OWNERS, self.moment))
        return self._owners.get(account, set())

    def is_shared(self, account: Account) -> bool:
        """Whether someone outside the circle owns it too."""
        return not self.all_owners(account) <= self.people.keys()

    def arrival(self, account: Account) -> DetailChange | None:
        """The last change by which the account passed from other people to these."""
        changes = reversed(self.particulars.changes(account, Detail.OWNERS))
        return next((c for c in changes if c.before and not self.people.keys() & c.before), None)

    @cached_property
    def accounts(self) -> dict[int, Account]:
        """The accounts that they own. A joint one is here once."""
        return {account.pk: account for account in self._accounts if account.pk in self.owners}

    def owns(self, record: Record) -> bool:
        """Whether the record is about this client, or about the whole firm."""
        return (record.client_id is None or record.client_id in self.people) and (
            record.account_id is None or record.account_id in self.accounts
        )

    def detail(self, party: Client | Account, detail: str) -> str:
        if self.moment:
            return str(self.particulars.value_at(party, detail, self.moment))
        return str(self.particulars.value(party, detail))

    def name_of(self, party: Client | Account) -> str:
        """A person or an account, as letters name them."""
        if isinstance(party, Client):
            return self.detail(party, Detail.NAME) or party.reference
        provider, wrapper = (self.detail(party, each) for each in (Detail.PROVIDER, Detail.WRAPPER))
        then = Account(reference=party.reference, provider=provider, wrapper=wrapper)
        return then.called(self.detail(party, Detail.LABEL))
