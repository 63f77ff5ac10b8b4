from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from docsite.tasks import clear_sessions
from sources.jobs import nudge
from tests.plumbing.programs import wait_until


def test_a_job_sent_before_any_worker_runs_waits_for_one(start_worker):
    Session.objects.create(session_key="old", expire_date=timezone.now() - timedelta(days=1))
    nudge(clear_sessions)
    assert Session.objects.exists()
    start_worker()
    wait_until(lambda: not Session.objects.exists())
