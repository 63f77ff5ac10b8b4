"""The one path by which a detail changes, whether a form, a file, a feed or an undo asks."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date
from itertools import count
from typing import Any

from django.db.models import Q
from django.utils import timezone

from sources.cells import Cell
from sources.details.particulars import Particulars
from sources.installed import FIRM_RECORDS
from sources.kinds import KINDS, Kind
from sources.models import Account, Client, Detail, DetailChange, Import, Record
from sources.models.details import RECORDED, RELATIONS, Party
from sources.roles import User


class Amendment:
    """Some changes, and all that follows from them. Use it with the records locked for change.

    Whoever uses it logs an event that vouches for `made`.
    """

    def __init__(
        self, by: User | None, batch: Import | None = None, *, addressed: Collection[int] = ()
    ) -> None:
        """`addressed` are the clients whose address is given, so that it follows nobody's."""
        self.by, self.batch, self.addressed = by, batch, addressed
        self.made: list[DetailChange] = []

    def change(self, party: Party, wanted: dict[Detail, Any], since: date | None) -> None:
        """Give these details these values: from a date or, with none, because they were wrong."""
        particulars = Particulars.of(party)
        changes = [
            DetailChange.of(party, detail, before, after, since=since)
            for detail, after in wanted.items()
            if (before := particulars.value(party, detail)) != after
        ]
        for change in changes:
            if change.detail in RECORDED:
                self.record(change, particulars)
        self.make(changes)

    def make(self, changes: Iterable[DetailChange], *, alone: bool = False) -> None:
        """Make changes whose records are already stored. `alone` leaves out what would follow."""
        changes = list(changes)
        for change in changes:
            change.by, change.batch, change.at = self.by, self.batch, timezone.now()
            if change.detail == Detail.OWNERS:
                self.keep_details_of_former_owners(change)
            store(change)
        self.made += DetailChange.objects.bulk_create(changes)
        for change in changes:
            if change.before != change.after and not alone:
                for client, wanted in list(consequences(change)):
                    if not (Detail.ADDRESS in wanted and client.pk in self.addressed):
                        self.change(client, wanted, change.since)

    def record(self, change: DetailChange, particulars: Particulars) -> None:
        """Put a new value where letters can cite it. A wrong one is restated wherever it stands."""
        party, detail = change.party, change.detail
        wrong = [] if change.since else particulars.in_this_spell(party, detail, change.before)
        for record in wrong:
            cells = [
                replace(cell, raw=change.after, value=change.after or None, place="", note="")
                for cell in record.cells.values()
                if cell.meaning == detail
            ]
            record.restate(cells, "Details corrected", by=self.by)
        if change.after and not wrong:
            owners = party.owners.all() if isinstance(party, Account) else [party]
            for owner in owners:
                change.record = self.enter(
                    owner, change.account, {detail: change.after}, change.since
                )

    def enter(
        self, client: Client, account: Account | None, values: dict[str, str], day: date | None
    ) -> Record:
        """A record of its own, since another of that day may hold other details or be cited."""
        day, reference = day or timezone.localdate(), account.reference if account else ""
        stem = KINDS[Kind.CLIENT].record_id(client=client.reference, account=reference)[:110]
        taken = Record.with_staged.filter(source=FIRM_RECORDS, as_of=day)
        ids = (f"{stem}~{number}" for number in count(1))
        return Record.objects.enter(
            source_id=FIRM_RECORDS,
            record_id=next(each for each in ids if not taken.filter(record_id=each).exists()),
            kind=Kind.CLIENT,
            as_of=day,
            client=client,
            account=account,
            cells=[Cell.typed(str(meaning), value) for meaning, value in values.items()],
            by=self.by,
        )

    def keep_details_of_former_owners(self, change: DetailChange) -> None:
        """A file often gives a person's name only on their account's row, which goes with it."""
        for owner in Client.objects.filter(pk__in=set(change.before) - set(change.after)):
            particulars = Particulars.of(owner)
            values: dict[str, str] = {
                detail: record.value_of(detail) or ""
                for detail in (Detail.NAME, Detail.ADDRESS)
                if (record := particulars.record(owner, detail))
                and record.account_id == change.account_id
            }
            if values:
                self.enter(owner, None, values, None)


def store(change: DetailChange) -> None:
    party, detail, value = change.party, change.detail, change.after
    if detail in RELATIONS:
        getattr(party, detail).set(value)
    elif detail == Detail.NAME or detail not in RECORDED:
        if detail == Detail.CLOSED_ON:
            value = date.fromisoformat(value) if value else None
        elif detail == Detail.HOUSEHOLD:
            value = value or None
        setattr(party, detail, value[:200] if detail == Detail.NAME else value)
        party.save(update_fields=[detail])


def consequences(change: DetailChange) -> Iterator[tuple[Client, dict[Detail, Any]]]:
    """A household, its members and their accounts are kept in step."""
    client = change.client
    if change.detail == Detail.PUT_AWAY and not change.after:
        above = Q(members=client) if client else Q(accounts=change.account)
        for each in Client.objects.filter(above, put_away=True):
            yield each, {Detail.PUT_AWAY: False}
    elif client is None:
        return
    elif change.detail == Detail.ADDRESS and client.household:
        yield from follow_members(client.household, change.before)
    elif change.detail == Detail.HOUSEHOLD and change.before:
        left = Client.objects.get(pk=change.before)
        yield from follow_members(left, Particulars.of(client).value(client, Detail.ADDRESS))
        if not change.after and not client.advisers.exists():  # Or nobody would see them.
            yield client, {Detail.ADVISERS: sorted(each.pk for each in left.advisers.all())}
    elif change.detail == Detail.ADDRESS and client.is_household and change.before and change.after:
        particulars = Particulars(members := list(client.members.all()))
        for member in members:
            if particulars.value(member, Detail.ADDRESS) == change.before:
                yield member, {Detail.ADDRESS: change.after}
    elif change.detail == Detail.ADVISERS and (removed := set(change.before) - set(change.after)):
        for member in client.members.prefetch_related("advisers"):
            kept = {each.pk for each in member.advisers.all()} - removed
            yield member, {Detail.ADVISERS: sorted(kept)}


def follow_members(
    household: Client, left_behind: str
) -> Iterator[tuple[Client, dict[Detail, Any]]]:
    """Once its members all live elsewhere, so does it. An address of its own is left alone."""
    members = list(household.members.filter(put_away=False))
    particulars = Particulars([household, *members])
    addresses = {particulars.value(member, Detail.ADDRESS) for member in members} - {""}
    if len(addresses) == 1 and particulars.value(household, Detail.ADDRESS) in ("", left_behind):
        yield household, {Detail.ADDRESS: addresses.pop()}
