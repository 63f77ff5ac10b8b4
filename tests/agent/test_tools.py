import json

from sources.cells import Cell
from tests.agent.calls import WHY, call, values
from tests.factories import (
    CUSTODIAN,
    LIBRARY,
    advise,
    days_ago,
    find,
    make_client,
    make_draft,
    make_valuation,
    restate,
)


def listed(document, adviser, **arguments):
    """The ids on every page."""
    pages = call(document, adviser, "list_source_records", **arguments)["pages"]
    return [
        record["record_id"]
        for page in range(1, pages + 1)
        for record in call(document, adviser, "list_source_records", page=page, **arguments)[
            "records"
        ]
    ]


def cite(document, adviser, key, record_id, cell, source=LIBRARY):
    ids = {"source_id": source, "record_id": record_id, "record_field": cell}
    return call(document, adviser, "point_field_at_record", field_key=key, reason=WHY, **ids)


def test_filling_reports_what_is_still_blank(blank, adviser):
    find("FF-CL-1-objective").withdraw("It was wrong", by=None)
    result = call(blank, adviser, "fill_from_sources")
    assert len(result["changed"]) == 21
    assert list(result["required_blank"]) == ["objective"]
    assert result["optional_blank"] == ["addressed_to", "include_property_breakdown"]


def test_fields_are_listed_with_their_citations_or_why_they_are_blank(draft, adviser):
    fields = {each["key"]: each for each in call(draft, adviser, "list_document_fields")["fields"]}
    assert fields["total_value"]["value"] == "£312,500.50"
    assert fields["total_value"]["cites"] == [CUSTODIAN, f"VAL-PF-1-{days_ago(10)}", "total_value"]
    assert fields["addressed_to"]["blank"] == "No option has been chosen."
    assert fields["addressed_to"]["options"] == ["client", "adviser", "client_and_adviser"]
    assert fields["risk_warning"]["regulated"]


def test_only_this_clients_records_are_listed(draft, adviser):
    make_client(adviser, "CL-2", "Owen Bevan", "PF-2")
    ids = listed(draft, adviser)
    assert {"CHG-PF-1", "POS-PF-1-1", "FF-CL-1-objective", "DISC-RISK-001"} <= set(ids)
    assert len(ids) == len(set(ids)) > 10
    assert not [id for id in ids if "CL-2" in id or "PF-2" in id]
    assert not listed(draft, adviser, search="Bevan")


def test_a_valuation_is_found_by_its_month_and_moves_every_figure(draft, adviser):
    day = days_ago(100)
    older = make_valuation(draft.client.accounts.get(), as_of=day, cash="1.00")
    assert listed(draft, adviser, search=f"valuation {day:%B}") == [older.record_id]
    call(
        draft, adviser, "use_valuation", source_id=CUSTODIAN, record_id=older.record_id, reason=WHY
    )
    assert (values(draft)["total_value"], values(draft)["cash_value"]) == ("£300,001.00", "£1.00")


def test_a_column_that_no_field_could_cite_is_never_shown_to_the_model(draft, adviser):
    find("CL-1").restate([Cell("NI number", "QQ123456C", "QQ123456C")], "Added", by=None)
    assert "QQ123456C" not in json.dumps(call(draft, adviser, "list_source_records", search="CL-1"))
    assert not listed(draft, adviser, search="QQ123456C")


def test_a_value_that_turns_out_to_be_another_clients_is_withheld(draft, adviser):
    record = find("FF-CL-1-objective")
    record.client = make_client(adviser, "CL-2", "Owen Bevan", "PF-2")
    record.save()
    for name in (
        "list_document_fields",
        "list_source_records",
        "show_revisions",
        "render_document",
    ):
        assert "Retire at 62" not in json.dumps(call(draft, adviser, name))


def test_checking_the_document_returns_none_of_its_text(draft, adviser):
    result = call(draft, adviser, "render_document")
    assert result["ready_to_submit"]
    assert "312,500" not in json.dumps(result)


def test_checking_reports_findings_and_gaps(draft, adviser, me):
    restate(f"VAL-PF-1-{days_ago(10)}", total_value="400000.00")
    draft.take_new_values(by=me)
    draft.clear_field("objective", WHY, by=me)
    result = call(draft, adviser, "render_document")
    assert result["findings"]
    assert (list(result["required_blank"]), result["ready_to_submit"]) == (["objective"], False)


def test_checking_is_refused_with_both_figures_after_a_restatement(draft, adviser):
    restate(f"VAL-PF-1-{days_ago(10)}", total_value="911000.00")
    result = call(draft, adviser, "render_document")
    assert (result["refused"], result["fields"]) == ("provenance_broken", ["total_value"])
    assert "£312,500.50" in result["detail"]
    assert "£911,000.00" in result["detail"]


def test_revisions_say_who_changed_what(draft, adviser):
    call(draft, adviser, "clear_document_field", field_key="cash_value", reason="not_applicable")
    latest = call(draft, adviser, "show_revisions")["revisions"][-1]
    assert (latest["before"], latest["after"]) == ("£12,500.50", "—")
    assert (latest["by"], latest["reason"]) == ("The assistant, for Ada Voss", "not_applicable")


def test_only_clauses_whose_conditions_hold_are_offered_or_accepted(annual, adviser):
    assert set(listed(annual, adviser, field_key="clause@ISA-A")) == {"WHY-BALANCED", "WHY-LONG"}
    assert listed(annual, adviser, field_key="clause@ISA-B") == ["WHY-LONG"]
    refused = cite(annual, adviser, "clause@ISA-B", "WHY-BALANCED", "wording")
    assert refused["refused"] == "wrong_record_for_field"
    accepted = cite(annual, adviser, "clause@ISA-A", "WHY-BALANCED", "wording")
    assert [each["key"] for each in accepted["changed"]] == [
        "clause@ISA-A",
        "clause_drawback@ISA-A",
    ]


def test_a_clause_that_fits_nobody_is_not_listed_at_all(annual, adviser, me):
    assert "WHY-BALANCED" in listed(annual, adviser, search="wording")
    annual.clear_field("risk_profile@CL-A", WHY, by=me)
    assert "WHY-BALANCED" not in listed(annual, adviser, search="wording")


def test_the_assistant_can_neither_give_nor_take_away_a_verdict(annual, adviser, me):
    verdict = {"field_key": "verdict@ISA-A", "reason": WHY}
    chosen = call(annual, adviser, "choose_option", option="still_suitable", **verdict)
    annual.choose_option("verdict@ISA-A", "cannot_assess", WHY, by=me)
    cleared = call(annual, adviser, "clear_document_field", **verdict)
    assert chosen["refused"] == cleared["refused"] == "not_permitted"
    assert values(annual)["verdict@ISA-A"] == "We cannot assess it"


def test_the_assistant_may_cite_a_statement_only_where_it_was_written_for(annual, adviser, me):
    advise(annual, adviser).clear_field("reason@ISA-A", WHY, by=me)
    [id] = listed(annual, adviser, field_key="reason@ISA-A")
    statement = (id, "statement", "adviser-statements")
    assert cite(annual, adviser, "reason@ISA-A", *statement)["changed"]
    assert not cite(annual, adviser, "reason@ISA-B", *statement)["ok"]
    other = make_draft(adviser, annual.client, "annual-review")
    assert not cite(other, adviser, "reason@ISA-A", *statement)["ok"]
    assert id not in listed(other, adviser, search="statement")
