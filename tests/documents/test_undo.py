"""Undo goes through the same checks as the change that it puts back."""

import pytest

from documents.actors import Actor
from tests.documents.helpers import point, refused, shown
from tests.factories import LIBRARY, days_ago, make_draft, record

WHY = "adviser_request"
NOTE = """
format = 1
id = "note"
title = "Note"
prefix = "NOTE"

[[sections]]
title = "Tone"
fields = [{ key = "tone", label = "Tone", kind = "negotiated", options = { a = "A", b = "B" } }]
"""


def test_only_a_person_undoes(draft, adviser, me):
    [change] = draft.clear_field("cash_value", WHY, by=me)
    with refused("not_permitted"):
        draft.undo(change.edition, by=Actor(adviser, assistant=True))


def test_undoing_one_field_leaves_the_rest_of_its_edition(draft, me):
    assert [change.key for change in draft.undo(1, "cash_value", by=me)] == ["cash_value"]
    assert shown(draft, "total_value") == "£312,500.50"


def test_undo_puts_back_the_option_that_was_chosen_before(draft, me):
    [first] = draft.choose_option("addressed_to", "client", WHY, by=me)
    [second] = draft.choose_option("addressed_to", "adviser", WHY, by=me)
    draft.undo(second.edition, by=me)
    assert shown(draft, "addressed_to") == first.after


@pytest.mark.parametrize(
    ("now", "code"),
    [
        ('"negotiated", options = { b = "B", c = "C" }', "value_not_in_allowed_set"),
        ('"sourced", record = "client", meanings = "name"', "free_text_into_sourced_field"),
    ],
)
def test_undo_cannot_bring_back_an_option_that_a_newer_blueprint_dropped(
    settings, tmp_path, adviser, customer, me, now, code
):
    settings.CITEBOUND_BLUEPRINT_DIR, path = tmp_path, tmp_path / "note.toml"
    path.write_text(NOTE)
    note = make_draft(adviser, customer, "note")
    note.choose_option("tone", "a", WHY, by=me)
    [change] = note.choose_option("tone", "b", WHY, by=me)
    path.write_text(NOTE.replace('"negotiated", options = { a = "A", b = "B" }', now))
    note.move_to_current_blueprint(by=me)
    with refused(code):
        note.undo(change.edition, by=me)


def test_undoing_a_change_of_clause_brings_back_the_old_clause_with_its_drawback(annual, me):
    clause = {"as_of": days_ago(200), "version": "1"}
    record(LIBRARY, "BUT-SLOW", "wording", wording="It is slow.", topic="drawback", **clause)
    paired = {"topic": "reason", "paired_drawback": "BUT-SLOW"}
    record(LIBRARY, "WHY-STEADY", "wording", wording="It is steady.", **paired, **clause)
    point(annual, "clause@ISA-A", "WHY-STEADY", "wording", me)
    changes = point(annual, "clause@ISA-A", "WHY-BALANCED", "wording", me)
    annual.undo(changes[0].edition, by=me)
    assert shown(annual, "clause@ISA-A") == "It is steady."
    assert shown(annual, "clause_drawback@ISA-A") == "It is slow."
