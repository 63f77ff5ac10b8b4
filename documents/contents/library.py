"""The records that one document may cite: its client's, and the firm's."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from django.db.models import Q
from django.utils.functional import cached_property

from documents.contents.rows import DocumentRow, SubjectRow
from sources.kinds import KINDS, Kind
from sources.models import Account, Client, Record


class Library:
    def __init__(self, document: DocumentRow, cited_valuations: Callable[[], set[int]]) -> None:
        self.document, self.cited_valuations = document, cited_valuations
        self._positions: dict[int, list[Record]] = {}
        self._instruments: dict[str, list[Record]] = {}

    @cached_property
    def people(self) -> dict[int, Client]:
        """The client and, for a household, its members."""
        return {person.pk: person for person in self.document.client.with_members().order_by("pk")}

    @cached_property
    def _ownership(self) -> list[tuple[Account, int]]:
        rows = Account.owners.through.objects.filter(client__in=list(self.people))
        return [
            (row.account, row.client_id)
            for row in rows.select_related("account").order_by("account")
        ]

    @cached_property
    def accounts(self) -> dict[int, Account]:
        """The accounts that they own. A joint one is here once."""
        return {account.pk: account for account, _ in self._ownership}

    @cached_property
    def owners(self) -> dict[int, set[int]]:
        owners = defaultdict(set)
        for account, owner in self._ownership:
            owners[account.pk].add(owner)
        return dict(owners)

    @property
    def open_accounts(self) -> list[Account]:
        return [
            a
            for a in self.accounts.values()
            if not a.closed_on or a.closed_on > self.document.as_at
        ]

    def describe(self, account: Account) -> str:
        owners = sorted(self.owners[account.pk])
        names = " and ".join(str(self.people[owner]) for owner in owners)
        return f"{names}, {account}" if self.document.client.is_household else str(account)

    def label_of(self, subject: SubjectRow) -> str:
        """A subject's name today, or the last that it had while it was this client's."""
        if subject.account_id in self.accounts:
            return self.describe(self.accounts[subject.account_id])
        if subject.client_id in self.people:
            name = str(self.people[subject.client_id])
            return name if subject.kind == "person" else f"Recommendation for {name}"
        return subject.label

    def owns(self, record: Record) -> bool:
        """Whether the record is about this client today, or about the whole firm."""
        return (record.client_id is None or record.client_id in self.people) and (
            record.account_id is None or record.account_id in self.accounts
        )

    def named(self, source_id: str, record_id: str) -> list[Record]:
        if not (source_id + record_id).isprintable():
            return []  # No id holds such text, and a database would reject it.
        records = Record.objects.current().readable().filter(source=source_id, record_id=record_id)
        return [record for record in records if self.owns(record)]

    @cached_property
    def _by_kind(self) -> dict[str, list[Record]]:
        ours = Q(client__in=list(self.people)) | Q(account__in=list(self.accounts))
        firms = [name for name, kind in KINDS.items() if kind.is_cited_by_anyone]
        records = (
            Record.objects.current()
            .readable()
            .filter((ours & ~Q(kind=Kind.POSITION)) | Q(kind__in=firms))
        )
        by_kind = defaultdict(list)
        for record in records.order_by("-as_of", "pk"):
            if self.owns(record):
                by_kind[record.kind].append(record)
        return by_kind

    def of_kind(self, kind: str) -> list[Record]:
        """The records of one kind, newest first. Positions are reached through their valuation."""
        return self._by_kind.get(kind, [])

    def newest_valuations(self, account_id: int | None) -> list[Record]:
        """An account's last valuations up to the as-at date. Two sources may share a day."""
        valuations = [
            v
            for v in self.of_kind(Kind.VALUATION)
            if v.account_id == account_id and v.as_of <= self.document.as_at
        ]
        return [valuation for valuation in valuations if valuation.as_of == valuations[0].as_of]

    def positions(self, valuation: Record) -> list[Record]:
        if valuation.pk not in self._positions:
            self.load_positions([valuation])
        return self._positions[valuation.pk]

    def load_positions(self, valuations: Iterable[Record]) -> None:
        """Load every valuation that may be wanted, so that more accounts cost no more queries."""
        wanted = {valuation.pk for valuation in valuations}
        wanted |= self.cited_valuations()
        if "_by_kind" in self.__dict__:
            wanted |= {v.pk for account in self.accounts for v in self.newest_valuations(account)}
        wanted -= self._positions.keys()
        self._positions |= {pk: [] for pk in wanted}
        positions = Record.objects.current().readable().filter(valuation__in=wanted)
        for position in positions.order_by("record_id"):
            self._positions[position.valuation_id or 0].append(position)

    def classifications(self, position: Record) -> list[Record]:
        """The records that classify a position's instrument, newest first, withdrawn ones too."""
        if position.instrument and position.instrument not in self._instruments:
            codes = {p.instrument for each in self._positions.values() for p in each}
            self._instruments = {code: [] for code in codes}
            held = Record.objects.filter(valuation__in=list(self._positions)).values("instrument")
            instruments = Record.objects.readable().filter(kind=Kind.INSTRUMENT, record_id__in=held)
            for record in instruments.order_by("-as_of", "-pk"):
                self._instruments.setdefault(record.record_id, []).append(record)
        return self._instruments.get(position.instrument, [])
