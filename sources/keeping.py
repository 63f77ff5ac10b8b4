"""What people do to clients and accounts in a form, and who may do it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.text import get_text_list

from sources.actions import Action
from sources.details.changing import Amendment
from sources.details.particulars import Particulars
from sources.kinds import Kind
from sources.locks import lock_records_for_change
from sources.models import Account, AuditEvent, Client, Detail, DetailChange
from sources.models.details import Party
from sources.roles import Role, User, require_admin, roles_of


@contextmanager
def amending(party: Party, action: Action, by: User, **data: Any) -> Iterator[Amendment]:
    """One transaction, and one event in the chain of the client or the account."""
    with transaction.atomic():
        lock_records_for_change()
        if party.pk:
            party.refresh_from_db()
        yield (amendment := Amendment(by))
        made = DetailChange.objects.filter(pk__in=[change.pk for change in amendment.made])
        chain = f"{party._meta.model_name}:{party.pk}"
        AuditEvent.objects.log(chain, action, by, vouch_for=[made], **data)


def create(party: Party) -> None:
    if type(party).with_staged.filter(reference=party.reference).exists():
        raise ValidationError({"reference": "This reference is already in use."})
    party.save()


def save_client(client: Client, wanted: dict[Detail, Any], since: date | None, *, by: User) -> None:
    """With no date `since` which they hold, the old details were wrong."""
    household = wanted.get(Detail.HOUSEHOLD, client.household_id) or None
    with amending(client, Action.CLIENT_SAVED, by, household=household) as amendment:
        if Detail.ADVISERS in wanted:
            require_admin(by)
        if client.pk is None:
            create(client)
            if Role.ADVISER in roles_of(by) and not wanted.get(Detail.ADVISERS):
                wanted = wanted | {Detail.ADVISERS: [by.pk]}
        elif household != client.household_id and not client.may_change_household(by):
            raise PermissionDenied(
                "Only the household’s advisers or an admin can move a member in or out."
            )
        amendment.change(client, wanted, since)


def save_account(
    account: Account,
    owners: Collection[Client],
    wanted: dict[Detail, Any],
    *,
    since: date | None,
    owners_since: date | None,
    by: User,
) -> None:
    ids = sorted(owner.pk for owner in owners)
    with amending(account, Action.ACCOUNT_SAVED, by, owners=ids) as amendment:
        present = set(account.owners.values_list("pk", flat=True)) if account.pk else set()
        if set(ids) != present and not account.may_change_owners(by):
            raise PermissionDenied("Only a source admin can change who owns an account.")
        added = [owner for owner in owners if owner.pk not in present]
        if Client.objects.kept_by(by).filter(pk__in=[each.pk for each in added]).count() < len(
            added
        ):
            raise PermissionDenied("An account’s new owners must be your own clients.")
        if account.pk is None:
            create(account)
        label = Particulars.of(account).value(account, Detail.LABEL)
        amendment.change(account, {Detail.OWNERS: ids}, owners_since)
        if label and wanted.get(Detail.LABEL, label) == label:
            for owner in added:
                amendment.enter(owner, account, {Detail.LABEL: label}, owners_since)
        amendment.change(account, wanted, since)


def assign_advisers(client: Client, advisers: Iterable[User], *, by: User) -> None:
    """Whoever loses a household loses its members too."""
    require_admin(by)
    ids = sorted({user.pk for user in advisers})
    with amending(client, Action.ADVISERS_CHANGED, by, advisers=ids) as amendment:
        amendment.change(client, {Detail.ADVISERS: ids}, timezone.localdate())


@transaction.atomic
def hand_over(leaver: User, successor: User, *, by: User) -> int:
    """Give all of one adviser's clients to another. Returns how many there were."""
    lock_records_for_change()
    # Members go first, or their household's change would take the leaver from them unreplaced.
    clients = list(Client.objects.filter(advisers=leaver).order_by("is_household", "pk"))
    for client in clients:
        assign_advisers(client, [*client.advisers.exclude(pk=leaver.pk), successor], by=by)
    return len(clients)


def put_away(party: Party, away: bool, *, by: User) -> None:
    """Take a client or an account that was entered by mistake off the lists, or bring it back."""
    require_admin(by)
    with amending(party, Action.PUT_AWAY if away else Action.BROUGHT_BACK, by) as amendment:
        if away and (reason := why_in_use(party)):
            raise ValidationError(f"{party} cannot be put away. {reason}")
        amendment.change(party, {Detail.PUT_AWAY: away}, timezone.localdate())


def why_in_use(party: Party) -> str:
    """Nothing that holds money may drop out of a letter unremarked."""
    if isinstance(party, Account):
        valued = party.records.filter(kind=Kind.VALUATION, withdrawn=False).exists()
        return "It has valuations. Withdraw them if they are wrong, or close it." if valued else ""
    still_open = Q(closed_on=None) | Q(closed_on__gt=timezone.localdate())
    if accounts := [str(each) for each in party.accounts.filter(still_open, put_away=False)]:
        return f"First move, close or put away {get_text_list(list(accounts), 'and')}."
    if members := [str(each) for each in party.members.filter(put_away=False)]:
        return f"First move or put away {get_text_list(list(members), 'and')}."
    return ""
