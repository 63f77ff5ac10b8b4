import re
from decimal import Decimal

import pytest
import time_machine
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from documents.rendering import printout
from documents.rendering.html import to_html
from documents.rendering.markdown import escape, paragraphs, table
from sources.cells import display, percent
from tests.factories import advise, make_draft, restate

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def part(markdown, title):
    return markdown.split(f"## {title}\n")[1].split("\n## ")[0]


def test_the_file_copy_ends_with_its_four_appendices(draft):
    markdown = draft.render_markdown()
    assert "| Total portfolio value | £312,500.50 |" in markdown
    assert re.findall("^## (.*)", markdown, re.M)[-4:] == [
        "Provenance",
        "Completeness",
        "Sources",
        "Revision history",
    ]


def test_the_same_state_gives_the_same_bytes_on_another_day(draft):
    today = draft.render_markdown()
    with time_machine.travel("2040-06-01"):
        assert draft.render_markdown() == today


def test_completeness_lists_the_blanks_and_a_blank_is_a_dash(draft, me):
    draft.choose_option("addressed_to", "client", "adviser_request", by=me)
    for key in ("property_value", "property_weight"):
        draft.clear_field(key, "not_applicable", by=me)
    markdown = draft.render_markdown()
    assert "| Property funds | — |" in markdown
    assert re.findall("`(.*)`", part(markdown, "Completeness")) == [
        "property_value",
        "property_weight",
        "include_property_breakdown",
    ]


def test_an_option_can_leave_rows_out(draft, me):
    draft.choose_option("include_property_breakdown", "no", "client_request", by=me)
    assert "£30,000.00" not in printout(draft.contents())["client"]


def test_a_records_client_copy_lacks_only_the_revision_history(draft):
    copies = printout(draft.contents())
    assert copies["file"].startswith(copies["client"] + "\n## Revision history")


@pytest.mark.parametrize("blueprint", ["annual-review", "costs-statement", "suitability-report"])
def test_a_letter_shows_the_client_no_id_key_or_empty_slot(adviser, household, blueprint):
    document = advise(make_draft(adviser, household, blueprint), adviser)
    copy = printout(document.contents())["client"]
    assert not re.search(r"VAL-|POS-|FF-|DISC-|ST-(REVW|REPT)|`|\{|\| \*\*—", copy)
    assert re.findall("^## (.*)", copy, re.M)[0] == "Summary"
    assert "Your provider’s records" in part(copy, "Where these figures come from")


def test_the_chart_stands_above_the_table_that_it_is_drawn_from(annual):
    frozen = printout(annual.contents())
    html = to_html(frozen["client"], frozen["charts"])
    chart, rows = re.search(r"<figure>(.*?)</figure>\s*(<table.*?</table>)", html, re.S).groups()
    assert (
        re.findall(r"[\d.]+%", chart)
        == ["50.00%", "49.31%", "0.69%"]
        == re.findall(r"[\d.]+%", rows)[:-1]
    )


def test_money_and_dates_follow_the_firms_locale(draft, settings):
    settings.CITEBOUND_LOCALE = "de_DE"
    assert "| Total portfolio value | 312.500,50\xa0£ |" in draft.render_markdown()


def test_rounding_is_half_up():
    assert [percent(Decimal("0.125")), display("2.665", "money", "GBP")] == ["0.13%", "£2.67"]


def test_braces_in_a_clients_words_are_not_slots(adviser, household):
    restate("FF-CL-A-objective", objective="Keep {household_total} safe")
    assert (
        "Keep {household_total} safe"
        in make_draft(adviser, household, "annual-review").render_markdown()
    )


def test_a_letter_opens_with_the_name_above_the_address(adviser, household):
    restate("HH-1", address="1 Mill Lane\nAshby")
    letter = printout(make_draft(adviser, household, "annual-review").contents())["client"]
    assert "<p>Anna and Ben Hale<br />\n1 Mill Lane<br />\nAshby</p>" in to_html(letter)


def test_an_address_keeps_its_lines_and_none_of_them_is_markup():
    html = to_html(paragraphs("1. High Street\r\n===\n\n\n    # Town"))
    assert html == "<p>1. High Street<br />\n===</p>\n<p># Town</p>\n"


PIECES = [*"\\`*_[]()<>|~#&;:!-+=.1a ", "amp", "http://", "www.", "\n", "é"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_reads_back_as_that_text(text):
    expected = " ".join(text.split())
    for markdown, shape in (
        (escape(text), 3 if expected else 0),
        (table(["A"], [[escape(text)]]), len(READER.parse(table(["A"], [["x"]])))),
    ):
        tokens = READER.parse(markdown)
        assert len(tokens) == shape
        for inline in [token for token in tokens if token.type == "inline"][-1:]:
            assert {child.type for child in inline.children} <= {"text"}
            assert "".join(child.content for child in inline.children) == expected
