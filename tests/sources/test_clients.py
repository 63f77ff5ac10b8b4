"""Who may move an account or a person is one rule, whichever page or script asks."""

import pytest
from django.core.exceptions import PermissionDenied

from sources import keeping
from sources.models import Account, Client, Detail


def give(account, owners, by):
    keeping.save_account(account, owners, {}, since=None, owners_since=None, by=by)


def test_only_an_admin_changes_the_owners_of_an_account_that_exists(household, adviser, admin):
    account, ben = Account.objects.get(reference="ISA-A"), Client.objects.get(reference="CL-B")
    with pytest.raises(PermissionDenied, match="Only a source admin"):
        give(account, [ben], adviser)
    assert [owner.reference for owner in account.owners.all()] == ["CL-A"]
    give(account, [ben], admin)
    assert list(account.owners.all()) == [ben]


def test_an_adviser_opens_accounts_only_for_their_own_clients(customer, adviser, colleague):
    with pytest.raises(PermissionDenied, match="your own clients"):
        give(Account(reference="NEW"), [customer], colleague)
    give(Account(reference="NEW"), [customer], adviser)
    assert customer.accounts.filter(reference="NEW").exists()


def test_a_members_own_adviser_cannot_take_them_out_of_the_household(household, adviser, colleague):
    anna = Client.objects.get(reference="CL-A")
    anna.advisers.add(colleague)
    keeping.save_client(anna, {}, None, by=colleague)
    with pytest.raises(PermissionDenied):
        keeping.save_client(anna, {Detail.HOUSEHOLD: ""}, None, by=colleague)
    keeping.save_client(anna, {Detail.HOUSEHOLD: ""}, None, by=adviser)
    assert [member.reference for member in household.members.all()] == ["CL-B"]
