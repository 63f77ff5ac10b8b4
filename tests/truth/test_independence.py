"""What is a reviewer's hand in a letter, and what is not."""

import pytest
from django.contrib.auth.models import Group

from sources.roles import Role
from tests.factories import days_ago
from tests.truth.office import HALES, MIX, Desk, figures, person


@pytest.fixture
def both(office, reviewer):
    """The reviewer is an admin too, as in a small firm."""
    reviewer.groups.add(Group.objects.get(name=Role.ADMIN))
    office.couple()
    return reviewer


def restates_a_figure(office, by):
    rows = figures("ISA-A", MIX)["movements"]
    office.store({"movements": [rows[0] | {"contributions_gbp": "5"}]}, by=by)


def changes_a_provider(office, by):
    row = person("CL-A", "Anna Hale", "ISA-A", provider="Sure Thing", **HALES)
    office.store({"clients": [row]}, day=days_ago(0), by=by)


def corrects_a_members_name(office, by):
    office.correct(
        "name", "Ben Hayle", office.reviewer, client__reference="CL-B", account__reference="ISA-B"
    )


def undoes_and_uploads_another_figure(office, by):
    rows = figures("ISA-A", MIX)["movements"]
    office.undo(office.store({"movements": [rows[0] | {"period_end": days_ago(4)}]}))
    changed = {"period_end": days_ago(4), "contributions_gbp": "5"}
    office.store({"movements": [rows[0] | changed]}, by=by)


def closes_an_account(office, by):
    row = person("CL-B", "Ben Hale", "ISA-B", closed=days_ago(2), **HALES)
    office.store({"clients": [row]}, day=days_ago(0), by=by)


HANDS = [
    restates_a_figure,
    changes_a_provider,
    corrects_a_members_name,
    undoes_and_uploads_another_figure,
    closes_an_account,
]


@pytest.mark.parametrize("hand", HANDS)
def test_a_hand_in_it_bars_the_reviewer_and_the_queue_offers_no_claim(office, both, hand):
    hand(office, both)
    office.submit(document := office.draft(client="HH-1"))
    assert document.state == "in_review"
    assert not office.reviewer.get("/queue/").forms("Claim")
    review = document.standing_review()
    page = office.reviewer.post(
        f"{document.get_absolute_url()}review/approve/", {"digest": review.digest, "confirm": "on"}
    )
    assert "reviewer_not_independent" in page.text
    assert not page.forms("Approve")


def test_adding_records_is_no_hand_but_is_told_and_kept(office, both):
    office.store(figures("ISA-A", MIX) | {"costs": [], "movements": []}, day=days_ago(1), by=both)
    office.submit(document := office.draft(client="HH-1"))
    assert office.reviewer.get("/queue/").forms("Claim")
    assert "You uploaded the files behind 3 of" in office.reviewer.open(document, "review/").text
    office.issue(document)
    kept = "had uploaded the files behind these values: Valuation date (ISA-A); Closing value"
    assert kept in office.reviewer.open(document, "review/").text


def test_undoing_an_import_that_only_assigned_advisers_is_no_hand(office, both, colleague):
    assigning = office.store("Client,Adviser\nCL-A,colleague\n", by=both, day=days_ago(0))
    office.admin = office.reviewer
    office.undo(assigning)
    assert Desk(colleague).get("/clients/CL-A/").status == 404
    assert "Dear Anna and Ben Hale" in office.issue(office.draft(client="HH-1"))
