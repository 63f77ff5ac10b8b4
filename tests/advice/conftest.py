import pytest

from tests.advice.practice import Practice


@pytest.fixture
def practice(adviser, reviewer, admin):
    return Practice(adviser, reviewer, admin)


@pytest.fixture
def whitfields(practice):
    """The couple's report, with David's switch written and Susan's objective still to serve."""
    practice.whitfields()
    document = practice.report("HH-1")
    practice.switch(document)
    return document


@pytest.fixture
def both(practice, whitfields):
    practice.top_up(whitfields)
    return whitfields
