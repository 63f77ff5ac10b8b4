"""A year of ongoing reviews for the register and the reports, each done as if on its own day."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta, tzinfo
from importlib.resources import files as resources
from itertools import cycle, groupby
from typing import Any, Self
from unittest.mock import patch

from django.utils import timezone

from docsite.demo import files, work
from docsite.demo.files import days_ago, store
from docsite.demo.work import People
from documents.actors import Actor
from documents.choices import Answer, Grade, Step
from documents.jobs.register_imports import RegisterImport
from documents.models import Checklist, Document, Service, Shelf
from documents.rules.file_check import Assessment
from documents.rules.schedule import add_months
from sources.installed import CUSTODIAN
from sources.models import Client

YEAR = tomllib.loads(resources("docsite.demo").joinpath("history.toml").read_text("utf-8"))
CLIENTS: dict[str, Any] = {
    reference: life | client
    for (reference, client), life in zip(YEAR["clients"].items(), cycle(YEAR["lives"]))
}
# Files come only now and then, so some letters rest on a valuation that a reviewer must accept.
DAYS_BETWEEN_FILES = 115


@contextmanager
def back_then(days: float) -> Iterator[None]:
    """Turn Django's clock back. Only the demo may: everything that is logged bears its time."""

    class Then(datetime):
        @classmethod
        def now(cls, tz: tzinfo | None = None) -> Self:
            return datetime.now(tz) - timedelta(days=days)  # type: ignore[return-value]

    with patch.object(timezone, "datetime", Then):
        yield


def live_the_year(people: People) -> None:
    with back_then(365):
        blueprint = Shelf().named("annual-review").spec
        Checklist.objects.save_version(blueprint, YEAR["checklist"], by=Actor(people["compliance"]))
    for batch, some in groupby(
        CLIENTS.items(), lambda e: max(e[1]["due"], 0) // DAYS_BETWEEN_FILES
    ):
        clients = dict(some)
        arrived = max(each["due"] for each in clients.values()) + 31
        take_on(clients, arrived, people)
        if not batch:
            with back_then(8):
                import_figures({k: v for k, v in clients.items() if v["due"] < 20}, people)
        for reference, client in clients.items():
            see_to(Client.objects.get(reference=reference), client, people)
    Service.objects.work_out(list(Service.objects.values_list("pk", flat=True)))


def take_on(clients: dict[str, Any], days: int, people: People) -> None:
    rows = [
        f'{reference},12,"{each.get("fee", "0.5%")}",{add_months(days_ago(each["due"]), -12)}'
        for reference, each in clients.items()
    ]
    with back_then(days):
        import_figures(clients, people)
        answers = {"responses": list(files.answers(clients, 0))}
        store(
            *files.as_file("fact-finds", "advice-factfind", days_ago(0), answers), people["admin"]
        )
        sheet = "\n".join(["Client,Interval,Fee,Last review", *rows]).encode()
        reading = RegisterImport(sheet, "services.csv", by=Actor(people["admin"]))
        if not reading.store():
            raise ValueError(f"The demo’s register did not import: {' '.join(reading.problems)}")


def import_figures(clients: dict[str, Any], people: People) -> None:
    rows: files.Rows = defaultdict(list)
    for reference, client in clients.items():
        held = {"owners": [reference], "provider": "Harbour", "wrapper": "ISA"}
        account, held["total"] = f"H-3{reference[-4:]}", client["total"]
        for name, row in files.account_rows(account, held, clients, days_ago(0), 0):
            rows[name].append({"account": account} | row)
    store(*files.as_file("harbour", CUSTODIAN, days_ago(0), rows), people["admin"])


def see_to(client: Client, story: dict[str, Any], people: People) -> None:
    due, came = story["due"], story["came"]
    adviser = Actor(people[story.get("adviser", "adviser")])
    preparer = Actor(people["paraplanner"]) if story.get("prepared") else adviser

    def record(step: str, days: int) -> None:
        with back_then(days):
            Service.objects.record(client, step, days_ago(0), by=adviser)

    if came != "nothing":
        record(Step.INVITED, max(due + 28, 2))
    if came in (Step.DECLINED, Step.NO_REPLY):
        record(came, due + 3)
    elif came == "handed over":
        with back_then(1):
            by = Actor(people["paraplanner"])
            prepare(client, by).hand_to(adviser.user, "She may ask about her ISA’s cash.", by=by)
    elif came == "letter":
        record(Step.HELD, due)
        with back_then(due):
            document = prepare(client, preparer)
            if preparer != adviser:
                document.hand_to(adviser.user, by=preparer)
                document.attest_draft(by=adviser)
        see_through(document, story, people)


def prepare(client: Client, by: Actor) -> Document:
    document = Document.objects.start("annual-review", client, by=by)
    document.fill_from_sources(by=by)
    return work.write_review(document, add_months(document.as_at, 12), by)


def see_through(document: Document, story: dict[str, Any], people: People) -> None:
    days, wait, adviser = story["due"] - 0.01, story["waited"] / 24, Actor(document.adviser)
    reviewer = Actor(people["compliance" if story["due"] % 3 else "compliance2"])
    answers = dict.fromkeys(YEAR["checklist"], Answer.YES)
    if reasons := story.get("returned"):
        with back_then(days):
            review = work.submit(document)
        with back_then(days := days - wait):
            doubted = YEAR["checklist"][0 if "client_facts" in reasons else 2]
            check = Assessment(answers | {doubted: Answer.NO}, Grade.UNCLEAR, reasons)
            review.return_to_adviser(
                review.digest, "Say more of this year.", by=reviewer, check=check
            )
        with back_then(days := days - 1):
            changed = "You told us that your work, your home and your plans are as they were."
            document.write_statements({"what_changed": changed}, by=adviser)
    with back_then(days):
        review = work.submit(document)
    with back_then(days := days - wait):
        accepted = {each.id: "It is the provider’s latest." for each in document.findings()}
        check = Assessment(answers, story.get("grade", Grade.SUITABLE))
        review.approve(review.digest, by=reviewer, accepted=accepted, check=check)
    with back_then(days - 1):
        document.export("client", "md", by=adviser)
        document.record_sending(days_ago(0), "post", by=adviser)
