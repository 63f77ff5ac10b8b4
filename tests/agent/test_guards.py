"""The corners of the guards, which `make mutate` found that no other quick test holds."""

from dataclasses import replace

import pytest

from agent.tools import dispatch
from documents.actors import Actor
from documents.contents.rows import Choice
from documents.models import Document, Review
from documents.refusals import PageOutOfDate
from documents.rules import decisions, guards
from documents.rules.gate import Gate
from sources.cells import Cell
from sources.models import Account, AuditEvent, Record
from tests.agent.calls import WHY, call
from tests.factories import (
    CUSTODIAN,
    advise,
    days_ago,
    find,
    make_account,
    make_client,
    record,
    restate,
)
from tests.reviews.factories import approve, refused, submit

VALUATION = f"VAL-PF-1-{days_ago(10)}"


def misfit(document, key, record, cell, /, **spec):
    """Why the cell does not fit, with any part of the field's slot changed."""
    entry = document.contents().entries[key]
    entry.spec = entry.spec.model_copy(update=spec)
    return entry.misfit(Choice(record, record.cells.get(cell) if isinstance(cell, str) else cell))


def test_a_write_takes_the_lock_that_it_needs_and_reads_the_document_again(draft, me, monkeypatch):
    taken = []
    monkeypatch.setattr("sources.locks.lock", lambda name, shared=False: taken.append(shared))
    Document.objects.update(edition=99)
    for writes_records in (False, True):
        with draft.locked(me, "test", writes_records=writes_records):
            assert draft.edition == 99
    assert taken == [True, False]


def test_a_refusal_logs_declared_keys_and_no_others(draft, adviser):
    for key in ("risk_warning", "the model’s words"):
        call(draft, adviser, "clear_document_field", field_key=key, reason=WHY)
    logged = AuditEvent.objects.filter(action="refused").order_by("pk")
    assert [event.data["fields"] for event in logged] == [["risk_warning"], []]


def test_a_stale_page_is_told_only_what_it_missed(draft, me, adviser):
    seen = draft.edition
    draft.clear_field("cash_value", WHY, by=me)
    with pytest.raises(PageOutOfDate, match=r"page\. Ada Voss changed Cash from \S+ to —\.$"):
        draft.submit(by=Actor(adviser, seen=seen))
    with pytest.raises(PageOutOfDate, match="There were 18 other changes"):
        draft.submit(by=Actor(adviser, seen=0))


def test_a_locked_document_says_what_to_do(draft, me):
    submit(draft)
    for remedy in ("reopen it first", "Start a new one"):
        with refused("document_locked") as caught:
            draft.submit(by=me)
        assert remedy in caught.value.detail
        draft.cancel(by=me)


def test_a_cell_must_be_of_the_right_kind_and_hold_something(draft):
    valuation = find(VALUATION)
    cash = valuation.cells["cash"]
    assert misfit(draft, "cash_value", valuation, cash) == ""
    assert "empty" in misfit(draft, "cash_value", valuation, replace(cash, value=None))
    assert "empty" in misfit(draft, "cash_value", valuation, replace(cash, value=" "))
    assert "no currency" in misfit(draft, "cash_value", valuation, replace(cash, unit=""))
    assert "It takes the cash" in misfit(draft, "cash_value", find("CHG-PF-1"), cash)
    assert "no such citation" in misfit(draft, "cash_value", valuation, None)
    assert "its options" in misfit(draft, "addressed_to", valuation, cash)
    assert misfit(draft, "cash_value", valuation, cash, having=["base_value"])


def test_only_prose_is_read_for_conditions(draft, customer):
    answer = record(CUSTODIAN, "ODD", "response", client=customer, objective="Spend {cash_value}")
    draft.clear_field("cash_value", WHY, by=Actor(draft.adviser))
    assert misfit(draft, "objective", answer, "objective") == ""


def test_an_absence_counts_only_for_the_field_and_in_the_words_attested(draft, me):
    draft.attest_absence("cash_value", "none_held", by=me)
    attested = draft.contents().entries["cash_value"].record
    assert misfit(draft, "cash_value", attested, "absence") == ""
    assert misfit(draft, "bonds_value", attested, "absence")
    assert misfit(draft, "cash_value", attested, "absence", absent=["not_available"])
    assert misfit(
        draft, "cash_value", attested, replace(attested.cells["absence"], meaning="topic")
    )


def test_an_accounts_record_must_be_of_an_account_that_the_document_covers(draft):
    valuation = find(VALUATION)
    valuation.account = Account.objects.create(reference="ANOTHERS")
    assert "another account" in misfit(draft, "cash_value", valuation, "cash")


def test_a_households_fields_take_only_their_own_subjects_records(annual, adviser, me):
    advise(annual, adviser)
    annual.leave_out("account", "JOINT", "not_advised", by=me)
    entries = annual.contents().entries
    own, joint = (find(f"VAL-{account}-{days_ago(10)}") for account in ("ISA-A", "JOINT"))
    annas, bens = find("FF-CL-A-objective"), find("FF-CL-B-objective")

    assert misfit(annual, "holdings@ISA-A", own, None) == ""
    assert "a valuation" in misfit(annual, "holdings@ISA-A", own, "cash")
    assert "a valuation" in misfit(annual, "holdings@ISA-A", find("CHG-ISA-A"), None)
    assert "another account" in misfit(annual, "holdings@ISA-B", own, None)
    assert "no such citation" in misfit(annual, "household_total", own, "cash")
    reason = entries["reason@ISA-A"].record
    assert "another field" in misfit(annual, "reason@ISA-B", reason, "statement")
    reason.client = annual.client.members.get(reference="CL-B")
    assert "someone else" in misfit(annual, "reason@ISA-A", reason, "statement")
    assert misfit(annual, "objective@CL-A", annas, "objective") == ""
    assert "someone else" in misfit(annual, "objective@CL-A", bens, "objective")
    assert misfit(annual, "objective_then@CL-A", annas, "objective")
    assert misfit(annual, "clause_drawback@ISA-A", find("BUT-MIXED"), "wording")

    cash = {"record": ["valuation"], "meanings": ["cash"]}
    assert misfit(annual, "client_name", own, "cash", **cash) == ""
    assert "another account" in misfit(annual, "client_name", joint, "cash", **cash)
    answer = {"record": ["response"], "meanings": ["objective"], "where": {}}
    assert "someone else" in misfit(annual, "client_name", annas, "objective", **answer)
    assert misfit(annual, "client_name", annas, "objective", about="anyone", **answer) == ""
    assert misfit(annual, "reason@ISA-A", annas, "objective", about="anyone", **answer) == ""
    assert misfit(annual, "reason@ISA-A", bens, "objective", about="anyone", **answer)
    annas.client = annual.client
    assert misfit(annual, "reason@ISA-A", annas, "objective", **answer) == ""

    with refused("not_permitted"):
        annual.clear_field("household_total", WHY, by=me)
    for key, origin in (("household_total", "other fields"), ("holdings@ISA-A", "a record")):
        with refused("free_text_into_sourced_field") as caught:
            annual.choose_option(key, "1", WHY, by=me)
        assert origin in caught.value.detail


def test_undo_cannot_bring_back_a_record_that_is_withdrawn_or_anothers(draft, me, colleague):
    answers = {key: find(f"FF-CL-1-{key}") for key in ("objective", "risk_profile")}
    answers["objective"].withdraw("It was wrong", by=None)
    answers["risk_profile"].client = type(draft.client).objects.create(reference="CL-2")
    answers["risk_profile"].save()
    for key in answers:
        [change] = draft.clear_field(key, WHY, by=me)
        with refused("citation_resolves_to_no_record"):
            draft.undo(change.edition, by=me)


def test_neither_the_assistant_nor_a_stranger_submits_approves_or_exports(
    draft, adviser, reviewer, colleague
):
    for by in (Actor(adviser, assistant=True), Actor(colleague)):
        with refused("not_permitted"):
            draft.submit(by=by)
    review = submit(draft)
    for by in (Actor(reviewer, assistant=True), Actor(colleague)):
        with refused("not_permitted"):
            review.approve(review.digest, by=by)
        with refused("not_permitted"):
            draft.export("file", "md", by=by)
    for copy, format in (("draft", "md"), ("file", "docx")):
        with refused("value_not_in_allowed_set"):
            draft.export(copy, format, by=Actor(reviewer))


def test_a_review_that_has_ended_cannot_be_approved_while_another_is_open(draft, me, reviewer):
    first = submit(draft)
    first.return_to_adviser(first.digest, "Look again.", by=Actor(reviewer))
    second = submit(draft)
    for review, digest, said in (
        (first, first.digest, "already been returned by Rhea Stone"),
        (second, first.digest, "not the digest"),
    ):
        with refused("review_out_of_date") as caught:
            review.approve(digest, by=Actor(reviewer))
        assert said in caught.value.detail
    second.approve(second.digest, by=Actor(reviewer))
    with refused("review_out_of_date"):
        second.approve(second.digest, by=Actor(reviewer))


def test_a_withdrawn_review_names_nobody_when_nobody_ended_it(draft):
    review = Review(document=draft, digest="a", status="withdrawn")
    with refused("review_out_of_date") as caught:
        decisions.require_standing(review, "b")
    assert "already been withdrawn. " in caught.value.detail


def test_approval_checks_the_frozen_text_and_the_citations_again(draft, reviewer, monkeypatch):
    review = submit(draft)
    with monkeypatch.context() as patch, refused("stored_copy_altered"):
        patch.setattr("documents.models.reviews.digest_of", lambda frozen: "another")
        review.approve(review.digest, by=Actor(reviewer))
    restate("FF-CL-1-objective", objective="Something else")
    with refused("provenance_broken"):
        review.approve(review.digest, by=Actor(reviewer))


def test_a_finding_that_blocks_cannot_be_accepted(draft, reviewer):
    review = submit(draft)
    record("disclosure-library", "DISC-RISK-001", "wording", as_of=days_ago(1), wording="Newer.")
    [finding] = draft.findings()
    with refused("findings_unresolved") as caught:
        review.approve(review.digest, by=Actor(reviewer), accepted={finding.id: "\0"})
    assert "cannot be accepted" in caught.value.detail


def test_a_request_for_one_approval_does_not_get_the_next(draft, me, reviewer):
    first = approve(draft, reviewer)
    draft.reopen(by=me)
    second = approve(draft, reviewer)
    with refused("review_out_of_date"):
        draft.export("file", "md", by=me, digest=first.digest)
    assert draft.export("file", "md", by=me, digest=second.digest).digest == second.digest


def test_a_refusal_while_making_a_file_is_logged(draft, me, reviewer, monkeypatch):
    approve(draft, reviewer)
    monkeypatch.setattr("documents.models.reviews.digest_of", lambda frozen: "another")
    with refused("stored_copy_altered"):
        draft.export("file", "md", by=me)
    assert AuditEvent.objects.get(action="refused").data["code"] == "stored_copy_altered"


def test_a_draft_has_no_finding_that_is_new_since_review(draft):
    assert Gate(draft.contents()).require_no_new_finding() is None


def test_only_the_file_copy_is_checked_for_its_history_and_a_draft_has_none_frozen(draft):
    for copy in ("client", "file"):
        gate = Gate(draft.contents(), copy)
        assert (gate.require_own_history in gate.steps().values()) == (copy == "file")
        assert gate.require_own_history() is None


def test_whoever_directed_the_assistant_cannot_approve(draft, reviewer):
    draft.client.advisers.add(reviewer)
    call(draft, reviewer, "list_document_fields")
    review = submit(draft)
    with refused("reviewer_not_independent"):
        review.approve(review.digest, by=Actor(reviewer))


def test_no_reason_at_all_is_a_missing_reason(draft, me):
    with refused("overwrite_without_reason"):
        draft.clear_field("cash_value", None, by=me)


def test_an_id_names_this_clients_record_of_the_date_asked_for(draft, adviser, me):
    other = make_client(adviser, "CL-2", "Owen Bevan", "PF-2")
    for days, client in ((30, draft.client), (20, draft.client), (15, other)):
        record(CUSTODIAN, "AIM", "response", as_of=days_ago(days), client=client, objective=days)
    for as_of, shown in ((None, "20"), (days_ago(30), "30")):
        [change] = draft.point_field_at_record(
            "objective", CUSTODIAN, "AIM", "objective", WHY, by=me, as_of=as_of
        )
        assert change.after == shown
    owns = draft.contents().library.owns
    assert not owns(find("FF-CL-2-objective"))
    assert not owns(find("CHG-PF-2"))


def test_a_table_cites_a_whole_valuation_and_a_clause_needs_its_condition(annual, me):
    annual.clear_field("holdings@ISA-A", WHY, by=me)
    valuation = f"VAL-ISA-A-{days_ago(10)}"
    assert annual.point_field_at_record("holdings@ISA-A", CUSTODIAN, valuation, "", WHY, by=me)
    assert "not met" in misfit(annual, "clause@ISA-B", find("WHY-BALANCED"), "wording")


def test_a_value_that_a_new_blueprint_no_longer_offers_is_broken_unless_it_is_now_derived(
    draft, annual, me
):
    draft.choose_option("addressed_to", "client", WHY, by=me)
    entry = draft.contents().entries["addressed_to"]
    entry.spec = entry.spec.model_copy(update={"options": {"adviser": "The adviser"}})
    assert "no longer offers" in entry.broken
    total = annual.contents().entries["household_total"]
    total.stored.value = "1.00"
    assert total.broken == ""


def test_a_broken_citation_says_what_became_of_its_record(draft, customer):
    def why(key):
        return draft.contents().entries[key].broken

    restate("POS-PF-1-2", asset_class="Gilts")
    assert "which no longer fits" in why("bonds_value")
    find(VALUATION).restate([Cell("cash", "N/A", None, "cash", "GBP")], "Wrong", by=None)
    assert "now says nothing" in why("cash_value")
    Record.objects.filter(record_id=VALUATION).update(packed_cells=[])
    assert "now says nothing" in why("total_value")
    Record.objects.filter(record_id="CHG-PF-1").update(account=make_account("PF-2", customer))
    assert "another account" in why("advice_fee")
    Account.objects.get(reference="PF-1").owners.clear()
    assert why("bonds_value") == "Its record is now another client’s, so the value is withheld."


def test_a_broken_citation_quotes_words_but_not_figures_or_tables(annual):
    find("FF-CL-A-objective").withdraw("It was wrong", by=None)
    find(f"VAL-ISA-A-{days_ago(10)}").withdraw("It was wrong", by=None)
    entries = annual.contents().entries
    for key, quotes in (
        ("objective@CL-A", True),
        ("closing_value@ISA-A", False),
        ("holdings@ISA-A", False),
    ):
        assert "has been withdrawn" in entries[key].broken
        assert entries[key].broken.startswith("It was cited as “") == quotes


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("[]", "The arguments must be one JSON object."),
        ('{"field_key": "a", "reason": 1}', "reason is missing or has the wrong type."),
        ('{"field_key": 1, "words": "a"}', "It was given an argument that it does not have."),
        ('{"\\ud800": "a"}', "It was given an argument that it does not have."),
    ],
)
def test_a_misshapen_call_is_told_what_is_wrong_and_never_quoted(
    draft, adviser, arguments, problem
):
    result = dispatch(draft, adviser, "clear_document_field", arguments)
    assert result["detail"] == f"{problem} clear_document_field takes: field_key, reason."


def test_a_persons_field_can_cite_any_account_that_the_document_covers(annual):
    cash = {"record": ["valuation"], "meanings": ["cash"]}
    assert misfit(annual, "objective@CL-A", find(f"VAL-ISA-A-{days_ago(10)}"), "cash", **cash) == ""


def test_only_a_finding_that_stands_and_does_not_block_can_be_accepted(draft, reviewer):
    review, by = submit(draft), Actor(reviewer)
    record("disclosure-library", "DISC-RISK-001", "wording", as_of=days_ago(1), wording="Newer.")
    [finding] = draft.findings()
    with pytest.raises(PageOutOfDate, match="no longer stands"):
        review.accept(review.digest, "newer_record:0", "Fine.", by=by)
    with refused("findings_unresolved"):
        review.accept(review.digest, finding.id, "Fine.", by=by)
    assert not review.acceptances.exists()


def test_a_note_that_is_not_text_is_a_missing_one():
    with refused("overwrite_without_reason"):
        guards.require_note(None, "a reason")
