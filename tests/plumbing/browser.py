"""The system's Chromium, driven by Playwright against a live server."""

import pytest
from django.conf import settings
from django.db import connections
from django.test import Client

from tests.plumbing.programs import needs

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def browser(transactional_db, monkeypatch):
    from playwright.sync_api import expect, sync_playwright

    chromium = needs("chromium")
    expect.set_options(timeout=30_000)
    # Playwright runs an event loop in this thread, which Django mistakes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture
def browse(live_server, browser):
    """`browse(user, "/path/")` gives a page in a window of its own; None is a stranger.

    A script error, a Content-Security-Policy violation or a server error fails the test.
    """
    faults = []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def on_response(response):
        if response.status == 500:
            faults.append(f"500 from {response.url}")

    def open_page(user=None, path="/"):
        window = browser.new_context(
            base_url=live_server.url, viewport={"width": 1360, "height": 900}
        )
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
            window.add_cookies([cookie])
        page = window.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", on_console)
        page.on("response", on_response)
        page.goto(path)
        return page

    yield open_page
    assert not faults


def assert_accessible(page):
    violations = violations_on(page)
    assert not violations, violations[0]


def violations_on(page):
    """A report of what axe-core finds against WCAG 2.2 AA, if it finds anything."""
    from axe_playwright_python.sync_playwright import Axe

    options = {"runOnly": WCAG_22_AA, "resultTypes": ["violations"]}
    results = Axe().run(page, options=options)
    return [f"{page.url}: {results.generate_report()}"] if results.violations_count else []
