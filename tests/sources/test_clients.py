"""Who may move an account or a person is the models' rule, whichever page or script asks."""

import pytest
from django.core.exceptions import PermissionDenied

from sources import entering
from sources.models import Account, Client


def test_only_an_admin_changes_the_owners_of_an_account_that_exists(household, adviser, admin):
    account, ben = Account.objects.get(reference="ISA-A"), Client.objects.get(reference="CL-B")
    with pytest.raises(PermissionDenied, match="Only a source admin"):
        account.save_with_owners([ben], by=adviser)
    assert [owner.reference for owner in account.owners.all()] == ["CL-A"]
    account.save_with_owners([ben], by=admin)
    assert list(account.owners.all()) == [ben]


def test_an_adviser_opens_accounts_only_for_their_own_clients(customer, adviser, colleague):
    with pytest.raises(PermissionDenied, match="your own clients"):
        Account(reference="NEW").save_with_owners([customer], by=colleague)
    Account(reference="NEW").save_with_owners([customer], by=adviser)
    assert customer.accounts.filter(reference="NEW").exists()


def test_a_members_own_adviser_cannot_take_them_out_of_the_household(household, adviser, colleague):
    anna = Client.objects.get(reference="CL-A")
    anna.advisers.add(colleague)
    entering.save_client(anna, {}, by=colleague)
    anna.household = None
    with pytest.raises(PermissionDenied):
        entering.save_client(anna, {}, by=colleague)
    entering.save_client(anna, {}, by=adviser)
    assert [member.reference for member in household.members.all()] == ["CL-B"]
