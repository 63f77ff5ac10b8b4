"""What a changed record does to the documents that cite it.

The gate never waits for this: it reads the records itself. This tells people.
"""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from documents.models import Bookmark, Document, Field, Flag, Subject
from documents.models.document import DocumentQuerySet
from documents.states import SUBMITTED, ReviewStatus, State
from sources.actions import Action
from sources.kinds import Kind
from sources.locks import hold_records_still
from sources.models import Account, AuditEvent, Client, Detail, DetailChange, Record

# The chains in which a change that can break a citation is logged.
CHAINS = ("record", "import", "account", "client")
EVENTS_AT_ONCE = 500
RECHECKS_AT_ONCE = 200
PAST_DRAFTING = Q(state__in=SUBMITTED) | Q(version__gt=1)


def citing(records: QuerySet[Record]) -> DocumentQuerySet:
    """The documents that cite these, or did before their present version was started."""
    instruments = records.filter(kind=Kind.INSTRUMENT).values("record_id")
    classified = Record.objects.filter(instrument__in=instruments if instruments.exists() else [])
    costs = records.filter(kind=Kind.COST)
    # A period's lines are added together, so each of them bears on the others.
    beside = Record.objects.filter(
        kind=Kind.COST, account__in=costs.values("account"), as_of__in=costs.values("as_of")
    )
    found = []
    for fields in (Field.objects.all(), Field.history.filter(document__version__gt=1)):
        found += [fields.filter(record__in=each.values("pk")) for each in (records, beside)]
        for valuations in (records.values("valuation"), classified.values("valuation")):
            positions = Record.objects.filter(valuation__in=valuations).values("pk")
            found += [
                fields.filter(rows__isnull=False, record__in=valuations),
                fields.filter(parts__isnull=False, record__in=positions),
            ]
    first, *others = (each.order_by().values("document") for each in found)
    return Document.objects.filter(pk__in=first.union(*others))


def naming(ids: dict[str, list[int]]) -> DocumentQuerySet:
    """The documents that name, or should name, a person or an account that may have changed."""
    imported = DetailChange.objects.filter(batch__in=ids["import"])
    moved = imported.filter(detail=Detail.OWNERS).values("account")
    gaining = Client.objects.filter(Q(accounts__in=ids["account"]) | Q(accounts__in=moved))
    first, *others = (
        Subject.objects.filter(**{f"{party}__in": each}).order_by().values("document")
        for party in ("client", "account")
        for each in (ids[party], imported.values(party))
    )
    theirs = [
        Document.objects.filter(client__in=gaining.values(each)).values("pk")
        for each in ("pk", "household")
    ]
    return Document.objects.filter(pk__in=first.union(*others, *theirs))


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
        ids: dict[str, list[int]] = defaultdict(list)
        for chain, _, pk in (subject.partition(":") for subject in subjects):
            if chain in CHAINS and pk.isdecimal():
                ids[chain].append(int(pk))
        if ids:
            for document in (citing(records_of(**ids)) | naming(ids)).filter(PAST_DRAFTING):
                follow(document)
        Bookmark.objects.filter(table="audit", position__lt=last).update(position=last)


def recheck() -> None:
    """After an upgrade, go back through the documents from the bookmark that it left."""
    if bookmark := Bookmark.objects.filter(table="documents").first():
        waiting = Document.objects.filter(PAST_DRAFTING, pk__lte=bookmark.position)
        for document in (some := list(waiting.order_by("-pk")[:RECHECKS_AT_ONCE])):
            follow(document)
        mark = Bookmark.objects.filter(table="documents")
        mark.update(position=some[-1].pk - 1) if some else mark.delete()


@transaction.atomic
def follow(document: Document) -> None:
    hold_records_still()
    document.lock()
    if review := document.last_issued():
        issued = document.as_issued(review)
        Flag.objects.close_superseded_by(review)
        Flag.objects.keep_up(review, issued.faults)
    waiting = document.state in (State.IN_REVIEW, State.APPROVED)
    if waiting and not document.is_being_delivered and document.contents().faults:
        document.end_review(Action.SENT_BACK, ReviewStatus.RESTATED, None)
