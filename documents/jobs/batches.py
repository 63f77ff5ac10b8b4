"""Work on many drafts in one action, done by the worker."""

from collections.abc import Iterable
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from documents.models import Batch, BatchItem, Document, Field
from documents.states import State
from sources.kinds import Kind
from sources.models import Client, Record
from sources.nudging import nudge
from sources.roles import User

RUN_ITEM = "documents.batches.run_item"  # Messages that are already queued use this name.
PATIENCE = timedelta(minutes=5)


def sweep_batches() -> None:
    stuck = BatchItem.objects.filter(done=False, nudged_at__lt=timezone.now() - PATIENCE)
    ids = list(stuck.values_list("pk", flat=True)[:1000])
    BatchItem.objects.filter(pk__in=ids).update(nudged_at=timezone.now())
    for item_id in ids:
        nudge(RUN_ITEM, item_id)


def queue(items: Iterable[BatchItem]) -> None:
    for item in BatchItem.objects.bulk_create(items):
        nudge(RUN_ITEM, item.pk)


@transaction.atomic
def start_many(blueprint: str, clients: Iterable[Client], as_at: date, adviser: User) -> Batch:
    batch = Batch.objects.create(blueprint=blueprint, as_at=as_at, adviser=adviser)
    queue(BatchItem(batch=batch, client=client) for client in clients)
    return batch


@transaction.atomic
def refresh_drafts(adviser: User) -> Batch:
    batch = Batch.objects.create(as_at=timezone.localdate(), adviser=adviser)
    queue(
        BatchItem(batch=batch, client_id=draft.client_id, document=draft)
        for draft in drafts_of(adviser)
    )
    return batch


def drafts_of(adviser: User) -> QuerySet[Document]:
    return Document.objects.filter(client__in=Client.objects.advised_by(adviser), state=State.DRAFT)


def drafts_with_old_wording(adviser: User) -> int:
    wording = Record.objects.current().filter(kind=Kind.WORDING)
    later = wording.filter(
        source=OuterRef("source"), record_id=OuterRef("record_id"), as_of__gt=OuterRef("as_of")
    )
    succeeded = list(wording.filter(Exists(later)).values_list("pk", flat=True))
    if not succeeded:
        return 0
    return (
        drafts_of(adviser)
        .filter(Exists(Field.objects.filter(document=OuterRef("pk"), record__in=succeeded)))
        .count()
    )
