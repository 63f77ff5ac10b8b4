"""Feeds, against a real server on loopback."""

import json
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import time_machine
from django.utils import timezone

from sources import tasks
from sources.feed_settings import check_feeds
from sources.importing.jobs import advance
from sources.models import Import, Record

TOKEN = "a-test-token"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"], time.monotonic()))
        reply = self.server.replies[min(len(self.server.requests), len(self.server.replies)) - 1]
        status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        if status == "hang":
            self.server.finished.wait(5)
            return
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


@pytest.fixture
def feed(owner, settings, monkeypatch):
    """`feed(*replies)` scripts the server and pulls once. The last reply repeats."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.finished = threading.Event()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("ACME_TOKEN", TOKEN)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")

    def pull(*replies, **changes):
        server.replies, server.requests = replies, []
        url = f"http://127.0.0.1:{server.server_port}/holdings"
        feed = {"url": url, "source": "custodian-extract", "token_env": "ACME_TOKEN", "backoff": 0}
        settings.CITEBOUND_FEEDS = json.dumps({"acme": feed | changes})
        advance(pk := tasks.start_pull("acme").pk)
        return Import.objects.get(pk=pk)

    pull.server = server
    yield pull
    server.finished.set()
    server.shutdown()
    server.server_close()


def page(*names, **keys):
    rows = [{"account": "A-1", "holding": name, "value_gbp": 1.125} for name in names]
    return {"as_of": "2025-06-30", "positions": rows, **keys}


def csv_page(*names):
    return "\n".join(["Account,Date,Holding,Value", *(f"A-1,2025-06-30,{n},1.50" for n in names)])


def held():
    return sorted(r.value_of("holding") for r in Record.objects.current().filter(kind="position"))


@pytest.mark.parametrize(
    ("replies", "settings_", "second"),
    [
        ([page("Alder", next="?p=2", count=2), page("Birch", next=None, count=2)], {}, "?p=2"),
        ([page("Alder", next_cursor="k"), page("Birch")], {}, "?cursor=k"),
        ([page("Alder"), page("Birch"), page()], {"page_parameter": "page"}, "?page=2"),
        ([(200, csv_page("Alder"), {"Link": '<?p=2>; rel="next"'}), csv_page("Birch")], {}, "?p=2"),
    ],
)
def test_every_page_is_pulled_with_the_token_and_stored_as_one_import(
    feed, replies, settings_, second
):
    batch = feed(*replies, **settings_)
    assert (batch.state, held()) == ("stored", ["Alder", "Birch"])
    assert feed.server.requests[1][:2] == (f"/holdings{second}", f"Bearer {TOKEN}")


def test_a_busy_server_is_tried_again_after_the_wait_that_it_asks_for(feed):
    assert feed((503, "", {}), (429, "", {"Retry-After": "1"}), page("Alder")).state == "stored"
    *_, (_, _, refused), (_, _, retried) = feed.server.requests
    assert retried - refused >= 1


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        (
            [page("Alder", next="?p=2"), (500, "", {})],
            "Page 2: The server answered 500, on each of 2",
        ),
        ([(401, "", {})], "Check the token"),
        ([(302, "", {"Location": "/elsewhere"})], "302"),
        ([("hang", "", {})], "did not answer"),
        ([(200, csv_page("Alder"), {"Content-Length": 999})], "cut short"),
        (['{"positions": [{"holding": "Alder"'], "well-formed"),
        ([page("Alder", count=2)], "promised 2"),
        ([page("Alder", has_more=True)], "there is more"),
        ([page("Alder", next="/holdings")], "never end"),
        ([page()], "no records"),
        ([csv_page()], "no records"),
        ([page("Alder", _source_id="firm-records")], "_source_id"),
    ],
)
def test_a_failed_partial_or_empty_pull_withdraws_nothing_and_is_shown(
    feed, client, admin, replies, cause
):
    feed(page("Alder", "Birch"))
    batch = feed(*replies, retries=1, timeout=0.3 if cause == "did not answer" else 20)
    assert (batch.state, held()) == ("failed", ["Alder", "Birch"])
    client.force_login(admin)
    assert "The last pull of acme stored nothing" in client.get("/imports/").text
    shown = client.get(batch.get_absolute_url()).text
    assert cause in shown
    assert TOKEN not in shown


def test_a_next_page_on_another_origin_is_not_followed(feed):
    batch = feed(page("Alder"))
    elsewhere = f"http://localhost:{feed.server.server_port}/holdings"
    batch = feed(page("Alder", next=elsewhere))
    assert ("another server" in batch.report["problems"][0], len(feed.server.requests)) == (True, 1)


def test_a_shorter_pull_withdraws_only_if_its_total_shows_that_it_is_whole(feed):
    feed(page("Alder", "Birch"))
    assert (feed(page("Alder")).state, held()) == ("preview", ["Alder", "Birch"])
    assert (feed(page("Alder", total_value=1.125)).state, held()) == ("stored", ["Alder"])


def test_a_missing_token_is_named_and_nothing_is_sent(feed):
    batch = feed(page("Alder"), token_env="ABSENT_TOKEN")
    assert ("ABSENT_TOKEN" in batch.report["problems"][0], feed.server.requests) == (True, [])


def test_the_sweep_pulls_a_feed_once_it_is_due(feed):
    feed(page("Alder"), every_minutes=60)
    tasks.sweep()
    assert Import.objects.count() == 1
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        tasks.sweep()
        tasks.sweep()
    assert Import.objects.filter(state="reading").count() == 1


def test_a_feed_that_would_send_its_token_in_the_clear_is_refused_at_start_up(settings):
    settings.CITEBOUND_FEEDS = json.dumps({"acme": {"url": "http://feed.invalid/", "source": "x"}})
    [error] = check_feeds()
    assert "CITEBOUND_FEEDS: acme.url" in error.msg
