"""Today's work, in piles, for a person's home page and for their digest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Generic, NamedTuple, TypeVar

from django.contrib.auth import get_user_model
from django.db.models import Model, QuerySet
from django.urls import reverse
from django.utils import timezone

from documents.models import BlueprintProposal, Delivery, Document, Flag, Review, Service
from documents.models.document import DocumentQuerySet
from documents.models.proposals import Stage
from documents.models.register import Services, standings
from documents.oversight.work import REMEMBERED, WORK, sifted
from documents.rules.independence import hands_in, may_have_had_a_hand
from documents.states import State
from sources.models import Client, Import, Proposal
from sources.paging import Count
from sources.roles import PREPARERS, STAFF, Role, User, holders_of, roles_of

M = TypeVar("M", bound=Model)
SHOWN = 6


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
    others = get_user_model().objects.exclude(pk__in=holders_of(Role.ADVISER))
    leavers = others.values_list("pk", flat=True)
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
