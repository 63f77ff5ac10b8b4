import pytest

from tests.truth.office import Office


@pytest.fixture
def office(adviser, reviewer, admin, clock):
    return Office(adviser, reviewer, admin)
