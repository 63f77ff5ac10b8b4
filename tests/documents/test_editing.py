from dataclasses import replace

import pytest

from documents.actors import Actor
from documents.models import Document, Field
from documents.refusals import PageOutOfDate
from sources.models import AuditEvent
from tests.documents.helpers import entry, point, refused, shown
from tests.factories import CUSTODIAN, days_ago, make_client, make_valuation, restate

VALUATION = f"VAL-PF-1-{days_ago(10)}"


@pytest.fixture
def assistant(adviser):
    return Actor(adviser, assistant=True)


def test_references_count_up_for_each_kind_of_document(customer, me):
    started = [
        Document.objects.start(name, customer, by=me)
        for name in ("suitability-record", "costs-statement", "suitability-record")
    ]
    assert [each.reference for each in started] == [
        "DOC-SUIT-00001",
        "DOC-COST-00001",
        "DOC-SUIT-00002",
    ]


def test_references_after_a_restore_cannot_repeat_lost_ones(customer, me):
    AuditEvent.objects.log("installation", "restored", None, series="R7K2")
    assert (
        Document.objects.start("suitability-record", customer, by=me).reference
        == "DOC-SUIT-00001-R7K2"
    )


def test_only_the_clients_adviser_starts_or_edits(draft, customer, colleague, reviewer):
    for outsider in (Actor(colleague), Actor(reviewer)):
        with refused("not_permitted"):
            Document.objects.start("suitability-record", customer, by=outsider)
        with refused("not_permitted"):
            draft.choose_option("addressed_to", "client", "adviser_request", by=outsider)


def test_an_unknown_blueprint_lists_the_known_ones(customer, me):
    with refused("value_not_in_allowed_set") as caught:
        Document.objects.start("letter", customer, by=me)
    assert "annual-review" in caught.value.detail


def test_pointing_copies_the_cell_and_reports_the_change(blank, me):
    [change] = point(blank, "total_value", VALUATION, "total_value", me)
    assert (change.key, change.before, change.after) == ("total_value", "—", "£312,500.50")
    assert (
        entry(blank, "total_value").citation
        == f"Custodian position extract · {VALUATION} · total_value"
    )


def test_a_change_that_changes_nothing_writes_nothing(draft, me):
    restate(VALUATION, invested="1")
    rows, events = Field.history.count(), AuditEvent.objects.count()
    assert point(draft, "total_value", VALUATION, "total_value", me) == []
    assert draft.clear_field("addressed_to", "not_applicable", by=me) == []
    assert draft.fill_from_sources(by=me) == []
    assert (Field.history.count(), AuditEvent.objects.count()) == (rows, events)


@pytest.mark.parametrize(
    ("key", "option", "reason", "code"),
    [
        ("summary", "It suits her", "adviser_request", "not_a_declared_field"),
        ("total_value", "900000", "adviser_request", "free_text_into_sourced_field"),
        ("risk_warning", "Rarely falls", "", "free_text_into_regulated_section"),
        ("addressed_to", "her son", "adviser_request", "value_not_in_allowed_set"),
        ("addressed_to", "client", "She remains well suited", "value_not_in_allowed_set"),
        ("addressed_to", "client", " ", "overwrite_without_reason"),
    ],
)
def test_no_value_gets_in_through_an_option(draft, me, key, option, reason, code):
    with refused(code) as caught:
        draft.choose_option(key, option, reason, by=me)
    assert caught.value.fields == [key]


@pytest.mark.parametrize(
    ("key", "record_id", "cell", "code"),
    [
        ("total_value", VALUATION, "cash", "wrong_record_for_field"),
        ("equities_value", "POS-PF-1-2", "value", "wrong_record_for_field"),
        ("addressed_to", "CL-1", "name", "wrong_record_for_field"),
        ("total_value", VALUATION, "nine_hundred_thousand", "citation_resolves_to_no_record"),
        ("risk_warning", "POS-PF-1-3", "asset_class", "regulated_field_locked"),
        ("risk_warning", "DISC-SCOPE-004", "wording", "regulated_field_locked"),
        ("advice_fee", "CHG-PF-1", "ongoing_charge", "regulated_field_locked"),
    ],
)
def test_a_cell_must_fit_the_slot(draft, me, key, record_id, cell, code):
    with refused(code):
        point(draft, key, record_id, cell, me)


def test_another_clients_record_reads_the_same_as_none(draft, adviser, me):
    make_client(adviser, "CL-2", "Other Person", "PF-2")
    details = set()
    for record_id in ("POS-PF-2-1", "POS-NONE", "nul\0", "\ud800"):
        with refused("citation_resolves_to_no_record") as caught:
            draft.point_field_at_record(
                "equities_value", CUSTODIAN, record_id, "value", "wrong_record", by=me
            )
        details.add(caught.value.detail)
    assert len(details) == 1


def test_only_a_person_clears_a_regulated_field_and_only_an_optional_one(draft, me, assistant):
    for key, by in (("risk_warning", me), ("risk_warning", assistant), ("scope_note", assistant)):
        with refused("regulated_field_locked"):
            draft.clear_field(key, "not_applicable", by=by)
    draft.clear_field("scope_note", "not_applicable", by=me)
    assert shown(draft, "scope_note") == "—"


def test_a_locked_document_refuses_a_stale_instance_too(draft, me):
    Document.objects.get(pk=draft.pk).cancel(by=me)
    with refused("document_locked"):
        draft.clear_field("cash_value", "not_applicable", by=me)


def test_a_refusal_is_logged_without_the_callers_text(draft, assistant):
    with refused("not_a_declared_field"):
        draft.clear_field("MARKER", "not_applicable", by=assistant)
    event = AuditEvent.objects.latest("pk")
    assert (event.action, event.assistant, event.data["code"]) == (
        "refused",
        True,
        "not_a_declared_field",
    )
    assert "MARKER" not in str(event.data)


def test_a_note_is_kept_for_a_person_and_never_rendered(draft, me, assistant):
    draft.clear_field("cash_value", "not_applicable", by=me, note="Private thought")
    draft.clear_field("objective", "not_applicable", by=assistant, note="Smuggled")
    assert set(Field.history.values_list("note", flat=True)) == {"", "Private thought"}
    assert "Private thought" not in draft.render_markdown()


def test_a_write_from_a_stale_page_is_refused_only_for_the_same_field(draft, me):
    page = replace(me, seen=draft.edition)
    draft.clear_field("cash_value", "not_applicable", by=page)
    with pytest.raises(PageOutOfDate, match=r"Ada Voss changed Cash from £12,500\.50 to —"):
        draft.attest_absence("cash_value", "none_held", by=page)
    assert shown(draft, "cash_value") == "—"
    draft.choose_option("addressed_to", "client", "adviser_request", by=page)
    assert shown(draft, "addressed_to") == "The client"


def test_undo_puts_back_a_whole_edition_as_a_new_revision(draft, customer, me):
    old = make_valuation(customer.accounts.get(), as_of=days_ago(40), cash="1.00")
    changes = draft.use_valuation(CUSTODIAN, old.record_id, "client_request", by=me)
    rows = Field.history.count()
    draft.undo(changes[0].edition, by=me)
    assert shown(draft, "cash_value") == "£12,500.50"
    assert Field.history.count() == rows + len(changes)


def test_undo_stops_when_the_field_has_moved_on(draft, me):
    [first] = draft.choose_option("addressed_to", "client", "adviser_request", by=me)
    draft.choose_option("addressed_to", "adviser", "adviser_request", by=me)
    with pytest.raises(PageOutOfDate, match="has since become The adviser"):
        draft.undo(first.edition, "addressed_to", by=me)


def test_undo_is_no_way_to_clear_a_regulated_field(draft, me):
    with refused("regulated_field_locked"):
        draft.undo(1, "risk_warning", by=me)
    draft.undo(1, by=me)
    assert (shown(draft, "total_value"), shown(draft, "advice_fee")) == ("—", "0.50%")


def test_undo_never_brings_back_a_value_that_has_been_restated(draft, me):
    [change] = draft.clear_field("total_value", "wrong_record", by=me)
    restate(VALUATION, total_value="5.00")
    draft.undo(change.edition, by=me)
    assert shown(draft, "total_value") == "£5.00"
