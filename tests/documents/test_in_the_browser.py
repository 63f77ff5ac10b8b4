import json

import pytest
from playwright.sync_api import expect

from docsite.demo import files
from documents.blueprints import SAMPLE_WORDING
from documents.models import Document
from sources.importing import Options, import_file
from sources.installed import CUSTODIAN, kinds_held_by
from sources.models import Client, Source
from tests.factories import days_ago
from tests.letter.hands import Mouse
from tests.plumbing.browser import assert_accessible


def import_the_files(adviser, admin):
    Source.objects.create(id="kestrel-extract", label="Kestrel", kinds=kinds_held_by(CUSTODIAN))
    for name, content in [
        (SAMPLE_WORDING.name, SAMPLE_WORDING.read_bytes()),
        *files.year_of_files(0),
    ]:
        content = json.dumps(json.loads(content)).replace("adviser2", adviser.username).encode()
        assert import_file(content, name, Options(), by=admin, trust_approval=True).ok
    adviser.clients.add(Client.objects.get(reference="HH-1001"))


@pytest.mark.slow
def test_a_households_review_goes_from_imported_files_to_submitted_in_few_actions(
    adviser, admin, reviewer, browse
):
    import_the_files(adviser, admin)
    page = browse(adviser)
    # Counted in the browser: every click but those on the adviser's own verdicts and reasons.
    actions = []
    page.expose_function("counted", lambda: actions.append(1))
    counter = """addEventListener("click", event =>
        event.target.matches("label, label *:not(input)")
        || event.target.closest(".field:has([id^=write-])") || counted(), true)"""
    page.add_init_script(counter)
    page.reload()

    page.get_by_role("link", name="Start a document").click()
    page.get_by_role("checkbox", name="Anna and Ben Hartley HH-1001").check()
    page.get_by_label("Annual review").check()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#field-household_total")).to_contain_text("£725,000.00")

    page.get_by_role("link", name="Write your part").click()
    page.get_by_label("Date of the next review").fill(str(days_ago(-365)))
    for _ in range(5):
        Mouse(page).press("Attest and go on")
        page.get_by_label("Still suitable").check()
        page.get_by_label("Why, in your own words").fill("At {closing_value} it is on course.")
        page.get_by_label("Drawbacks", exact=True).fill("Its value can fall.")
    assert_accessible(page)
    Mouse(page).press("Attest and save")
    page.get_by_role("button", name="Submit for review").click()

    expect(page.locator(".tag.in_review").first).to_be_visible()
    assert 10 <= len(actions) <= 15
    assert (
        "At £310,000.00 it is on course."
        in Document.objects.get(state="in_review").render_markdown()
    )
