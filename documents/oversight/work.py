"""Which documents are waiting for someone, and why."""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.db.models import Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from documents.models import Flag, Review, Sending
from documents.models.document import DocumentQuerySet
from documents.states import ReviewStatus, State
from sources.models import Client
from sources.roles import Role, User, holders_of

M = TypeVar("M", bound=Model)
LOOKED_INTO = 25  # Some tests load a document's contents, so only so many rows take them.
REMEMBERED = timedelta(days=90)  # After this, nobody is reminded of a sending or of a failure.


def with_last_review(documents: DocumentQuerySet) -> DocumentQuerySet:
    last = Review.objects.filter(document=OuterRef("pk")).order_by("-pk")
    return documents.annotate(
        last_status=Subquery(last.values("status")[:1]),
        last_sent_back=Subquery(last.values("sent_back")[:1]),
    )


def returned(documents: DocumentQuerySet, user: User) -> DocumentQuerySet:
    """One that has been handed on is in its holder's pile, and its adviser still sees it here."""
    drafts = documents.filter(Q(holder=None) | Q(adviser=user), state=State.DRAFT)
    drafts = with_last_review(drafts.exclude(holder=user))
    return drafts.filter(Q(last_status=ReviewStatus.RETURNED) | Q(last_sent_back__isnull=False))


def with_me(documents: DocumentQuerySet, user: User) -> DocumentQuerySet:
    """With those that were in the hands of someone who has left."""
    return documents.filter(Q(holder=user) | Q(holder__is_active=False))


def without_a_signer(documents: DocumentQuerySet, user: User) -> DocumentQuerySet:
    links = Client.advisers.through.objects.filter(
        user=OuterRef("adviser"), user__in=holders_of(Role.ADVISER)
    )
    theirs = Q(client=OuterRef("client")) | Q(client=OuterRef("client__household"))
    return documents.filter(~Exists(links.filter(theirs)), state=State.DRAFT)


def source_changed(documents: DocumentQuerySet, user: User) -> DocumentQuerySet:
    drafts = with_last_review(documents.filter(state=State.DRAFT)).with_alarms()
    restated = drafts.filter(Q(last_status=ReviewStatus.RESTATED))
    doubted = drafts.filter(Q(cites_older__isnull=False))
    broken = sifted(doubted.readable().order_by("pk"), lambda each: bool(each.contents().broken))
    flags = Flag.objects.filter(
        review__document=OuterRef("pk"),
        review__version=OuterRef("version"),
        status__in=[Flag.Outcome.OPEN, Flag.Outcome.CORRECTION],
    )
    flagged = documents.filter(Exists(flags), state=State.ISSUED)
    found = (each.values_list("pk", flat=True) for each in (restated, broken, flagged))
    return documents.filter(pk__in=[pk for each in found for pk in each])


def unsent(documents: DocumentQuerySet, user: User) -> DocumentQuerySet:
    sent = Sending.objects.filter(
        review__document=OuterRef("pk"), review__version=OuterRef("version")
    )
    lately = Q(state=State.ISSUED, changed_at__gt=timezone.now() - REMEMBERED) & ~Exists(sent)
    return documents.filter(Q(state=State.APPROVED) | lately)


# The list of documents can be narrowed to each of these.
WORK = {
    "returned": ("Returned", returned),
    "mine": ("Handed to me", with_me),
    "orphaned": ("Their adviser has gone", without_a_signer),
    "changed": ("Source changed", source_changed),
    "unsent": ("Approved and not yet sent", unsent),
}


def sifted(rows: QuerySet[M], belongs: Callable[[M], bool]) -> QuerySet[M]:
    return rows.exclude(pk__in=[row.pk for row in rows[:LOOKED_INTO] if not belongs(row)])
