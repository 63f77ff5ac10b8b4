from datetime import UTC, datetime

import pytest
import time_machine

from tests.year.firm import Firm


@pytest.fixture
def calendar():
    """Noon on 15 March 2027, so that dates can be worked out by hand."""
    with time_machine.travel(datetime(2027, 3, 15, 12, tzinfo=UTC)) as traveller:
        yield traveller


@pytest.fixture
def firm(calendar, adviser, reviewer, admin, paraplanner):
    return Firm(adviser, reviewer, admin, paraplanner, calendar)


@pytest.fixture
def due(firm):
    """CL-1's review fell due on 1 March."""
    firm.one_client()
    firm.serve(last_review_on="2026-03-01")
    return firm
