"""Runs 50 simulated people against a real installation on loopback while its parts fail."""

import argparse
import json
import random
import signal
import statistics
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.agent.server import Says, ScriptedServer, calls
from tests.drills.people import Adviser, Ledger, Reviewer
from tests.plumbing import services
from tests.plumbing.installations import Installation, url_of
from tests.plumbing.programs import ROOT, Process, wait_until

DRILLS = {
    "outages": "PostgreSQL and Redis; workers are killed, and the broker and database go down",
    "storage": "PostgreSQL, Redis and S3; the store refuses writes for a third of the run",
    "sqlite": "`citebound serve` on SQLite with no other service, and no faults",
    "control": "PostgreSQL and Redis with the locks removed, and no faults; it must fail",
}


def scripted_model(stack):
    """After a pause, it either changes a field or finishes the turn."""
    chance = random.Random(1)

    def reply():
        time.sleep(chance.uniform(0.2, 1))
        option = {"field_key": "include_property_breakdown", "option": chance.choice(["yes", "no"])}
        change = calls("choose_option", **option, reason="adviser_request")
        return chance.choice([change, Says("Done.")])

    model = stack.enter_context(ScriptedServer())
    model.will(*[reply] * 20_000)
    return model


class Drill:
    def __init__(self, name, folder, stack):
        self.name, self.folder, self.stack = name, folder, stack
        settings = scripted_model(stack).environment
        settings |= {"CITEBOUND_SWEEP_SECONDS": "10", "PYTHONPATH": str(ROOT)}
        if name != "sqlite":
            self.database = stack.enter_context(services.postgres(durable=True))
            self.broker = stack.enter_context(services.redis(folder))
            settings |= {"DATABASE_URL": self.database.url, "CELERY_BROKER_URL": self.broker.url}
        if name == "storage":
            self.store = stack.enter_context(services.seaweedfs(folder))
            settings |= self.store.settings
        if name == "control":
            settings["DJANGO_SETTINGS_MODULE"] = "tests.drills.unlocked"
        self.site = Installation(folder, **settings)
        self.site.run("migrate")
        self.firm = self.inside("make()")

    def inside(self, code):
        return json.loads(self.site.python(f"from tests.drills.firm import *; {code}"))

    def start(self):
        if self.name == "sqlite":
            return [url_of(self.keep(self.site.start("serve")))]
        servers = [
            self.keep(self.site.start("serve", *parts, "--web-workers=1"))
            for parts in (["web", "schedule"], ["web"])
        ]
        command = [sys.executable, "-m", "celery", "--app=docsite", "worker", "--concurrency=4"]
        command += ["--queues=celery,chat,bulk", "--without-mingle", "--without-gossip"]
        options = {"cwd": self.folder, "env": self.site.environment | {"CELERY_SKIP_CHECKS": "1"}}
        self.workers = [
            self.keep(Process(command, self.folder / f"worker-{number}.log", **options))
            for number in (1, 2)
        ]
        return [url_of(server) for server in servers]

    def keep(self, process):
        self.stack.callback(process.kill)
        return process

    def faults(self):
        """What happens, and how far through the run."""
        if self.name == "storage":
            return {1 / 3: self.store.refuse_writes, 2 / 3: self.store.allow_writes}
        if self.name != "outages":
            return {}
        first, second = self.workers
        return {
            0.15: first.kill,
            0.17: first.start,
            0.30: self.broker.kill,
            0.40: self.broker.start,
            0.55: lambda: self.database.stop(signal.SIGQUIT),  # As in a crash: no checkpoint.
            0.60: self.database.start,
            0.78: second.kill,
            0.79: first.kill,
            0.81: first.start,
            0.82: second.start,
        }

    def load(self, seconds):
        urls, ledger, home_time = self.start(), Ledger(), threading.Event()
        people = [
            Adviser(session, urls, session, ledger, home_time, reference=reference)
            for session, reference in self.firm["advisers"]
        ]
        people += [Reviewer(each, urls, each, ledger, home_time) for each in self.firm["reviewers"]]
        started = time.monotonic()
        for person in people:
            person.start()
        for share, fault in {**self.faults(), 1: home_time.set}.items():
            time.sleep(max(0, started + share * seconds - time.monotonic()))
            fault()
        for person in people:
            person.join(300)
        return ledger

    def judge(self, ledger):
        with suppress(TimeoutError):  # The audit counts what is left.
            finished = lambda: time.sleep(5) or not self.inside("print(unfinished_jobs())")  # noqa: E731
            wait_until(finished, timeout=300)
        (self.folder / "ledger.json").write_text(json.dumps(vars(ledger)))
        found = self.inside("audit('ledger.json')")
        statuses = ledger.statuses()
        expected = {503} if self.faults() else set()
        logs = "".join(log.read_text() for log in self.folder.glob("*.log"))
        counts = {
            "`verify` failed": self.site.run("verify", check=False).returncode,
            "a request failed": sum(n for s, n in statuses.items() if not 0 < s < 500 and s not in expected),
            "the faults were not felt": bool(expected) and not statuses[503],
            "the database was locked": self.name == "sqlite" and logs.count("OperationalError"),
            "too little was done": not (ledger.edits and ledger.messages and ledger.files),
            **{f"a simulated person broke: {crash}": 1 for crash in ledger.crashes},
        }  # fmt: skip
        return found["breaches"] | {what: n for what, n in counts.items() if n}, found["turns"]


def report(ledger, breaches, turns):
    seconds = sorted(seconds for _, seconds in ledger.answers)
    saved = sum(edit["told"] == "saved" for edit in ledger.edits)
    print(f"  {len(seconds)} requests, by status: {dict(sorted(ledger.statuses().items()))}")
    print(f"  median {statistics.median(seconds):.2f} s, slowest {seconds[-1]:.1f} s")
    print(f"  {saved} of {len(ledger.edits)} edits acknowledged, {len(ledger.files)} downloads")
    print(f"  {len(ledger.messages)} messages acknowledged, and turns ended: {turns}")
    for breach, count in breaches.items():
        print(f"  BREACH: {breach} ({count})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=DRILLS, action="append")
    parser.add_argument("--seconds", type=int, default=120, help="of load in each drill")
    signal.signal(signal.SIGTERM, lambda *args: sys.exit(1))  # So that the servers end too.
    options, unexpected = parser.parse_args(), 0
    for name in options.only or DRILLS:
        print(f"{name}: {DRILLS[name]}", flush=True)
        folder = Path(tempfile.mkdtemp(prefix=f"drill-{name}-"))
        with ExitStack() as stack:
            drill = Drill(name, folder, stack)
            ledger = drill.load(options.seconds)
            breaches, turns = drill.judge(ledger)
        report(ledger, breaches, turns)
        as_expected = bool(breaches) == (name == "control")
        unexpected += not as_expected
        verdict = "failed" if breaches else "passed"
        print(
            f"  {verdict}, {'as it should' if as_expected else 'WRONGLY'}. Logs: {folder}",
            flush=True,
        )
    return unexpected


if __name__ == "__main__":
    sys.exit(main())
