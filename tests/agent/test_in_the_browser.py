"""The panel in Chromium, with a real worker and the real client."""

import pytest
from playwright.sync_api import expect

from agent.models import Turn
from tests.agent.calls import WHY
from tests.agent.server import HANG, Says, calls
from tests.plumbing.browser import assert_accessible
from tests.plumbing.programs import wait_until


def say(page, message):
    page.get_by_label("Ask the assistant").fill(message)
    page.get_by_label("Ask the assistant").press("Enter")


@pytest.mark.slow
def test_turns_survive_stop_and_a_killed_worker(
    server, blank, adviser, browse, start_worker, settings
):
    worker = start_worker(queues="chat", **server.environment)
    page = browse(adviser, blank.get_absolute_url())
    panel, total = page.locator("#assistant"), page.locator("#field-total_value")

    # The field changes while the turn is still running, and typing is not disturbed.
    server.will(calls("fill_from_sources"), HANG)
    say(page, "Fill it in")
    expect(panel).to_contain_text("Working…")
    page.keyboard.type("half a thought")
    expect(total).to_contain_text("£312,500.50")
    wait_until(lambda: len(server.requests) == 2)
    panel.get_by_role("button", name="Stop").click()
    expect(panel).to_contain_text("Stopped.")
    expect(page.get_by_label("Ask the assistant")).to_have_value("half a thought")

    server.will(calls("clear_document_field", field_key="total_value", reason=WHY), HANG)
    say(page, "Clear the total")
    wait_until(lambda: len(server.requests) == 4)
    worker.kill()
    settings.CITEBOUND_CHAT_SILENCE_SECONDS = 0.5
    expect(panel).to_contain_text("The worker stopped before the assistant had finished.")
    settings.CITEBOUND_CHAT_SILENCE_SECONDS = 45

    server.will(Says("Cleared. It was £312,500.50, not £900,000."))
    panel.get_by_role("button", name="Retry").click()
    start_worker(queues="chat", **server.environment)
    expect(panel.locator("mark")).to_have_text("£900,000 (unverified)")
    expect(total).not_to_contain_text("£312,500.50")
    assert blank.fields.get(key="total_value").history.count() == 2
    assert list(Turn.objects.order_by("pk").values_list("problem", flat=True)) == ["stopped", ""]
    assert_accessible(page)

    panel.get_by_role("button", name="Undo Total portfolio value").click()
    expect(total).to_contain_text("£312,500.50")
    expect(panel).to_contain_text("Undone.")
