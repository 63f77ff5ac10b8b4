"""Putting back what an import changed about clients and accounts."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef
from django.utils import timezone

from sources.details.changing import Amendment
from sources.details.particulars import Particulars
from sources.importing.store.database import PARTIES
from sources.importing.store.sql import History
from sources.models import Account, Client, Detail, DetailChange, Import, Record
from sources.models.details import RECORDED


def put_back(import_: Import) -> list[DetailChange]:
    """What the import said was wrong. A detail that has been changed again since is left alone."""
    amendment = Amendment(import_.undone_by, import_)
    made = [*import_.changes.select_related("record"), *changes_of_first_release(import_)]
    for change in reversed([each for each in made if each.before != each.after]):
        party, detail = change.party, change.detail
        particulars = Particulars.of(party)
        now, before = particulars.value(party, detail), change.before
        if detail == Detail.ADVISERS:
            before = sorted(set(now) - (set(change.after) - set(change.before)))
        elif detail in (Detail.ADDRESS, Detail.LABEL):  # Their records have already gone back.
            now = particulars.changes(party, detail)[-1].after
        if change.record and not change.record.withdrawn:
            change.record.withdraw(f"Import undone: {import_.undo_reason}", by=amendment.by)
        if detail in RECORDED:
            newest = Particulars.of(party).records(party, detail)[:1]
            if newest and newest[0].batch_id and newest[0].value_of(detail) == change.after:
                continue  # A later file says the same.
        if now != before and (now == change.after or detail == Detail.ADVISERS):
            amendment.make([DetailChange.of(party, detail, now, before)], alone=True)
    for parties in orphans(import_):
        amendment.make(
            DetailChange.of(each, Detail.PUT_AWAY, False, True, since=timezone.localdate())
            for each in parties
        )
    return amendment.made


def changes_of_first_release(import_: Import) -> Iterator[DetailChange]:
    for kind, pk, made in import_.replaced:
        party = PARTIES[kind].objects.get(pk=pk)
        for detail, values in made.items():
            yield DetailChange.of(party, detail, *("" if v is None else v for v in values))


def orphans(import_: Import) -> Iterator[list[Account] | list[Client]]:
    """Those of whom nothing is known without it: accounts, then people, then households."""
    written, current = History.objects.filter(batch=import_), Record.objects.current()
    accounts = Account.objects.filter(pk__in=written.values("account"))
    yield list(accounts.filter(~Exists(current.filter(account=OuterRef("pk"))), put_away=False))
    named = Client.objects.filter(pk__in=written.values("client"))
    clients = (named | Client.objects.filter(pk__in=accounts.values("owners"))).in_use()
    unknown = clients.filter(~Exists(current.filter(client=OuterRef("pk"))))
    unknown = unknown.exclude(accounts__put_away=False).exclude(members__put_away=False)
    for is_household in (False, True):
        yield list(unknown.filter(is_household=is_household))
