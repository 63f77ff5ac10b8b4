"""What a changed record does to the documents that cite it.

The gate never waits for this: it reads the records itself. This tells people.
"""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.urls import reverse

from documents.contents import Contents
from documents.models import Bookmark, Document, Field
from documents.models.document import DocumentQuerySet
from documents.output import mail
from documents.rules.independence import eligible_reviewers
from documents.states import SUBMITTED, ReviewStatus, State
from sources.actions import Action
from sources.kinds import Kind
from sources.locks import hold_records_still
from sources.models import Account, AuditEvent, Record

# The chains in which a change that can break a citation is logged.
CHAINS = ("record", "import", "account", "client")
EVENTS_AT_ONCE = 500


def citing(records: QuerySet[Record]) -> DocumentQuerySet:
    """The documents that cite these. A table cites the valuation of its positions."""
    instruments = records.filter(kind=Kind.INSTRUMENT).values("record_id")
    classified = Record.objects.filter(instrument__in=instruments if instruments.exists() else [])
    tables = Field.objects.filter(rows__isnull=False)
    documents = (
        Field.objects.filter(record__in=records.values("pk"))
        .values("document")
        .union(
            tables.filter(record__in=records.values("valuation")).values("document"),
            tables.filter(record__in=classified.values("valuation")).values("document"),
        )
    )
    return Document.objects.filter(pk__in=documents)


def records_of(**ids: list[int]) -> QuerySet[Record]:
    """The records that these touch, by `record`, `valuation`, `import`, `account` or `client`."""
    ids = defaultdict(list, ids)
    accounts = Account.objects.filter(owners__in=ids["client"]).values("pk")
    parts: list[QuerySet[Any, Any]] = [
        Record.objects.filter(valuation__in=ids["valuation"]).values("pk"),
        Record.history.filter(batch__in=ids["import"]).order_by().values("id"),
        Record.objects.filter(account__in=ids["account"]).values("pk"),
        Record.objects.filter(client__in=ids["client"]).values("pk"),
        Record.objects.filter(account__in=accounts).values("pk"),
    ]
    named = Record.objects.filter(pk__in=ids["record"] + ids["valuation"]).values("pk")
    return Record.objects.filter(pk__in=named.union(*parts))


def follow_changes() -> None:
    """Read the audit log on from the bookmark. Safe to repeat, and to run twice at once."""
    while True:
        with transaction.atomic():
            # Under this lock no change is in flight, so none can commit behind the bookmark.
            hold_records_still()
            position = Bookmark.objects.get_or_create(table="audit")[0].position
            unread = AuditEvent.objects.filter(pk__gt=position).order_by("pk")[:EVENTS_AT_ONCE]
            last = unread.aggregate(last=Max("pk"))["last"]
            subjects = set(unread.values_list("subject", flat=True))
        if last is None:
            return
        ids = defaultdict(list)
        for chain, _, pk in (subject.partition(":") for subject in subjects):
            if chain in CHAINS and pk.isdecimal():
                ids[chain].append(int(pk))
        if ids:
            for document in citing(records_of(**ids)).filter(
                Q(state__in=SUBMITTED) | Q(version__gt=1)
            ):
                follow(document)
        Bookmark.objects.filter(table="audit", position__lt=last).update(position=last)


@transaction.atomic
def follow(document: Document) -> None:
    hold_records_still()
    document.lock()
    contents = document.contents()
    if not contents.broken:
        return
    flag_last_issue(document, contents)
    if document.state in (State.IN_REVIEW, State.APPROVED):
        document.end_review(Action.SENT_BACK, ReviewStatus.RESTATED, None)
        document.tell_advisers("is back with you, because a source was restated")


def flag_last_issue(document: Document, contents: Contents) -> None:
    review = document.reviews.issued().last()
    if review is None:
        return
    known = [each for flag in review.flags.all() for each in flag.differences]
    differences = [
        {"key": e.key, "title": e.title, "record": e.stored.record_id, "broken": e.broken}
        for e in contents.broken
        if e.stored.edition <= review.frozen["edition"]
    ]
    if any(each not in known for each in differences):
        flag = review.flags.create(differences=differences)
        fields = [each["key"] for each in differences]
        document.log(Action.FLAGGED, None, review=review.number, flag=flag.pk, fields=fields)
        news = f"{document} was issued, and a source has been restated"
        mail.tell(eligible_reviewers(contents), news, reverse("documents:flags"))
