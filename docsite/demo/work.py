"""What the invented firm's people have done so far, which leaves a document in every state."""

from datetime import date, timedelta
from decimal import Decimal

from docsite.demo.files import days_ago
from docsite.models import User
from documents.actors import Actor, Reason
from documents.models import Document, Review
from sources.cells import Cell
from sources.models import Client, Record

People = dict[str, User]


def last_year(people: People) -> None:
    issue(review_for("HH-1002", days_ago(365)), people)


def this_year(people: People) -> None:
    start("annual-review", "HH-1001")
    submit(review_for("HH-1002", days_ago(0)))
    issue(start("costs-statement", "CL-1005"), people)
    approve(report_for("CL-1006"), people)
    submit(start("suitability-record", "CL-1007"))
    start("suitability-record", "CL-1011")

    returned, reviewer = submit(review_for("CL-1008", days_ago(0))), Actor(people["compliance"])
    returned.comment_on(
        returned.digest, "reason@K-7855", "Say how this bears on selling the business.", by=reviewer
    )
    returned.return_to_adviser(
        returned.digest, "Nearly there. The reason needs to be his own.", by=reviewer
    )

    cancelled = start("suitability-report", "CL-1012")
    cancelled.cancel(by=Actor(cancelled.adviser))

    start("suitability-record", "CL-1009")
    charge = Record.objects.filter(record_id="CHG-H-20788").latest("as_of")
    corrected = Cell("advice_fee_pct", "0.45", "0.45", "advice_fee", "%")
    charge.restate([corrected], "The fee agreement says 0.45%.", by=people["admin"])


def start(blueprint: str, reference: str, as_at: date | None = None) -> Document:
    client = Client.objects.get(reference=reference)
    by = Actor(client.advisers.get())
    document = Document.objects.start(blueprint, client, by=by, as_at=as_at)
    document.fill_from_sources(by=by)
    return document


def review_for(reference: str, as_at: date) -> Document:
    document = start("annual-review", reference, as_at)
    return write_review(document, as_at + timedelta(days=365), Actor(document.adviser))


def write_review(document: Document, next_review: date, by: Actor) -> Document:
    written: dict[str, str | date] = {"next_review": next_review}
    for account in document.contents().subjects_of("account"):
        document.choose_option(
            f"verdict@{account.reference}", "still_suitable", Reason.ADVISER_REQUEST, by=by
        )
        written[f"reason@{account.reference}"] = (
            "At {closing_value}, this account is on course for what you want it to do. "
            "You have {time_horizon} before you need it, "
            "and its mix of funds is the one we agreed."
        )
        written[f"drawback@{account.reference}"] = (
            "The property fund can be slow to sell, so that part may not be there at short notice."
        )
    document.write_statements(written, by=by)
    return document


def report_for(reference: str) -> Document:
    document = start("suitability-report", reference)
    by = Actor(document.adviser)
    document.choose_option("action@R1", "invest", Reason.ADVISER_REQUEST, by=by)
    document.choose_option("reviews", "yearly", Reason.ADVISER_REQUEST, by=by)
    document.point_field_at_record(
        "clause@R1", "disclosure-library", "WHY-ADVENTUROUS", "text", Reason.ADVISER_REQUEST, by=by
    )
    document.write_statements(
        {
            "meeting_date": days_ago(20),
            "scope": "You asked what to do with your inheritance. We have not looked at insurance.",
            "product@R1": "Kestrel personal pension",
            "amount@R1": Decimal("30000"),
            "reason@R1": (
                "You will not need this money before you stop work, so you can lock it away. "
                "Putting {amount} into a pension leaves the rest of the inheritance as a reserve."
            ),
            "drawback@R1": "You cannot take the money out until you reach the minimum pension age.",
            "alternatives@R1": "We set aside your ISA, because your regular savings fill it.",
            "first_cost@R1": Decimal("450"),
            "yearly_rate@R1": Decimal("0.97"),
        },
        by=by,
    )
    return document


def submit(document: Document) -> Review:
    return document.submit(by=Actor(document.adviser))


def approve(document: Document, people: People) -> None:
    review = submit(document)
    review.approve(review.digest, by=Actor(people["compliance"]))


def issue(document: Document, people: People) -> None:
    approve(document, people)
    document.export("client", "md", by=Actor(document.adviser))
