"""Delivery to a folder, and to a webhook on loopback."""

import base64
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core import checks
from django.urls import reverse
from django.utils import timezone

from documents.jobs import deliveries
from documents.models import Delivery, Document
from sources.models import AuditEvent
from tests.factories import restate
from tests.reviews.factories import approve, refused


@pytest.fixture
def store(settings):
    """It answers with each of `store.answers` in turn, and then 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.received.append((self.headers, body))
            self.send_response(server.answers.pop(0) if server.answers else 200)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.answers = [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings.CITEBOUND_DELIVERY_WEBHOOK_URL = f"http://127.0.0.1:{server.server_port}/"
        settings.CITEBOUND_DELIVERY_WEBHOOK_SECRET = "shared"
        yield server
        server.shutdown()


@pytest.fixture
def asked(store, draft, me, reviewer):
    approve(draft, reviewer)
    return draft.request_delivery("client", "md", "webhook", by=me)


def attempt_now(job):
    Delivery.objects.update(due_at=timezone.now())
    deliveries.attempt(job.pk)
    job.refresh_from_db()
    return job.status


def test_a_webhook_gets_the_approved_bytes_once_with_a_signature(asked, store, draft, me):
    assert draft.request_delivery("client", "md", "webhook", by=me) == asked
    assert attempt_now(asked) == attempt_now(asked) == "delivered"
    [(headers, body)] = store.received
    signed = f"{headers['Citebound-Timestamp']}.".encode() + body
    assert (
        headers["Citebound-Signature"] == f"sha256={hmac.digest(b'shared', signed, 'sha256').hex()}"
    )
    assert Document.objects.get().state == "issued"
    assert (
        base64.b64decode(json.loads(body)["content"]) == draft.export("client", "md", by=me).content
    )


def test_a_failure_or_a_redirect_is_retried_later_with_the_same_key(asked, store):
    store.answers += [503, 307]
    assert attempt_now(asked) == "waiting"
    deliveries.attempt(asked.pk)
    assert (len(store.received), asked.problem) == (1, "The webhook answered 503.")
    assert [attempt_now(asked), attempt_now(asked)] == ["waiting", "delivered"]
    assert [headers["Idempotency-Key"] for headers, _ in store.received] == [str(asked.key)] * 3
    assert AuditEvent.objects.filter(action="delivery_failed").count() == 2


def test_it_gives_up_visibly_and_can_be_asked_for_again(asked, store, settings, draft, me, client):
    settings.CITEBOUND_DELIVERY_RETRY_SECONDS = [1]
    store.answers += [500, 500]
    assert [attempt_now(asked), attempt_now(asked)] == ["waiting", "failed"]
    client.force_login(me.user)
    assert "The webhook answered 500." in client.get(draft.get_absolute_url()).text
    form = {"copy": "client", "format": "md", "destination": "webhook"}
    client.post(reverse("documents:deliver", args=[draft.reference]), form)
    assert attempt_now(asked) == "delivered"


def test_each_attempt_passes_the_gate_again(asked, store):
    store.answers.append(503)
    attempt_now(asked)
    restate("CHG-PF-1", ongoing_charge="0.45")
    assert (attempt_now(asked), len(store.received)) == ("failed", 1)
    assert "provenance_broken" in asked.problem


def test_a_later_approval_is_not_sent_in_place_of_the_one_asked_for(
    asked, store, draft, me, reviewer
):
    draft.reopen(by=me)
    approve(draft, reviewer)
    assert (attempt_now(asked), store.received) == ("failed", [])


def test_nothing_unapproved_can_be_asked_for(store, draft, me):
    with refused("approval_required"):
        draft.request_delivery("client", "pdf", "webhook", by=me)
    with refused("value_not_in_allowed_set"):
        draft.request_delivery("client", "pdf", "storage", by=me)


def test_paused_deliveries_wait_for_an_admin(asked, store, admin, client):
    deliveries.pause()
    assert (attempt_now(asked), store.received) == ("waiting", [])
    client.force_login(admin)
    page = client.post(reverse("documents:outgoing"), {"action": "resume"}, follow=True)
    assert str(asked.key) in page.text
    assert attempt_now(asked) == "delivered"


def test_a_folder_holds_one_whole_file_however_often_it_is_tried(
    draft, me, reviewer, settings, tmp_path
):
    settings.CITEBOUND_DELIVERY_STORAGE = str(tmp_path)
    approve(draft, reviewer)
    job = draft.request_delivery("file", "md", "storage", by=me)
    attempt_now(job)
    [path] = tmp_path.glob("*/*")
    path.write_text("Cut off")
    Delivery.objects.update(status="waiting")  # As if the worker had died before saying so.
    assert attempt_now(job) == "delivered"
    assert [each.read_text() for each in tmp_path.glob("*/*")] == [draft.render_markdown()]


def test_an_unsigned_or_unencrypted_webhook_stops_start_up(settings):
    settings.CITEBOUND_DELIVERY_WEBHOOK_URL = "http://store.example/in"
    found = [each.msg.split()[0] for each in checks.run_checks() if each.id == "documents.E002"]
    assert found == ["CITEBOUND_DELIVERY_WEBHOOK_URL", "CITEBOUND_DELIVERY_WEBHOOK_SECRET"]
