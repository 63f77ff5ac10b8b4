"""Remove or invert each guard in turn, and find a test that notices. No file is changed.

A first run notes which tests meet each guard. Each mutant is then tried on those alone.
"""

import argparse
import signal
import sys
import time
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

from tests.mutation.mutants import Switchboard

# Module: the functions to mutate, or all of them.
TARGETS = {
    "agent.permissions": (),
    "agent.tools.dispatcher": (),
    "documents.guards": (),
    "documents.editing": (
        "choose_option",
        "clear_field",
        "find_record",
        "require_fit",
        "require_negotiated",
        "require_option",
    ),
    "documents.contents.library": ("owns", "named"),
    "documents.contents.slots": ("misfit", "meets_conditions", "wrong_owner"),
    "documents.reviewing.submitting": (
        "refuse_findings",
        "require_nothing_blocking",
        "require_submittable",
        "advising",
        "submit",
    ),
    "documents.reviewing.deciding": (
        "require_compliance",
        "require_independent",
        "require_standing",
        "reviewing",
        "require_accepted",
        "approve",
    ),
    "documents.models.reviews": ("intact",),
    "documents.exporting.gate": (),
    "documents.exporting.files": ("read",),
}
# The audit is left out, so that the tests must hold without it. So are other processes.
TESTS = ["tests/agent", "tests/documents", "tests/reviews", "--ignore=tests/agent/test_audit.py"]
TESTS += ["-k", "not (demo or state_machine or stays_text or faults or pdf or seal)"]
EXPLAINED = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text("utf-8"))
MOST_TESTS, SECONDS_A_TEST = 30, 60


def passes(item):
    signal.alarm(SECONDS_A_TEST)
    try:
        reports = runtestprotocol(item, log=False, nextitem=item.session)
    finally:
        signal.alarm(0)
    return not any(report.failed for report in reports)


def commits(item):
    marker = item.get_closest_marker("django_db")
    return "transactional_db" in item.fixturenames or (marker and marker.kwargs.get("transaction"))


class Mutation:
    def __init__(self, modules):
        self.modules, self.board, self.succeeded = modules, Switchboard(), False

    def pytest_runtestloop(self, session):
        signal.signal(signal.SIGALRM, lambda *_: pytest.fail("It never finished."))
        for module in self.modules:
            self.board.rewrite(module, TARGETS[module])
        tests = self.tests_by_mutant([item for item in session.items if not commits(item)])
        survivors = [str(m) for m in self.board.mutants if not self.is_noticed(m, tests[m])]
        for survivor in survivors:
            print(f"survived  {survivor}\n          {EXPLAINED.get(survivor, 'NOT EXPLAINED')}")
        unexplained, total = set(survivors) - set(EXPLAINED), len(self.board.mutants)
        print(f"{total} mutants, {total - len(survivors)} noticed, {len(unexplained)} unexplained")
        self.succeeded = not unexplained
        return True

    def tests_by_mutant(self, items):
        """Those in which the guard decided something come first, and the quickest of them."""
        ranked = defaultdict(list)
        for item in items:
            self.board.reached, self.board.decisive, began = set(), set(), time.monotonic()
            if not passes(item):
                print(f"left out, as it fails with no mutant: {item.nodeid}")
                continue
            for mutant in self.board.reached | self.board.decisive:
                rank = mutant not in self.board.decisive, time.monotonic() - began
                ranked[mutant].append((rank, item))
        order = {m: sorted(found, key=lambda each: each[0]) for m, found in ranked.items()}
        return defaultdict(list, {m: [item for _, item in found] for m, found in order.items()})

    def is_noticed(self, mutant, items):
        # Tests that were written for a guard are in this file, and may be among the slowest.
        aimed = [item for item in items[MOST_TESTS:] if item.path.name == "test_guards.py"]
        for item in items[:MOST_TESTS] + aimed:
            self.board.active = mutant
            failed = not passes(item)
            self.board.active = None
            if failed and passes(item):  # It must be the mutant that made it fail.
                return True
        return False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("--module", action="append", choices=TARGETS, help="only this one")
    mutation = Mutation(parser.parse_args().module or TARGETS)
    pytest.main([*TESTS, "-qq", "--tb=no", "--disable-warnings"], plugins=[mutation])
    sys.exit(not mutation.succeeded)
