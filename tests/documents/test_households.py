import pytest

from documents.actors import Actor
from documents.models import Document
from documents.rendering import printout
from documents.rendering.appendices import origin
from sources.models import Account, Client
from tests.documents.helpers import entry, point, refused, shown
from tests.factories import (
    CUSTODIAN,
    advise,
    days_ago,
    find,
    make_account,
    make_draft,
    make_person,
    make_wording,
    record,
    restate,
)

ISA = f"VAL-ISA-A-{days_ago(10)}"


def test_each_person_has_their_own_risk_profile(annual, me):
    assert [shown(annual, f"risk_profile@{who}") for who in ("CL-A", "CL-B")] == [
        "Balanced",
        "Cautious",
    ]
    with refused("wrong_record_for_field"):
        point(annual, "risk_profile@CL-B", "FF-CL-A-risk_profile", "risk_profile", me)


def test_one_accounts_valuation_is_not_anothers(annual, me):
    for key in ("closing_value@ISA-B", "holdings@ISA-B"):
        with refused("wrong_record_for_field"):
            point(annual, key, ISA, "total_value", me)


def test_the_total_counts_the_joint_account_once_and_shows_its_inputs(annual):
    total = entry(annual, "household_total")
    assert total.display == "£725,000.00"
    assert len(total.inputs) == 5
    assert origin(total).startswith(
        "Sum: Closing value (ISA-A) £120,000.00 + Closing value (ISA-B) £95,000.00 + "
    )


def test_a_derived_field_takes_nothing(annual, me):
    with refused("free_text_into_sourced_field"):
        annual.choose_option("household_total", "900000", "adviser_request", by=me)
    with refused("wrong_record_for_field"):
        point(annual, "household_total", ISA, "total_value", me)
    with refused("not_permitted"):
        annual.clear_field("household_total", "not_applicable", by=me)


def test_a_blank_input_gives_a_blank_total_with_the_reason(annual, me):
    annual.clear_field("closing_value@JOINT", "wrong_record", by=me)
    total = entry(annual, "household_total")
    assert (total.display, total.why_blank) == ("—", "Closing value (JOINT) is blank.")


def test_currencies_are_never_added(adviser, household):
    make_account("US-1", Client.objects.get(reference="CL-A"), currency="USD")
    annual = make_draft(adviser, household, "annual-review")
    for key in ("household_total", "allocation"):
        assert entry(annual, key).why_blank == "Its inputs are in different currencies (GBP, USD)."


def test_an_account_is_left_out_only_by_a_person_with_a_reason_that_prints(annual, adviser, me):
    for reason, by, code in (
        ("", me, "overwrite_without_reason"),
        ("it is small", me, "value_not_in_allowed_set"),
        ("not_advised", Actor(adviser, assistant=True), "not_permitted"),
    ):
        with refused(code):
            annual.leave_out("account", "JOINT", reason, by=by)
    annual.leave_out("account", "JOINT", "not_advised", by=me)
    assert shown(annual, "household_total") == "£665,000.00"
    assert "(JOINT), because we do not advise on it." in printout(annual.contents())["client"]
    annual.include_subject("account", "JOINT", by=me)
    assert shown(annual, "household_total") == "£725,000.00"


def test_an_account_opened_later_waits_to_be_included_and_a_closed_one_does_not(annual, me):
    anna = Client.objects.get(reference="CL-A")
    make_account("NEW", anna)
    Account.objects.create(reference="OLD", closed_on=days_ago(30)).owners.add(anna)
    assert [each.reference for each in annual.contents().missing_subjects] == ["NEW"]
    annual.include_subject("account", "NEW", by=me)
    annual.fill_from_sources(by=me)
    assert shown(annual, "household_total") == "£1,037,500.50"


def test_a_review_needs_an_account_and_a_report_does_not(adviser, me):
    newcomer = make_person("CL-9", "New Client")
    newcomer.advisers.add(adviser)
    make_wording()
    advise(make_draft(adviser, newcomer, "suitability-report"), adviser).submit(by=me)
    review = advise(make_draft(adviser, newcomer, "annual-review"), adviser)
    with refused("required_fields_blank") as caught:
        review.submit(by=me)
    assert "at least one account" in caught.value.detail


def test_a_table_lists_positions_and_cash_and_sums_them(annual):
    grid = entry(annual, "holdings@JOINT").grid
    assert [row[-1] for row in grid.rows] == ["£30,000.00", "£29,000.00", "£1,000.00"]
    assert grid.total == ["Total", "", "£60,000.00"]


def add_position(**values):
    valuation = find(ISA)
    return record(
        CUSTODIAN,
        "POS-NEW",
        "position",
        account=valuation.account,
        valuation=valuation,
        holding="Gold",
        value="5.00",
        **values,
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (add_position, "POS-NEW has joined"),
        (lambda: find("POS-ISA-A-1").withdraw("Sold", by=None), "POS-ISA-A-1 has left"),
        (lambda: restate("POS-ISA-A-1", value="1.00"), "value £60,000.00, and now has £1.00"),
        (lambda: restate(ISA, cash="2.00"), "The cash was cited with value £1,000.00"),
    ],
)
def test_a_table_breaks_when_its_set_changes_and_one_click_mends_it(annual, me, spoil, message):
    spoil()
    assert message in entry(annual, "holdings@ISA-A").broken
    annual.take_new_values(by=me)
    assert not annual.contents().broken


def test_classifying_later_breaks_nothing_but_restating_a_cited_class_does(adviser, household, me):
    add_position(instrument="GOLD")
    restate(ISA, total_value="120005.00", invested="119005.00")
    annual = make_draft(adviser, household, "annual-review")
    assert entry(annual, "allocation").grid.rows[-1][:2] == ["Unclassified", "£5.00"]
    record("firm-records", "GOLD", "instrument", asset_class="Commodities")
    assert not annual.contents().broken
    annual.take_new_values(by=me)
    assert entry(annual, "allocation").grid.rows[-1][:2] == ["Commodities", "£5.00"]
    restate("GOLD", asset_class="Metals")
    assert "Commodities, and now has Metals" in entry(annual, "holdings@ISA-A").broken


def test_a_blueprint_about_one_person_goes_to_each_member_once(household, customer):
    chosen = Client.objects.filter(reference__in=["HH-1", "CL-A", "CL-1"])
    for blueprint, references in (
        ("suitability-record", ["CL-A", "CL-B", "CL-1"]),
        ("annual-review", ["CL-A", "HH-1", "CL-1"]),
    ):
        addressees = Document.objects.addressees(blueprint, chosen)
        assert sorted(client.reference for client in addressees) == sorted(references)
