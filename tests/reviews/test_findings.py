"""Seeded wrong-record faults: each is refused or flagged, and clean documents raise nothing."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from documents.actors import Actor
from documents.figure_patterns import AMOUNT_OR_RATE
from documents.findings import Doubt
from sources.cells import Cell
from sources.models import Account, Record
from tests.factories import (
    CUSTODIAN,
    FACT_FIND,
    HOLDINGS,
    LIBRARY,
    advise,
    days_ago,
    find,
    make_account,
    make_client,
    make_draft,
    make_period,
    make_person,
    make_valuation,
    record,
    restate,
)
from tests.reviews.factories import issue, refused, submit

VALUATION = f"VAL-PF-1-{days_ago(10)}"
FLAGGED, REFUSED = [], []


def flagged(check, *, blocks=False, also=()):
    expected = {(check, blocks), *((other, False) for other in also)}
    return lambda fault: FLAGGED.append(pytest.param(fault, expected, id=fault.__name__))


def refused_as(code):
    return lambda fault: REFUSED.append(pytest.param(fault, code, id=fault.__name__))


@pytest.fixture
def firm(adviser, customer, reviewer, admin, clock):
    def point(key, record_id, cell, source=CUSTODIAN, document=None):
        document = document or make_draft(adviser, customer)
        document.point_field_at_record(
            key, source, record_id, cell, "adviser_request", by=Actor(adviser)
        )
        return document

    return SimpleNamespace(
        adviser=adviser,
        clock=clock,
        reviewer=reviewer,
        admin=admin,
        client=customer,
        me=Actor(adviser),
        account=customer.accounts.get(),
        point=point,
        draft=lambda *args, **options: make_draft(adviser, customer, *args, **options),
    )


@refused_as("wrong_record_for_field")
def cash_cited_as_the_total(firm):
    firm.point("total_value", VALUATION, "cash")


@refused_as("wrong_record_for_field")
def bonds_cited_as_equities(firm):
    firm.point("equities_value", "POS-PF-1-2", "value")


@refused_as("wrong_record_for_field")
def a_weight_cited_as_a_value(firm):
    firm.point("equities_value", "POS-PF-1-1", "weight")


@refused_as("citation_resolves_to_no_record")
def another_clients_valuation(firm):
    make_client(firm.adviser, "CL-2", "Owen Pryce", "PF-2")
    firm.point("total_value", f"VAL-PF-2-{days_ago(10)}", "total_value")


@refused_as("regulated_field_locked")
def the_advice_fee_cited_as_the_ongoing_charge(firm):
    firm.point("ongoing_charge", "CHG-PF-1", "advice_fee")


@refused_as("regulated_field_locked")
def the_scope_note_cited_as_the_risk_warning(firm):
    firm.point("risk_warning", "DISC-SCOPE-004", "wording", LIBRARY)


@refused_as("provenance_broken")
def a_valuation_that_turns_out_to_be_another_clients(firm):
    document = firm.draft()
    firm.account.owners.set([make_person("CL-2", "Owen Pryce")])
    submit(document)


@flagged("newer_record")
def last_months_valuation(firm):
    old, document = make_valuation(firm.account, as_of=days_ago(40)), firm.draft()
    document.use_valuation(CUSTODIAN, old.record_id, "adviser_request", by=firm.me)
    return document


@flagged("valuation_old")
def a_stale_valuation(firm):
    firm.clock.shift(timedelta(days=88))
    return firm.draft()


@flagged("valuations_mixed", blocks=True, also=["newer_record"])
def cash_from_another_valuation(firm):
    old = make_valuation(firm.account, as_of=days_ago(40), cash="9.00")
    return firm.point("cash_value", old.record_id, "cash")


@flagged("accounts_mixed", blocks=True)
def another_accounts_charge(firm):
    document = firm.draft()
    make_account("PF-2", firm.client, cash="1.00")
    return firm.point("advice_fee", "CHG-PF-2", "advice_fee", document=document)


@flagged("positions_do_not_add_up", blocks=True, also=["weights_do_not_add_up"])
def a_cost_column_mapped_as_the_value(firm):
    restate("POS-PF-1-1", value="151200.00")
    return firm.draft()


@flagged("positions_do_not_add_up", blocks=True, also=["weights_do_not_add_up"])
def a_missing_position_that_is_not_printed(firm):
    find("POS-PF-1-3").withdraw("Dropped from the file", by=None)
    return firm.draft()


@flagged("positions_do_not_add_up", blocks=True)
def a_total_ten_pence_out(firm):
    restate(VALUATION, total_value="312500.60")
    return firm.draft()


@flagged("positions_do_not_add_up")
def a_mismatch_accepted_at_import(firm):
    restate(VALUATION, total_value="312600.50")
    Record.objects.filter(record_id=VALUATION).update(mismatch_reason="Accrued income")
    return firm.draft()


@flagged("weights_do_not_add_up")
def weights_read_as_fractions(firm):
    for number, weight in enumerate(["0.6", "0.3", "0.1"], 1):
        restate(f"POS-PF-1-{number}", weight=weight)
    return firm.draft()


@flagged("weights_do_not_add_up")
def weights_on_the_wrong_rows(firm):
    restate("POS-PF-1-1", weight="30.00")
    restate("POS-PF-1-2", weight="60.00")
    return firm.draft()


@flagged("charge_implausible")
def a_charge_a_hundred_times_too_large(firm):
    restate("CHG-PF-1", ongoing_charge="35")
    return firm.draft()


@flagged("charge_implausible")
def a_charge_a_hundred_times_too_small(firm):
    restate("CHG-PF-1", advice_fee="0.005")
    return firm.draft()


@flagged("charge_implausible")
def costs_in_pence_read_as_pounds(firm):
    make_period(firm.account, base="950.00")
    return firm.draft("costs-statement")


@flagged("costs_do_not_add_up", blocks=True)
def a_cost_line_left_out_of_its_total(firm):
    make_period(firm.account)
    restate("COST-PF-1", total_cost="350.00")
    return firm.draft("annual-review")


@flagged("subject_missing", blocks=True)
def a_missing_account(firm):
    document = firm.draft("annual-review")
    make_account("PF-2", firm.client, cash="1.00")
    return document


@flagged("account_counted_twice", blocks=True)
def one_account_imported_under_two_references(firm):
    make_account("PF-01", firm.client)
    return firm.draft("annual-review")


@flagged("account_counted_twice", blocks=True)
def a_transferred_account_beside_its_successor(firm):
    make_account("PF-2", firm.client, cash="1.00", as_of=days_ago(4))
    document = firm.draft("annual-review")
    Account.objects.filter(reference="PF-1").update(closed_on=days_ago(6))
    return document


@flagged("valuation_dates_differ")
def accounts_valued_a_month_apart(firm):
    make_account("PF-2", firm.client, cash="1.00", as_of=days_ago(40))
    return firm.draft("annual-review")


@flagged("currencies_mixed")
def a_dollar_account_in_a_sterling_total(firm):
    make_account("PF-2", firm.client, currency="USD", cash="1.00")
    return firm.draft("annual-review")


@flagged("currency_differs")
def a_dollar_column_in_a_sterling_account(firm):
    find(VALUATION).restate([Cell.typed("cash", "12500.50", "USD")], "Mapped again", by=None)
    return firm.draft()


@flagged("newer_record")
def a_risk_profile_that_the_client_has_since_changed(firm):
    document = firm.draft(as_at=days_ago(5))
    answer = {"client": firm.client, "as_of": days_ago(1), "risk_profile": "Cautious"}
    record(FACT_FIND, "FF-NEW", "response", **answer)
    return document


@flagged("newer_record")
def last_years_charges(firm):
    old = {"account": firm.account, "as_of": days_ago(380), "advice_fee": "0.75"}
    record(CUSTODIAN, "CHG-OLD", "charge", **old)
    return firm.point("advice_fee", "CHG-OLD", "advice_fee")


@flagged("risk_profile_old")
def a_risk_profile_from_over_a_year_ago(firm):
    firm.clock.shift(timedelta(days=365))
    make_valuation(firm.account, as_of=days_ago(5))
    return firm.draft()


@flagged("period_old")
def the_costs_of_the_year_before_last(firm):
    make_period(firm.account, as_of=days_ago(400))
    return firm.draft("annual-review")


@flagged("periods_differ")
def a_quarters_money_in_and_out_beside_a_years_costs(firm):
    make_period(firm.account)
    period = {"as_of": days_ago(9), "period_start": days_ago(99), "period_end": days_ago(9)}
    record(CUSTODIAN, "Q", "movement", account=firm.account, money_in="5", money_out="0", **period)
    return firm.draft("annual-review")


@flagged("dated_after_as_at")
def a_valuation_from_after_the_as_at_date(firm):
    later, document = make_valuation(firm.account, as_of=days_ago(1)), firm.draft(as_at=days_ago(9))
    document.use_valuation(CUSTODIAN, later.record_id, "adviser_request", by=firm.me)
    return document


@flagged("wording_succeeded", blocks=True)
def a_risk_warning_that_has_been_replaced(firm):
    document = firm.draft()
    record(LIBRARY, "DISC-RISK-001", "wording", as_of=days_ago(1), wording="New words.")
    return document


@flagged("value_moved")
def an_extract_that_adds_up_but_is_twice_as_large(firm):
    issue(firm.draft(), firm.reviewer)
    make_valuation(firm.account, as_of=days_ago(2), cash="312500.50")
    return firm.draft()


@flagged("typed_figure")
def a_figure_corrected_by_hand(firm):
    restate("CHG-PF-1", by=firm.admin, ongoing_charge="0.45")
    return firm.draft()


@flagged("not_available")
def a_required_figure_said_to_be_unavailable(firm):
    document = firm.draft()
    document.attest_absence("cash_value", "not_available", by=firm.me)
    return document


@flagged("none_held_disputed")
def cash_said_to_be_none_while_the_custodian_reports_some(firm):
    document = firm.draft()
    document.attest_absence("cash_value", "none_held", by=firm.me)
    return document


@flagged("next_review_passed", blocks=True)
def a_next_review_in_the_wrong_year(firm):
    document = firm.draft("annual-review")
    document.write_statements({"next_review": days_ago(24)}, by=firm.me)
    return document


@flagged("holdings_unclassified")
def a_holding_that_nobody_has_classified(firm):
    find("POS-PF-1-1").restate([Cell("asset_class", "", None, "asset_class")], "Wrong", by=None)
    return firm.draft("annual-review")


@flagged("figure_in_statement")
def a_figure_typed_into_a_reason(firm):
    document = firm.draft("annual-review")
    document.write_statements({"reason@PF-1": "It is now worth £900,000."}, by=firm.me)
    return document


@pytest.mark.parametrize(("fault", "expected"), FLAGGED)
def test_a_fault_is_flagged_by_the_check_that_is_meant_for_it(firm, fault, expected):
    assert {(finding.check, finding.blocks) for finding in fault(firm).findings()} == expected


@pytest.mark.parametrize(("fault", "code"), REFUSED)
def test_a_fault_is_refused(firm, fault, code):
    with refused(code):
        fault(firm)


def test_clean_documents_raise_nothing(draft, annual, adviser, household):
    costs = make_draft(adviser, household, "costs-statement")
    assert draft.findings() == advise(annual, adviser).findings() == costs.findings() == []


def test_rounding_weights_of_the_total_and_a_few_days_are_no_findings(firm):
    restate(VALUATION, total_value="312500.51")
    for number, weight in enumerate(["57.6", "28.8", "9.6"], 1):
        restate(f"POS-PF-1-{number}", weight=weight)
    make_account("PF-2", firm.client, cash="1.00", as_of=days_ago(17))
    assert firm.draft("annual-review").findings() == []
    firm.clock.shift(timedelta(days=87))
    document = firm.draft()
    document.use_valuation(CUSTODIAN, VALUATION, "adviser_request", by=firm.me)
    assert document.findings() == []


def test_none_held_is_no_finding_where_the_sources_agree(firm):
    make_valuation(firm.account, as_of=days_ago(1), holdings={"Global equities": "9"}, cash="0")
    document = firm.draft()
    for key in ("cash_value", "bonds_value", "bonds_weight"):
        document.attest_absence(key, "none_held", by=firm.me)
    assert document.findings() == []


def test_money_paid_in_explains_a_rise(firm):
    issue(firm.draft(), firm.reviewer)
    make_valuation(firm.account, as_of=days_ago(2), holdings=HOLDINGS, cash="312500.50")
    record(CUSTODIAN, "MOV", "movement", account=firm.account, as_of=days_ago(2), money_in="300000")
    assert firm.draft().findings() == []


def test_a_cell_other_than_the_usual_one_is_flagged(firm, settings, tmp_path):
    (tmp_path / "note.toml").write_text(
        """format = 1\nid = "note"\ntitle = "Note"\nprefix = "NOTE"\n[[sections]]\ntitle = "Value"
        [[sections.fields]]\nkey = "worth"\nlabel = "Worth"\nkind = "sourced"\nrecord = "valuation"
        meanings = ["total_value", "invested"]"""
    )
    settings.CITEBOUND_BLUEPRINT_DIR = tmp_path
    document = firm.draft("note")
    assert document.findings() == []
    firm.point("worth", VALUATION, "invested", document=document)
    assert [finding.check for finding in document.findings()] == ["unusual_cell"]


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("You are 58, have 2 children and plan to retire in 2034.", []),
        ("About £900k, or 4.5% a year on 12,000.", ["£900k", "4.5%", "12,000"]),
        ("Nine hundred thousand, at five per cent.", ["Nine hundred", "five per cent"]),
    ],
)
def test_ages_and_years_are_not_taken_for_figures(text, figures):
    assert AMOUNT_OR_RATE.findall(text) == figures


def always(contents):
    yield Doubt([contents.entries["objective"]], "The firm’s own doubt.")


def test_a_firm_sets_its_thresholds_and_adds_its_own_checks(draft, settings):
    settings.CITEBOUND_VALUATION_MAX_DAYS = 2
    settings.CITEBOUND_FINDINGS = [*settings.CITEBOUND_FINDINGS, f"{__name__}.always"]
    assert [finding.check for finding in draft.findings()] == ["valuation_old", "always"]
