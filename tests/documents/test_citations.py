import pytest

from documents.contents.revisions import revisions
from sources.cells import Cell
from tests.documents.helpers import entry, refused, shown
from tests.factories import LIBRARY, days_ago, find, make_person, make_valuation, record, restate

VALUATION = f"VAL-PF-1-{days_ago(10)}"


def test_a_restatement_breaks_the_citation_and_shows_both_figures(draft):
    restate(VALUATION, total_value="911000.00")
    with refused("provenance_broken") as caught:
        draft.render_markdown()
    assert caught.value.fields == ["total_value"]
    assert "£312,500.50" in caught.value.detail
    assert "£911,000.00" in caught.value.detail


def test_a_succession_or_the_same_figure_respelled_breaks_nothing(draft, customer):
    before = draft.render_markdown()
    make_valuation(customer.accounts.get(), as_of=days_ago(1), cash="1.00")
    restate(VALUATION, total_value="312500.500")
    assert draft.render_markdown() == before


@pytest.mark.parametrize(
    ("key", "spoil"),
    [
        ("objective", lambda: find("FF-CL-1-objective").withdraw("Wrong", by=None)),
        (
            "cash_value",
            lambda: find(VALUATION).restate(
                [Cell.typed("cash", "12500.50", "USD")], "Wrong", by=None
            ),
        ),
        (
            "cash_value",
            lambda: find(VALUATION).restate(
                [Cell("cash", "N/A", None, "cash", "GBP")], "Wrong", by=None
            ),
        ),
        ("bonds_value", lambda: restate("POS-PF-1-2", asset_class="Gilts")),
    ],
    ids=["withdrawn", "unit", "missing", "fit"],
)
def test_a_citation_also_breaks_when_its_record_is(draft, key, spoil):
    spoil()
    assert entry(draft, key).broken


def test_values_of_an_account_that_proves_to_be_anothers_are_withheld(draft, customer, me):
    customer.accounts.get().owners.set([make_person("CL-2", "Other Person")])
    with refused("provenance_broken") as caught:
        draft.render_markdown()
    assert "312,500" not in caught.value.detail
    [change] = draft.clear_field("total_value", "wrong_record", by=me)
    assert change.before == "withheld"
    assert [each.after for each in revisions(draft.contents()) if each.key == "total_value"] == [
        "withheld",
        "—",
    ]


def test_one_action_takes_restated_values_and_new_wording_with_reasons(draft, me):
    restate(VALUATION, total_value="911000.00")
    find("FF-CL-1-objective").withdraw("Wrong", by=None)
    record(LIBRARY, "DISC-RISK-001", "wording", as_of=days_ago(0), wording="New words.")
    draft.take_new_values(by=me)
    assert {each.key: (each.after, each.reason) for each in revisions(draft.contents())[-3:]} == {
        "objective": ("—", "source_restated"),
        "total_value": ("£911,000.00", "source_restated"),
        "risk_warning": ("New words.", "newer_record"),
    }
    assert not draft.contents().out_of_date


def test_wording_waits_for_its_effective_date(draft, me):
    record(
        LIBRARY,
        "DISC-RISK-001",
        "wording",
        as_of=days_ago(0),
        wording="Later.",
        effective_from=days_ago(-5),
    )
    assert draft.take_new_values(by=me) == []
    draft.move_as_at(days_ago(-5), by=me)
    draft.take_new_values(by=me)
    assert shown(draft, "risk_warning") == "Later."
