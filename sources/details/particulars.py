"""What some people's and accounts' details are, and what they were."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q

from sources.chunks import chunked
from sources.kinds import Kind
from sources.models import Account, Client, Detail, DetailChange, Record
from sources.models.details import RECORDED, RELATIONS, Party

Key = tuple[int | None, int | None, str]  # A client's or an account's id, and a detail.


def key_of(party: Party, detail: str) -> Key:
    return (party.pk, None, detail) if isinstance(party, Client) else (None, party.pk, detail)


def plain(value: Any) -> Any:
    """A column's value as a change holds it."""
    return "" if value is None else value.isoformat() if isinstance(value, date) else value


class Particulars:
    """An account's name is in its owners' records, so give them too, or use `of`."""

    def __init__(self, parties: Iterable[Party]) -> None:
        parties = list(parties)
        self.clients = [each.pk for each in parties if isinstance(each, Client)]
        self.accounts = [each.pk for each in parties if isinstance(each, Account)]

    @classmethod
    def of(cls, *parties: Party) -> "Particulars":
        accounts = chunked(each for each in parties if isinstance(each, Account))
        owners = {c for chunk in accounts for c in Client.objects.filter(accounts__in=chunk)}
        return cls({*parties, *owners})

    @cached_property
    def _records(self) -> dict[Key, list[Record]]:
        found = defaultdict(list)
        owns = Account.owners.through.objects.filter(
            account=OuterRef("account"), client=OuterRef("client")
        )
        records = Record.objects.current().filter(kind=Kind.CLIENT).annotate(is_owner=Exists(owns))
        for chunk in chunked(self.clients):
            for record in records.filter(client__in=chunk).select_related("sheet"):
                # A row goes with its account, but still says what a former owner called it.
                theirs = vars(record)["is_owner"] or not record.account_id
                given = RECORDED if theirs else [Detail.LABEL]
                for detail in filter(record.value_of, given):
                    whose = (
                        (None, record.account_id)
                        if detail == Detail.LABEL
                        else (record.client_id, None)
                    )
                    found[*whose, detail].append(record)
        for each in found.values():
            each.sort(key=lambda record: (record.as_of, record.pk), reverse=True)
        return dict(found)

    @cached_property
    def _changes(self) -> dict[Key, list[DetailChange]]:
        found = defaultdict(list)
        for chunk in chunked([*self.clients, *self.accounts], 450):
            for change in DetailChange.objects.filter(Q(client__in=chunk) | Q(account__in=chunk)):
                found[change.client_id, change.account_id, change.detail].append(change)
        # Both kinds of id were asked for at once, so a change may have come twice.
        return {key: list(dict.fromkeys(changes)) for key, changes in found.items()}

    def records(self, party: Party, detail: str) -> list[Record]:
        """Every record that gives the detail, newest first."""
        return self._records.get(key_of(party, detail), [])

    def changes(self, party: Party, detail: str) -> list[DetailChange]:
        """Oldest first."""
        return self._changes.get(key_of(party, detail), [])

    def holding(self, party: Party, detail: str, value: str) -> list[Record]:
        return [each for each in self.records(party, detail) if each.value_of(detail) == value]

    def in_this_spell(self, party: Party, detail: str, value: str) -> list[Record]:
        """The records that give today's value, less those from an earlier time when it held."""
        began = [c.since for c in self.changes(party, detail) if c.before != c.after == value]
        since = began[-1] if began else None
        return [r for r in self.holding(party, detail, value) if not since or r.as_of >= since]

    def last_imported(self, party: Party) -> date:
        """The date of the latest file that has told of them."""
        dates = [r.as_of for detail in RECORDED for r in self.records(party, detail) if r.batch_id]
        dates += [
            c.since
            for d in Detail
            for c in self.changes(party, d)
            if c.batch_id and c.since and d != Detail.PUT_AWAY
        ]
        return max(dates, default=date.min)

    def record(self, party: Party, detail: str) -> Record | None:
        """The record that holds today's value: that of the last change, or else the newest."""
        records = self.records(party, detail)
        if changes := self.changes(party, detail):
            value = changes[-1].after
            records = (self.holding(party, detail, value) or records) if value else []
        return next(iter(records), None)

    def value(self, party: Party, detail: str) -> Any:
        if detail in RELATIONS:
            return sorted(each.pk for each in getattr(party, detail).all())
        if detail in RECORDED and detail != Detail.NAME:
            record = self.record(party, detail)
            return record.value_of(detail) if record else ""
        return plain(getattr(party, detail))

    def value_at(self, party: Party, detail: str, moment: datetime) -> Any:
        """What was true then, as far as is known now: only a correction reaches back."""
        later = [change for change in self.changes(party, detail) if change.at > moment]
        first = next((index for index, change in enumerate(later) if change.since), None)
        if first is None:
            return self.value(party, detail)
        value, left_behind = later[first].before, []
        for change in later[first:]:
            if change.since:
                left_behind.append(change.before)
            elif detail in RELATIONS:
                value = sorted(set(value) - (set(change.before) - set(change.after)))
            elif not left_behind:
                value = change.after
            elif left_behind[-1] == change.after:  # The change never happened.
                left_behind.pop()
        return value
