"""The cast. Every person and client in the tests is invented."""

import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group

from sources.roles import Role

PASSWORD = "a test password"


def person(username, name, *roles):
    first_name, last_name = name.split()
    user = get_user_model().objects.create_user(
        username, f"{username}@example.test", PASSWORD, first_name=first_name, last_name=last_name
    )
    user.groups.set(Group.objects.filter(name__in=roles))
    return user


@pytest.fixture
def adviser(db):
    return person("adviser", "Ada Voss", Role.ADVISER)


@pytest.fixture
def colleague(db):
    """An adviser who does not have this client."""
    return person("colleague", "Col Marsh", Role.ADVISER)


@pytest.fixture
def reviewer(db):
    return person("reviewer", "Rhea Stone", Role.COMPLIANCE)


@pytest.fixture
def admin(db):
    return person("admin", "Sam Okoro", Role.ADMIN)
