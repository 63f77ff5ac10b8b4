"""Runs inside the installation: makes the drill's invented firm, and audits it afterwards."""

import json
from collections import Counter
from pathlib import Path

from django.test import Client as Browser

from agent.models import Call, Turn
from documents.models import Document, Export, Typesetting
from documents.models.fields import Field
from documents.states import TRANSITIONS, State
from sources.models import AuditEvent
from sources.roles import Role
from tests.conftest import person
from tests.drills.people import FIELD
from tests.factories import make_client, make_draft

DOCUMENTS, REVIEWERS = 20, 10


def session_of(user):
    browser = Browser()
    browser.force_login(user)
    return browser.cookies["sessionid"].value


def make():
    """Two advisers share each document, so that their edits really collide."""
    advisers = []
    for number in range(DOCUMENTS):
        pair = [person(f"{side}{number}", f"Adviser {side}{number}", Role.ADVISER) for side in "ab"]
        client = make_client(pair[0], f"CL-{number}", f"Client {number}", f"PF-{number}")
        client.advisers.add(pair[1])
        reference = make_draft(pair[0], client).reference
        advisers += [(session_of(adviser), reference) for adviser in pair]
    reviewers = [person(f"r{n}", f"Reviewer {n}", Role.COMPLIANCE) for n in range(REVIEWERS)]
    print(json.dumps({"advisers": advisers, "reviewers": list(map(session_of, reviewers))}))


def unfinished_jobs():
    return Turn.objects.all().active().count() + Typesetting.objects.count()


def audit(ledger_file):
    """Compares what people were told with what is stored, and prints every breach."""
    ledger = json.loads(Path(ledger_file).read_text())
    breaches = [
        *lost_or_repeated_edits(ledger["edits"]),
        *lost_or_repeated_turns(ledger["messages"]),
        *unapproved_files(ledger["files"]),
        *(breach for document in Document.objects.all() for breach in impossible_history(document)),
        *["a job is stuck"] * unfinished_jobs(),
    ]
    turns = Counter(problem or "done" for problem in Turn.objects.values_list("problem", flat=True))
    print(json.dumps({"breaches": Counter(breaches), "turns": turns}))


def lost_or_repeated_edits(edits):
    """An edit whose answer never came may be there once, or not at all."""
    for edit in edits:
        history = Field.history.filter(document__reference=edit["reference"])
        unseen = history.filter(key=FIELD, edition__gt=edit["seen"])
        rows = list(history.filter(note=edit["note"]))
        # Someone who makes the choice that another has just made is told that it is saved already.
        same = unseen.filter(value=edit["option"], history_date__lte=edit["by"])
        saved = [0, 1] if same.exists() else [1]
        if len(rows) not in {"saved": saved, "refused": [0], "unknown": [0, 1]}[edit["told"]]:
            yield f"an edit reported as {edit['told']} is stored {len(rows)} times"
        for row in rows:
            rivals = history.filter(edition=row.edition)
            if unseen.filter(edition__lt=row.edition).exists() or rivals.count() > 1:
                yield "an edit overwrote a change that its author had not seen"


def lost_or_repeated_turns(keys):
    for key in keys:
        if Turn.objects.filter(key=key).count() != 1:
            yield "an acknowledged message is not there once"
    results = Call.objects.filter(result__isnull=False).values_list("result", flat=True)
    reported = sum(len(result.get("changed", [])) for result in results)
    if reported != Field.history.filter(by_assistant=True).count():
        yield "the assistant's changes differ from those that it reported"


def unapproved_files(hashes):
    logged = Counter(event.data["sha256"] for event in AuditEvent.objects.filter(action="exported"))
    for sha256, times in Counter(hashes).items():
        if not Export.objects.filter(sha256=sha256, review__status="approved").exists():
            yield "a file left that nobody approved"
        if logged[sha256] < times:
            yield "a download was not logged"


def impossible_history(document):
    """Replays the document's log against the state table."""
    state = State.DRAFT
    for event in AuditEvent.objects.filter(subject=f"document:{document}").order_by("sequence"):
        if event.action in TRANSITIONS:
            allowed, after = TRANSITIONS[event.action]
            if state not in allowed:
                yield "a document changed state out of turn"
            state = after
        elif event.action == "exported" and state not in {State.APPROVED, State.ISSUED}:
            yield "a file left without a standing approval"
        elif event.action != "refused" and "fields" in event.data and state != State.DRAFT:
            yield "a field changed after it was submitted"
    if state != document.state:
        yield "a document's state is not what its log says"
