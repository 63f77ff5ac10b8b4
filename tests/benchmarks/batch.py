"""Start and fill 1,000 annual reviews at once, on SQLite, with the worker that `serve` runs."""

import os
import time
from pathlib import Path

import django


def main(count=1000):
    from django.conf import settings
    from django.core.management import call_command

    from docsite.installation import supervisor
    from documents.jobs import batches
    from documents.models import Field
    from sources.models import Client
    from tests.benchmarks.copies import multiply
    from tests.conftest import person
    from tests.factories import days_ago, make_account, make_client, make_period
    from tests.plumbing.programs import Process

    call_command("migrate", verbosity=0)
    adviser = person("adviser", "Ada Voss")
    holdings = {f"Class {n}": "1000.00" for n in range(10)}
    client = make_client(adviser, holdings=holdings)
    make_account("PF-2", client, holdings=holdings)
    for account in client.accounts.all():
        make_period(account)
    multiply(count)
    adviser.clients.set(Client.objects.all())

    environment = supervisor.child_environment(DJANGO_SETTINGS_MODULE="docsite.settings")
    worker = Process(
        supervisor.commands("", 0, 1)["bulk"],
        Path(settings.MEDIA_ROOT).with_name("log"),
        env=environment,
    )
    try:
        started = time.perf_counter()
        batch = batches.start_many("annual-review", Client.objects.all(), days_ago(0), adviser)
        worker.wait_until(
            lambda: time.sleep(0.5) or not batch.items.filter(done=False).exists(),
            "the batch ends",
            timeout=900,
        )
        seconds = time.perf_counter() - started
    finally:
        worker.kill()
    drafts = batch.items.filter(problem="").count()
    print(
        f"{drafts:,} annual reviews (two accounts, 20 holdings), "
        f"{Field.objects.count():,} fields: {seconds:.0f} s (target: about 120 s)"
    )


if __name__ == "__main__":
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    main()
