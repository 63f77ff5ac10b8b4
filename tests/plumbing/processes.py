"""Workers and commands in processes of their own, on the test's database, files and queue."""

import os
import subprocess
import sys
from urllib.parse import quote

import pytest
from django.conf import settings
from django.db import connection

from tests.plumbing.programs import ROOT, Process


def database_url():
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{database['NAME']}"
    login = f"{quote(database['USER'])}:{quote(database['PASSWORD'], safe='')}"
    return f"postgres://{login}@{database['HOST']}:{database['PORT'] or 5432}/{database['NAME']}"


def environment(**extra):
    shared = {
        "DJANGO_SETTINGS_MODULE": "docsite.settings",
        "DATABASE_URL": database_url(),
        "PYTHONPATH": str(ROOT),
        "PYTHONUNBUFFERED": "1",
    }
    return {**os.environ, **shared, **{name: str(value) for name, value in extra.items()}}


@pytest.fixture(autouse=True)
def _empty_queue():
    """A message left by an earlier test would name a row of this one."""
    for message in (settings.DATA_DIR / "queue").glob("*.msg"):
        message.unlink(missing_ok=True)


@pytest.fixture
def start_worker(transactional_db, tmp_path):
    """`start_worker(NAME="value")` gives a ready Celery worker, with `.output` and `.kill()`."""
    workers = []

    def start(queues="celery,chat,bulk", **extra):
        command = [sys.executable, "-m", "celery", "-A", "docsite", "worker", "-Q", queues]
        command += ["--concurrency=2", "--without-mingle", "--without-gossip"]
        extra = {"CITEBOUND_LOG_LEVEL": "INFO", "CELERY_SKIP_CHECKS": "1", **extra}
        worker = Process(command, tmp_path / f"worker-{len(workers)}.log", env=environment(**extra))
        workers.append(worker)
        worker.wait_for(" ready.")
        return worker

    yield start
    for worker in workers:
        worker.kill()
        print(worker.output)  # pytest shows this when the test fails.


@pytest.fixture
def manage(transactional_db):
    """`manage("verify", NAME="value")` runs manage.py and gives the CompletedProcess."""

    def run(*arguments, **extra):
        return subprocess.run(
            [sys.executable, ROOT / "manage.py", *map(str, arguments)],
            env=environment(**extra),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )

    return run
