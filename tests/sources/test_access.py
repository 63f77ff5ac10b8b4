from django.contrib.auth.models import Group

from sources.models import Client


def test_a_households_advisers_see_its_members_and_nobody_else(adviser, colleague):
    household = Client.objects.create(reference="HH-1", is_household=True)
    member = Client.objects.create(reference="CL-1", household=household)
    Client.objects.create(reference="CL-2").advisers.add(colleague)
    household.advisers.add(adviser)
    assert set(Client.objects.visible_to(adviser)) == {household, member}


def test_losing_the_role_ends_access_to_assigned_clients(adviser):
    Client.objects.create(reference="CL-1").advisers.add(adviser)
    adviser.groups.remove(Group.objects.get(name="Advisers"))
    assert not Client.objects.visible_to(adviser)
