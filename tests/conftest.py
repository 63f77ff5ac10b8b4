"""The cast. Every person and client in the tests is invented."""

import gc

import pytest
import time_machine
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group
from django.utils import timezone

from documents.actors import Actor
from documents.models import Document
from sources.models import Pairing
from sources.roles import Role
from tests.factories import make_client, make_draft, make_household

PASSWORD = "a test password"


def pytest_collection_finish():
    gc.freeze()  # Every import stays for the whole run, so the collector need not walk them.


def person(username, name, *roles):
    first_name, last_name = name.split()
    user = get_user_model().objects.create_user(
        username, f"{username}@example.test", PASSWORD, first_name=first_name, last_name=last_name
    )
    user.groups.set(Group.objects.filter(name__in=roles))
    return user


@pytest.fixture
def clock():
    """It ticks as usual, until a test calls `clock.shift`."""
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


@pytest.fixture
def adviser(db):
    return person("adviser", "Ada Voss", Role.ADVISER)


@pytest.fixture
def colleague(db):
    """An adviser who does not have this client."""
    return person("colleague", "Col Marsh", Role.ADVISER)


@pytest.fixture
def paraplanner(adviser):
    """They work for the adviser, and not for the colleague."""
    user = person("paraplanner", "Pat Quill", Role.PARAPLANNER)
    Pairing.objects.create(paraplanner=user, adviser=adviser)
    return user


@pytest.fixture
def reviewer(db):
    return person("reviewer", "Rhea Stone", Role.COMPLIANCE)


@pytest.fixture
def admin(db):
    return person("admin", "Sam Okoro", Role.ADMIN)


@pytest.fixture
def me(adviser):
    return Actor(adviser)


@pytest.fixture
def customer(adviser):
    """The adviser's client. (`client` is Django's test client.)"""
    return make_client(adviser)


@pytest.fixture
def blank(me, customer):
    return Document.objects.start("suitability-record", customer, by=me)


@pytest.fixture
def draft(adviser, customer):
    """A suitability record, filled from its sources."""
    return make_draft(adviser, customer)


@pytest.fixture
def household(adviser):
    return make_household(adviser)


@pytest.fixture
def annual(adviser, household):
    """The household's annual review, filled from its sources."""
    return make_draft(adviser, household, "annual-review")
