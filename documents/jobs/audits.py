"""Running the six checks on a proposed blueprint, before anyone may approve it."""

import json
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from documents.models import BlueprintProposal
from documents.models.proposals import CHECK_BLUEPRINT
from sources.nudging import nudge

PATIENCE = timedelta(minutes=10)
LEASE = PATIENCE + timedelta(minutes=1)
UNFINISHED = "The checks could not be finished{}. Send it again, and tell an admin if it recurs."


def check(proposal_id: int) -> None:
    """Safe to repeat. A result counts only for the text that was checked."""
    now = timezone.now()
    due = BlueprintProposal.objects.unchecked().filter(pk=proposal_id, check_due_at__lte=now)
    if due.update(check_due_at=now + LEASE):
        proposal = BlueprintProposal.objects.get(pk=proposal_id)
        if proposed := proposal.proposed:
            proposal.record_checks(proposed.digest, gaps_in(proposed.text))


def gaps_in(text: str) -> list[str]:
    """The audit swaps the database and the settings for its own, so it needs a process too."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "proposed.toml")).write_text(text, "utf-8")
        command = [sys.executable, "-m", "docsite", "audit_agent", "--json", f"--file={path}"]
        try:
            done = subprocess.run(command, capture_output=True, timeout=PATIENCE.total_seconds())
            register = json.loads(done.stdout)["register"]
        except subprocess.TimeoutExpired:
            return [UNFINISHED.format(" in ten minutes")]
        except (OSError, ValueError):
            return [UNFINISHED.format("")]
    gaps = [f"{row['title']}: {' '.join(row['gaps'][:3])}" for row in register if not row["ok"]]
    return gaps if register else [UNFINISHED.format("")]


def sweep() -> None:
    due = BlueprintProposal.objects.unchecked().filter(check_due_at__lte=timezone.now())
    for pk in due.values_list("pk", flat=True):
        nudge(CHECK_BLUEPRINT, pk)
