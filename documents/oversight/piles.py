"""Today's work, in piles, for a person's home page and for their digest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Generic, NamedTuple, TypeVar

from django.contrib.auth import get_user_model
from django.db.models import Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone

from documents.models import BlueprintProposal, Delivery, Document, Flag, Review, Sending, Service
from documents.models.document import DocumentQuerySet
from documents.models.proposals import Stage
from documents.models.register import Services, standings
from documents.rules.independence import hands_in, may_have_had_a_hand
from documents.states import ReviewStatus, State
from sources.models import Client, Import, Proposal
from sources.paging import Count
from sources.roles import PREPARERS, STAFF, Role, User, roles_of

M = TypeVar("M", bound=Model)
SHOWN = 6
LOOKED_INTO = 25  # Some tests load a document's contents, so only so many rows take them.
REMEMBERED = timedelta(days=90)  # After this, nobody is reminded of a sending or of a failure.


class Line(NamedTuple):
    title: str
    detail: str
    day: date | datetime | None
    url: str


@dataclass
class Pile(Generic[M]):
    title: str
    url: str  # Where all of it is listed.
    rows: QuerySet[M]
    line: Callable[[M], Line]
    is_urgent: bool = False

    def __post_init__(self) -> None:
        self.count = Count(self.rows)

    @property
    def lines(self) -> list[Line]:
        return [self.line(row) for row in self.rows[:SHOWN]]


def piles_for(user: User) -> list[Pile[Any]]:
    """Those that hold anything."""
    roles = roles_of(user)
    piles = [
        *(preparing(user) if roles & {*PREPARERS} else ()),
        *(reviewing(user, roles) if Role.COMPLIANCE in roles else ()),
        *(administering() if Role.ADMIN in roles else ()),
        *(sent_by(user, roles) if roles else ()),
    ]
    return [each for each in piles if each.count]


# Documents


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
    links = Client.advisers.through.objects.filter(user=OuterRef("adviser"), user__is_active=True)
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


def document_pile(key: str, documents: DocumentQuerySet, user: User, title: str = "") -> Pile[Any]:
    usual, narrow = WORK[key]
    rows = narrow(documents, user).select_related("client", "blueprint").order_by("changed_at")

    def line(document: Document) -> Line:
        what = f"{document.blueprint.title} {document}"
        if key == "unsent" and document.state == State.ISSUED:
            what += ", downloaded but not recorded as sent"
        return Line(str(document.client), what, document.changed_at, document.get_absolute_url())

    url = reverse("documents:list", query={"work": key})
    return Pile(title or usual, url, rows, line, is_urgent=key in ("returned", "changed"))


# Reviews that are due


def service_piles(services: Services, **titles: str) -> Iterator[Pile[Any]]:
    def line(service: Service) -> Line:
        url = reverse("documents:service", args=[service.client.reference])
        said = "Held" if service.held_on else "Invited" if service.invited_on else "Not invited"
        return Line(str(service.client), said, service.due_on, url)

    rows, tests = services.select_related("client").order_by("due_on"), standings()
    for show, title in titles.items():
        url = reverse("documents:register", query={"show": show})
        yield Pile(title, url, rows.filter(tests[show]), line, is_urgent=show == "overdue")


# Each role's


def preparing(user: User) -> Iterator[Pile[Any]]:
    clients = list(Client.objects.prepared_by(user).values_list("pk", flat=True))
    documents = Document.objects.filter(client__in=clients)
    services = Service.objects.filter(client__in=clients)
    is_adviser = Role.ADVISER in roles_of(user)
    yield document_pile("returned", documents, user)
    yield document_pile("mine", documents, user, "" if is_adviser else "With me to prepare")
    yield document_pile("orphaned", documents, user)
    yield from service_piles(
        services,
        overdue="Overdue reviews",
        soon="Reviews due soon",
        held="Held, with no letter issued",
    )
    yield document_pile("changed", documents, user)
    yield document_pile("unsent", documents, user)


def reviewing(user: User, roles: set[Role]) -> Iterator[Pile[Any]]:
    def line(review: Review, day: datetime, url: str) -> Line:
        document = review.document
        return Line(str(document.client), f"{document.blueprint.title} {document}", day, url)

    related = ("document__client", "document__blueprint")
    waiting = Review.objects.waiting().select_related(*related).order_by("submitted_at")
    flags = Flag.objects.filter(status=Flag.Outcome.OPEN).select_related("review")
    if may_have_had_a_hand(user):
        waiting = sifted(waiting, lambda each: user.pk not in hands_in(each.contents()))
        flags = sifted(flags, lambda each: user.pk not in hands_in(each.review.contents()))
    yield Pile(
        "Waiting for review",
        reverse("documents:queue"),
        waiting,
        lambda r: line(r, r.submitted_at, reverse("documents:review", args=[r.document.reference])),
    )
    yield Pile(
        "Source changed after issue",
        url := reverse("documents:flags"),
        flags.select_related(*(f"review__{each}" for each in related)),
        lambda flag: line(flag.review, flag.raised_at, f"{url}?q={flag.review.document}"),
        is_urgent=True,
    )
    yield Pile(
        "Wording and models to approve",
        reverse("sources:wording"),
        Proposal.objects.waiting().exclude(author=user).order_by("pk"),
        lambda each: Line(each.title, "", None, reverse("sources:proposal", args=[each.pk])),
    )
    checked = BlueprintProposal.objects.filter(stage=Stage.WAITING, gaps=[])
    yield proposal_pile("Blueprints to approve", checked.exclude(author=user))
    yield from service_piles(Service.objects.all(), overdue="Overdue reviews in the firm")
    if roles.isdisjoint(PREPARERS):
        approved = Document.objects.filter(state=State.APPROVED)
        pile = document_pile("unsent", approved, user, "Approved and not yet issued")
        pile.url = reverse("documents:list", query={"state": State.APPROVED})
        yield pile


def administering() -> Iterator[Pile[Any]]:
    def line(import_: Import) -> Line:
        who = import_.offered_by or import_.by or import_.via
        return Line(import_.file_name, f"From {who}", import_.created, import_.get_absolute_url())

    url = reverse("sources:imports", query={"show": "attention"})
    imports = Import.objects.select_related("by", "offered_by").defer("report").order_by("pk")
    failed = imports.filter(state=Import.State.FAILED, touched__gt=timezone.now() - timedelta(7))
    yield Pile("Files to confirm", url, imports.filter(state=Import.State.PREVIEW), line)
    yield Pile("Imports that failed this week", url, failed, line, is_urgent=True)
    leavers = get_user_model().objects.filter(is_active=False).values_list("pk", flat=True)
    yield Pile(
        "Clients whose adviser has left",
        reverse("sources:clients", query={"show": "unassigned"}),
        Client.objects.of_advisers(list(leavers)).in_use().unassigned().order_by("name"),
        lambda each: Line(str(each), each.reference, None, each.get_absolute_url()),
        is_urgent=True,
    )


def sent_by(user: User, roles: set[Role]) -> Iterator[Pile[Any]]:
    """What this person sent off, and has come back."""

    def line(delivery: Delivery) -> Line:
        document = delivery.review.document
        return Line(str(document), "", delivery.requested_at, document.get_absolute_url())

    failed = Delivery.objects.filter(
        requested_by=user,
        status=Delivery.Status.FAILED,
        requested_at__gt=timezone.now() - REMEMBERED,
    )
    rows = failed.select_related("review__document").order_by("pk")
    yield Pile("Could not be delivered", reverse("documents:list"), rows, line, is_urgent=True)
    if roles & {*STAFF}:
        own = BlueprintProposal.objects.filter(author=user)
        stopped = own.filter(stage=Stage.WAITING, gaps__isnull=False).exclude(gaps=[])
        back = own.filter(stage=Stage.EDITING).exclude(comment="")
        yield proposal_pile("Blueprints that have come back", stopped | back)


def proposal_pile(title: str, proposals: QuerySet[BlueprintProposal]) -> Pile[Any]:
    return Pile(
        title,
        reverse("documents:blueprints"),
        proposals.order_by("pk"),
        lambda each: Line(str(each), "", each.changed_at, each.get_absolute_url()),
    )
