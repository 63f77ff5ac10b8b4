from pathlib import Path

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from documents.blueprints import InvalidBlueprint, installed, installed_texts, parse, parse_stored
from documents.evidence.verify import Verification
from documents.models import StoredBlueprint
from sources.kinds import KINDS
from sources.vocabulary import MEANINGS
from tests.documents.helpers import entry, shown
from tests.factories import make_draft
from tests.reviews.factories import issue

NOTE = """\
format = 1
id = "note"
title = "Note"
prefix = "NOTE"

[[sections]]
title = "Value"
text = "You have {invested} invested."
fields = [
  { key = "total", label = "Total", kind = "sourced", record = "valuation", meanings = "total_value" },
  { key = "cash", label = "Cash", kind = "sourced", record = "valuation", meanings = "cash" },
  { key = "invested", label = "Invested", kind = "derived", operation = "difference", inputs = ["total", "cash"] },
]
"""  # noqa: E501


@pytest.fixture
def own(settings, tmp_path):
    settings.CITEBOUND_BLUEPRINT_DIR = tmp_path
    (tmp_path / "note.toml").write_text(NOTE)
    return tmp_path / "note.toml"


def test_five_blueprints_are_installed():
    assert set(installed()) == {
        "advice-report",
        "annual-review",
        "costs-statement",
        "suitability-record",
        "suitability-report",
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "Note"', "title = Note", "line 3"),
        ("format = 1", "format = 3", "format"),
        ('kind = "derived"', 'kind = "free_text"', "field invested"),
        ('label = "Cash"', 'lable = "Cash"', "field cash, lable"),
        (
            'meanings = "cash"',
            'meanings = "money"',
            "field cash, meanings.*“money” is not a meaning",
        ),
        ('key = "cash"', 'key = "total"', "field total: that key is already in use"),
        ('["total", "cash"]', '["total", "debt"]', "field invested: “debt” is not a field"),
        ('["total", "cash"]', '["total", "invested"]', "field invested: it depends on itself"),
        (
            'meanings = "cash"',
            'meanings = "weight"',
            "field invested: mismatched units.*money and percent",
        ),
        ("{invested} inv", "{gain} inv", "“Value”: {gain} is not a field"),
        (
            'label = "Cash"',
            'label = "Cash", when = { total = "yes" }',
            "field cash: “total” is not a negotiated",
        ),
    ],
)
def test_a_fault_is_named_by_its_line_or_key(old, new, message):
    with pytest.raises(InvalidBlueprint, match=message):
        parse(NOTE.replace(old, new))


def test_a_firm_adds_a_blueprint_with_no_python(own, adviser, customer):
    assert (
        "You have £300,000.00 invested." in make_draft(adviser, customer, "note").render_markdown()
    )


def test_check_names_a_firms_bad_blueprint(own):
    own.write_text(NOTE.replace('"cash"]', '"debt"]'))
    with pytest.raises(SystemCheckError, match=r"note\.toml: field invested"):
        call_command("check")


def test_a_draft_keeps_its_blueprint_until_it_is_moved(own, adviser, customer, me):
    draft = make_draft(adviser, customer, "note")
    make_draft(adviser, customer, "note")
    assert StoredBlueprint.objects.count() == 1
    own.write_text(NOTE.replace('meanings = "cash"', 'meanings = "invested"'))
    assert shown(draft, "invested") == "£300,000.00"
    draft.move_to_current_blueprint(by=me)
    assert "no longer fits" in entry(draft, "cash").broken


def test_the_manuals_example_works(own, adviser, household):
    manual = (Path(__file__).parents[2] / "docs" / "blueprints.md").read_text()
    own.write_text(manual.split("```toml")[1].split("```")[0])
    assert (
        "worth **£725,000.00**"
        in make_draft(adviser, household, "valuation-letter").render_markdown()
    )


def test_a_blueprint_cannot_name_a_kind_of_record_that_does_not_exist():
    with pytest.raises(
        InvalidBlueprint, match=r"field total.*“valuations” is not a kind of record"
    ):
        parse(NOTE.replace('"valuation"', '"valuations"'))


def test_a_stored_blueprint_opens_whatever_the_vocabulary_has_lost(
    own, adviser, customer, reviewer, client, monkeypatch
):
    lost = '{ key = "fee", label = "Fee", kind = "sourced", record = "charge", meanings = "amount"'
    own.write_text(NOTE.replace("fields = [", f"fields = [{lost}, required = false }},"))
    issued, draft = (make_draft(adviser, customer, "note") for _ in range(2))
    issue(issued, reviewer)
    monkeypatch.delitem(MEANINGS, "amount")
    monkeypatch.delitem(KINDS, "charge")
    parse.cache_clear(), parse_stored.cache_clear()

    assert "note" not in installed()
    client.force_login(adviser)
    for document in (issued, draft):
        for tab in ("", "preview/", "history/", "fields/fee/"):
            assert client.get(document.get_absolute_url() + tab).status_code == 200
    assert "£300,000.00 invested" in client.get(f"/documents/{issued}/export.md").text
    assert list(Verification().problems()) == []


ADVICE = installed_texts()["advice-report"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("format = 2", "format = 1", "needs format = 2"),
        ('["plan_value", "platform_charge",', '["platform_charge",', "a charge needs a base"),
        ("file_only = true\n", "", "its meaning is private"),
        ('text = "{scope}"', 'text = "{scope} {health}"', "health is for the file only"),
        ('only_if = "set_aside"', 'only_if = "health"', "health is for the file only"),
        ('only_if = "set_aside"', 'only_if = "set aside!"', "is not a condition"),
        ("@if(mix)", "@if(mixture)", "“mixture”, which is not a field"),
        ("@plan | Value of", "@fee | Value of", "@fee is no selection"),
        ('only_if = "cost_change < 0"', 'only_if = "saving"', "depends on itself"),
        (
            '"plan.plan_value", "cash_share"',
            '"fee.plan_value", "cash_share"',
            "must be a selection",
        ),
        ('record = "model", follows', 'record = "firm_fee", follows', "has no rows"),
        (", yearly = 1 }", " }", "each of its options needs a number"),
    ],
)
def test_a_fault_in_format_two_is_named(old, new, fault):
    assert old in ADVICE
    with pytest.raises(InvalidBlueprint, match=fault):
        parse(ADVICE.replace(old, new, 1))
