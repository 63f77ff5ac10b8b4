"""A program that was written against a release keeps working. Add to this, and take nothing."""

from dataclasses import asdict
from pathlib import Path

import pytest

from agent.tools import TOOLS
from documents.findings import Doubt
from documents.refusals import Code
from sources.cells import Cell
from sources.models import Record
from tests.factories import advise
from tests.releases.surface import facts

RELEASES = sorted(Path(__file__).parent.glob("*.surface.txt"))
ENTRY_ATTRIBUTES = """
    absence absences as_cited best broken citation cited_records clauses_beside contents display
    fillable filled grid inputs is_figure is_prose key may_be_cleared_by newer newer_wording
    newly_classified person_may_clear preview record required result section shown source_in_words
    spec stored subject supplier takes_statement title type unclassified unit unusual valuation_id
    value was_cleared why_blank withheld
"""
CONTENTS_ATTRIBUTES = """
    blank blocks blueprint broken cited_records currency_of document entries kinds_lacking lacking
    library missing_subjects out_of_date people_of previous_fields required_blank resolve shown
    shows subjects subjects_of
"""


@pytest.mark.parametrize("path", RELEASES or [None], ids=lambda path: path and path.name)
def test_nothing_that_was_released_has_gone_or_changed(path):
    assert sorted(set(path.read_text().splitlines()) - facts()) == []


def test_an_entry_of_every_kind_has_every_released_attribute(annual, adviser):
    contents = advise(annual, adviser).contents()
    kinds = {entry.spec.kind for entry in contents.entries.values()}
    assert kinds == {"sourced", "table", "negotiated", "derived"}
    assert [name for name in CONTENTS_ATTRIBUTES.split() if not hasattr(contents, name)] == []
    for entry in contents.entries.values():
        assert [name for name in ENTRY_ATTRIBUTES.split() if not hasattr(entry, name)] == []


def long_horizon(contents):
    for entry in contents.shown:
        if entry.spec.key == "time_horizon" and entry.value and float(entry.value) > 10:
            whose = contents.document.client.name
            yield Doubt([entry], f"{entry.title} of {whose} is {entry.display}.", blocks=True)


def test_a_firms_own_finding_runs(draft, settings):
    settings.CITEBOUND_FINDINGS = [f"{__name__}.long_horizon"]
    [finding] = draft.findings()
    assert (finding.check, finding.blocks, finding.fields) == (
        "long_horizon",
        True,
        ["time_horizon"],
    )
    assert finding.message.endswith("of Nia Prosser is 15 years.")


def test_a_script_reads_and_restates_what_a_field_cites(draft, adviser):
    assert draft.blueprint.name == "suitability-record"
    assert list(draft.client.advisers.all()) == [adviser]
    assert draft.standing_review() is None
    assert [each.name for each in TOOLS["clear_document_field"].parameters] == [
        "field_key",
        "reason",
    ]
    assert Code.PROVENANCE_BROKEN == "provenance_broken"

    stored = draft.contents().entries["cash_value"].stored
    record = Record.objects.current().get(pk=stored.record_id)
    assert (stored.record, stored.cell, stored.value) == (record, "cash", record.value_of("cash"))
    assert not stored.is_blank
    cell = Cell("cash", "£1", "1", "cash", "GBP", "row 2", "a note")
    assert list(asdict(cell)) == ["name", "raw", "value", "meaning", "unit", "place", "note"]
    record.restate([cell], "It was wrong", by=None)
    assert record.cell_meaning("cash") == cell
    assert "now says £1.00" in draft.contents().entries["cash_value"].broken
