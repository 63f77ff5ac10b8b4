"""Our own overhead in a chat turn: from Send to the updated field, with a model that is instant.

It times Chromium against `manage.py serve`, beside a plain load of the same page.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import django
from playwright.sync_api import sync_playwright

from tests.agent.server import Says, ScriptedServer, calls
from tests.plumbing.browser import OFFLINE
from tests.plumbing.programs import ROOT, Process, find, free_port, listening

TURNS, WARM_UP = 20, 6
SHOWN = {"client": "The client", "adviser": "The adviser"}
TIME_ONE_TURN = """wanted => new Promise(done => {
    const began = performance.now();
    new MutationObserver((_, observer) => {
        if (document.getElementById("field-addressed_to").textContent.includes(wanted)) {
            observer.disconnect();
            done(performance.now() - began);
        }
    }).observe(document.body, {childList: true, subtree: true});
    document.getElementById("assistant-send").click();
})"""
TIME_THE_PAGE = """async () => {
    const began = performance.now();
    await (await fetch(location.href)).text();
    return performance.now() - began;
}"""


def prepare():
    django.setup()
    from django.core.management import call_command
    from django.test import Client

    from tests.conftest import person
    from tests.factories import make_client, make_draft

    call_command("migrate", verbosity=0)
    adviser, browser = person("adviser", "Ada Voss"), Client()
    browser.force_login(adviser)
    path = make_draft(adviser, make_client(adviser)).get_absolute_url()
    return path, browser.cookies["sessionid"].value


def measure(model, address, path, cookie):
    turns, pages = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find("chromium"), args=OFFLINE)
        page = browser.new_page()
        page.context.add_cookies([{"name": "sessionid", "value": cookie, "url": address}])
        page.goto(address + path)
        for number in range(WARM_UP + TURNS):
            option = list(SHOWN)[number % 2]
            choice = {"field_key": "addressed_to", "option": option, "reason": "adviser_request"}
            last_word = f"Done{'!' * number}."
            model.will(calls("choose_option", **choice), Says(last_word))
            page.get_by_label("Ask the assistant").fill(f"Address it to the {option}")
            turns.append(page.evaluate(TIME_ONE_TURN, SHOWN[option]))
            page.get_by_text(last_word).wait_for()
            page.wait_for_timeout(300)
            pages.append(page.evaluate(TIME_THE_PAGE))
    return turns[WARM_UP:], pages[WARM_UP:]


def main():
    with tempfile.TemporaryDirectory() as folder, ScriptedServer() as model:
        for name in [name for name in os.environ if name.startswith(("CITEBOUND_", "OPENAI_"))]:
            del os.environ[name]
        os.environ.update(
            model.environment,
            DJANGO_SETTINGS_MODULE="docsite.settings",
            DATABASE_URL=f"sqlite:///{folder}/citebound.sqlite3",
            CELERY_BROKER_URL="",
            CITEBOUND_ENV_FILE=os.devnull,
            CITEBOUND_DATA_DIR=folder,
            CITEBOUND_CHAT_TURNS_PER_MINUTE="1000",
        )
        path, cookie = prepare()
        port = free_port()
        command = [sys.executable, ROOT / "manage.py", "serve", "--port", port]
        serve = Process(command, Path(folder) / "serve.log")
        try:
            serve.wait_until(lambda: listening(port), "the server")
            turns, pages = measure(model, f"http://127.0.0.1:{port}", path, cookie)
        finally:
            serve.stop()
    turn, page = statistics.median(turns), statistics.median(pages)
    print(f"Send to the updated field: median {turn:.0f} ms (target: under 250)")
    print(f"  fastest {min(turns):.0f} ms and slowest {max(turns):.0f} ms, of {TURNS} turns")
    print(f"  {turn / page:.1f} times the {page:.0f} ms that fetching the same page takes")


if __name__ == "__main__":
    main()
