from decimal import Decimal

import pytest

from documents.actors import Actor
from documents.rendering import printout
from sources.models import Record
from tests.documents.helpers import entry, point, refused, shown
from tests.factories import LIBRARY, advise, make_draft, record, restate


@pytest.fixture
def assistant(adviser):
    return Actor(adviser, assistant=True)


def offered(document, key):
    return {choice.record.record_id for choice in entry(document, key).candidates()}


def test_a_statement_becomes_a_record_with_its_author(annual, adviser, me):
    annual.write_statements(
        {"reason@ISA-A": "It is on course at {closing_value}, {more or less}."}, by=me
    )
    reason = entry(annual, "reason@ISA-A")
    assert reason.display == "It is on course at £120,000.00, {more or less}."
    assert (reason.record.kind, reason.record.author) == ("statement", adviser)
    assert "(attested by Ada Voss)" in annual.render_markdown()


def test_the_assistant_writes_no_statement_and_gives_no_verdict(annual, me, assistant):
    annual.choose_option("verdict@JOINT", "still_suitable", "adviser_request", by=me)
    for attempt in (
        lambda: annual.write_statements({"reason@ISA-A": "It suits."}, by=assistant),
        lambda: annual.attest_absence("money_in@ISA-A", "not_available", by=assistant),
        lambda: annual.choose_option(
            "verdict@ISA-A", "still_suitable", "adviser_request", by=assistant
        ),
        lambda: annual.clear_field("verdict@JOINT", "adviser_request", by=assistant),
    ):
        with refused("not_permitted"):
            attempt()
    assert not Record.objects.filter(kind="statement").exists()


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("closing_value@ISA-A", Decimal(900000), "free_text_into_sourced_field"),
        ("risk_warning", "Rarely falls.", "free_text_into_regulated_section"),
        ("next_review", "soon", "value_not_in_allowed_set"),
        ("reason@ISA-A", "Up from {opening_value}.", "wrong_record_for_field"),
        ("reason@ISA-A", "As I say, {reason}", "wrong_record_for_field"),
    ],
)
def test_a_statement_goes_only_where_it_fits_and_all_or_nothing(annual, me, key, value, code):
    with refused(code):
        annual.write_statements({"reason@JOINT": "It suits.", key: value}, by=me)
    assert not Record.objects.filter(kind="statement").exists()


def test_the_assistant_may_cite_a_statement_only_for_its_own_account_and_document(
    annual, adviser, household, me, assistant
):
    annual.write_statements({"reason@ISA-A": "It suits."}, by=me)
    statement = entry(annual, "reason@ISA-A").record.record_id
    for document, key in (
        (annual, "reason@ISA-B"),
        (annual, "drawback@ISA-A"),
        (make_draft(adviser, household, "annual-review"), "reason@ISA-A"),
    ):
        with refused("wrong_record_for_field"):
            point(document, key, statement, "statement", assistant)
    annual.clear_field("reason@ISA-A", "adviser_request", by=me)
    point(annual, "reason@ISA-A", statement, "statement", assistant)
    assert shown(annual, "reason@ISA-A") == "It suits."


def test_a_statement_stays_with_its_recommendation_and_a_replaced_one_stays_replaced(
    adviser, household, me, assistant
):
    report = make_draft(adviser, household, "suitability-report")
    report.add_recommendation("CL-B", by=me)
    report.write_statements({"amount@R1": Decimal(500000)}, by=me)
    first = entry(report, "amount@R1").record.record_id
    with refused("wrong_record_for_field"):
        point(report, "amount@R2", first, "stated_amount", assistant)
    report.write_statements({"amount@R1": Decimal(50000)}, by=me)
    with refused("not_permitted"):
        point(report, "amount@R1", first, "stated_amount", assistant)
    point(report, "amount@R1", first, "stated_amount", me)
    assert shown(report, "amount@R1") == "£500,000.00"


def test_a_clause_is_offered_only_where_its_conditions_hold_for_every_owner(annual, assistant):
    assert offered(annual, "clause@ISA-A") == {"WHY-BALANCED", "WHY-LONG"}
    assert offered(annual, "clause@ISA-B") == offered(annual, "clause@JOINT") == {"WHY-LONG"}
    with refused("wrong_record_for_field") as caught:
        point(annual, "clause@JOINT", "WHY-BALANCED", "wording", assistant)
    assert "risk_profile = Balanced" in caught.value.detail


@pytest.mark.parametrize(
    ("conditions", "holds"),
    [
        ("time_horizon > 14; risk_profile = cautious | balanced", True),
        ("risk_profile != Cautious; closing_value <= 120000", True),
        ("time_horizon = 15.0", True),
        ("time_horizon < 15", False),
        ("verdict != cannot_assess", False),
        ("age > 5", False),
        ("time_horizon > soon", False),
        ("risk_profile > Balanced", False),
        ("always", False),
    ],
)
def test_unknown_or_unreadable_conditions_count_as_not_met(annual, conditions, holds):
    record(LIBRARY, "WHY-X", "wording", wording="Words.", topic="reason", conditions=conditions)
    assert ("WHY-X" in offered(annual, "clause@ISA-A")) == holds


def test_a_clause_brings_its_drawback_which_is_then_required(annual, assistant):
    changes = point(annual, "clause@ISA-A", "WHY-BALANCED", "wording", assistant)
    assert [each.after for each in changes] == [
        "The mix suits your Balanced attitude.",
        "Shares and bonds can fall together.",
    ]
    annual.clear_field("clause_drawback@ISA-A", "not_applicable", by=assistant)
    assert "clause_drawback@ISA-A" in [each.key for each in annual.contents().required_blank]


def test_a_drawback_that_is_both_paired_and_chosen_is_printed_once(annual, me):
    point(annual, "clause@ISA-A", "WHY-BALANCED", "wording", me)
    point(annual, "drawback@ISA-A", "BUT-MIXED", "wording", me)
    assert printout(annual.contents())["client"].count("can fall together") == 1


def test_a_clause_breaks_when_its_condition_stops_holding(annual, me):
    point(annual, "clause@ISA-A", "WHY-BALANCED", "wording", me)
    restate("FF-CL-A-risk_profile", risk_profile="Cautious")
    point(annual, "risk_profile@CL-A", "FF-CL-A-risk_profile", "risk_profile", me)
    assert "is not met" in entry(annual, "clause@ISA-A").broken


def test_a_verdict_can_bring_in_another_required_field(annual, me):
    assert not entry(annual, "changes@ISA-A").shown
    annual.choose_option("verdict@ISA-A", "suitable_with_changes", "adviser_request", by=me)
    assert "changes@ISA-A" in [each.key for each in annual.contents().required_blank]


def test_a_recommendation_needs_an_objective_a_reason_and_a_drawback(adviser, customer, me):
    report = advise(make_draft(adviser, customer, "suitability-report"), adviser)
    assert shown(report, "yearly_cost@R1") == "£230.00"
    keys = ["goal@R1", "reason@R1", "drawback@R1"]
    for key in keys:
        report.clear_field(key, "not_applicable", by=me)
    with refused("required_fields_blank") as caught:
        report.submit(by=me)
    assert caught.value.fields == keys


def test_a_recommendation_for_one_person_takes_their_objective(adviser, household, me):
    report = make_draft(adviser, household, "suitability-report")
    with refused("not_permitted"):
        report.leave_out("recommendation", "R1", "not_advised", by=me)
    report.add_recommendation("CL-B", by=me)
    report.fill_from_sources(by=me)
    assert (shown(report, "goal@R1"), shown(report, "goal@R2")) == (
        "—",
        "Retire at 62, says Ben Hale.",
    )


def test_none_held_prints_in_words_only_where_the_blueprint_allows(draft, me):
    draft.attest_absence("bonds_value", "none_held", by=me)
    assert "| Sterling corporate bonds | None held |" in draft.render_markdown()
    with refused("value_not_in_allowed_set"):
        draft.attest_absence("total_value", "not_available", by=me)
    with refused("wrong_record_for_field"):
        point(draft, "equities_value", entry(draft, "bonds_value").record.record_id, "absence", me)


def test_a_statement_is_about_its_own_person_or_account(adviser, household, me, settings, tmp_path):
    settings.CITEBOUND_BLUEPRINT_DIR = tmp_path
    slot = 'kind = "sourced", record = "statement", meanings = "statement", where = { topic = "t" }'
    (tmp_path / "notes.toml").write_text(
        'format = 1\nid = "notes"\ntitle = "Notes"\nprefix = "NOTE"\n'
        + "".join(
            f'[[sections]]\ntitle = ""\nrepeat = "{kind}"\n'
            f'fields = [{{ key = "{kind}", label = "Note", {slot} }}]\n'
            for kind in ("person", "account", "recommendation")
        )
    )
    notes = make_draft(adviser, household, "notes")
    notes.add_recommendation("CL-B", by=me)
    keys = ("person@CL-A", "account@JOINT", "recommendation@R2")
    notes.write_statements(dict.fromkeys(keys, "Noted."), by=me)
    records = [entry(notes, key).record for key in keys]
    assert [each.client.reference for each in records] == ["CL-A", "HH-1", "HH-1"]
    assert [each.account and each.account.reference for each in records] == [None, "JOINT", None]


def test_the_same_words_are_attested_again_only_once_they_have_broken(annual, draft, me):
    for attest, document, key in (
        (
            lambda: annual.write_statements({"reason@ISA-A": "It suits."}, by=me),
            annual,
            "reason@ISA-A",
        ),
        (lambda: draft.attest_absence("cash_value", "none_held", by=me), draft, "cash_value"),
    ):
        assert (len(attest()), attest()) == (1, [])
        entry(document, key).record.withdraw("It was wrong", by=None)
        assert (len(attest()), entry(document, key).broken) == (1, "")


def test_a_statement_of_nothing_but_spaces_is_refused(annual, me):
    with refused("value_not_in_allowed_set"):
        annual.write_statements({"reason@ISA-A": "  "}, by=me)


def test_the_assistant_can_put_back_a_statement_that_it_replaced_itself(annual, me, assistant):
    annual.write_statements({"drawback@ISA-A": "It may fall."}, by=me)
    statement = entry(annual, "drawback@ISA-A").record.record_id
    point(annual, "drawback@ISA-A", "BUT-MIXED", "wording", assistant)
    point(annual, "drawback@ISA-A", statement, "statement", assistant)
    assert entry(annual, "drawback@ISA-A").display == "It may fall."


def test_a_section_is_saved_whole_or_not_at_all(annual, me):
    words = {"reason@ISA-A": "It suits."}
    with refused("value_not_in_allowed_set"):
        annual.write_section(words, {"verdict@ISA-A": "perfect"}, by=me)
    assert not Record.objects.filter(kind="statement").exists()
    changes = annual.write_section(words, {"verdict@ISA-A": "still_suitable"}, by=me)
    assert [change.after for change in changes] == ["It suits.", "Still suitable"]
