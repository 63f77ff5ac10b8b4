import pytest

from documents.rendering import printout
from sources.models import Account, Client
from tests.documents.helpers import entry, point, refused, shown
from tests.factories import (
    FACT_FIND,
    advise,
    days_ago,
    make_account,
    make_draft,
    make_period,
    make_valuation,
    record,
)
from tests.reviews.factories import issue


@pytest.fixture
def last_time(adviser, reviewer, customer):
    make_period(customer.accounts.get())
    document = advise(make_draft(adviser, customer, "annual-review", as_at=days_ago(9)), adviser)
    issue(document, reviewer)
    make_valuation(Account.objects.get(), as_of=days_ago(1), cash="20000.00")
    record(
        FACT_FIND,
        "FF-CL-1-risk_profile",
        "response",
        as_of=days_ago(1),
        client=customer,
        risk_profile="Cautious",
    )
    return document


@pytest.fixture
def this_time(adviser, customer, last_time):
    return make_draft(adviser, customer, "annual-review")


def test_a_first_review_has_no_then_fields(annual):
    assert not [each for each in annual.contents().shown if getattr(each.spec, "then", "")]
    assert "Last time" not in annual.render_markdown()


def test_the_next_review_puts_then_beside_now(this_time, last_time):
    copy = printout(this_time.contents())["client"]
    assert this_time.previous == last_time
    assert "| Attitude to risk | Balanced | Cautious |" in copy
    assert (shown(this_time, "opening_value@PF-1"), shown(this_time, "closing_value@PF-1")) == (
        "£312,500.50",
        "£320,000.00",
    )


def test_verdicts_statements_and_last_periods_costs_are_not_carried_over(this_time, last_time, me):
    blank = {each.spec.key for each in this_time.contents().required_blank}
    assert blank == {
        "verdict",
        "reason",
        "drawback",
        "next_review",
        "costs_paid",
        "money_in",
        "money_out",
    }
    with refused("wrong_record_for_field"):
        point(
            this_time,
            "reason@PF-1",
            entry(last_time, "reason@PF-1").record.record_id,
            "statement",
            me,
        )


def test_then_is_only_what_was_issued(this_time, last_time, me):
    newer = f"VAL-PF-1-{days_ago(1)}"
    with refused("wrong_record_for_field"):
        point(this_time, "opening_value@PF-1", newer, "total_value", me)
    last_time.reopen(by=me)
    point(last_time, "closing_value@PF-1", newer, "total_value", me)
    assert not this_time.contents().broken


def test_an_account_that_is_new_this_time_has_no_opening_value(adviser, last_time):
    client = Client.objects.get()
    make_account("PF-2", client)
    document = make_draft(adviser, client, "annual-review")
    assert [entry(document, f"opening_value@{each}").shown for each in ("PF-1", "PF-2")] == [
        True,
        False,
    ]
