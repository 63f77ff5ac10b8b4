"""The review queue."""

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from documents.forms.reviewing import QueueFilter
from documents.models import Flag, Review, StoredBlueprint
from documents.rules.independence import hands_in, may_have_had_a_hand
from documents.states import ReviewStatus
from documents.views.downloads import spreadsheet
from sources.models import Proposal
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, role_required
from sources.search import search

VIEWS = {
    "": "Waiting",
    "unclaimed": "Unclaimed",
    "mine": "Claimed by me",
    "approved": "Approved",
    "returned": "Returned",
    "all": "All reviews",
}
SORTS = {
    "age": "submitted_at",
    "client": "document__client__name",
    "reference": "document__reference",
    "findings": "findings_count",
}
SEARCHED = (
    *("document__reference", "document__client__name", "document__client__reference"),
    *("submitted_by__first_name", "submitted_by__last_name"),
)


def filtered(request: SignedInRequest) -> QuerySet[Review]:
    asked, waiting = QueueFilter.read(request.GET), Review.objects.waiting()
    views = {
        "unclaimed": waiting.filter(claimed_by=None),
        "mine": waiting.filter(claimed_by=request.user),
        "approved": Review.objects.filter(status=ReviewStatus.APPROVED),
        "returned": Review.objects.filter(status=ReviewStatus.RETURNED),
        "all": Review.objects.all(),
    }
    reviews = views.get(asked["view"], waiting).select_related(
        "document__client", "document__blueprint", "submitted_by", "claimed_by", "referral", "issue"
    )
    if asked["kind"]:
        reviews = reviews.filter(document__blueprint__name=asked["kind"])
    return search(request, reviews, *SEARCHED)


@role_required(Role.COMPLIANCE)
def queue(request: SignedInRequest) -> HttpResponse:
    later = Review.objects.filter(document=OuterRef("document"), number__gt=OuterRef("number"))
    page = page_of(request, filtered(request).annotate(replaced=Exists(later)), SORTS)
    waiting = [review for review in page if review.status == ReviewStatus.OPEN]
    own_work = [
        review
        for review in (waiting if may_have_had_a_hand(request.user) else [])
        if request.user.pk in hands_in(review.document.contents())
    ]
    free = (r for r in waiting if r not in own_work and r.claimed_by_id in (None, request.user.pk))
    context = {
        "page": page,
        "own_work": own_work,
        # What they have claimed comes first, and then what has waited longest.
        "next": None
        if request.GET
        else min(free, key=lambda r: r.claimed_by_id is None, default=None),
        "views": VIEWS.items(),
        "kinds": dict(StoredBlueprint.objects.values_list("name", "title")).items(),
        "open_flags": Flag.objects.filter(status=Flag.Outcome.OPEN).count(),
        "wordings": Proposal.objects.waiting().exclude(author=request.user).count(),
        "filtered": any(request.GET.get(name) for name in ("q", "view", "kind")),
    }
    return render(request, "reviews/queue.html", context)


@role_required(Role.COMPLIANCE)
def queue_spreadsheet(request: SignedInRequest) -> HttpResponse:
    head = ["Reference", "Version", "Client", "Document", "Submitted by", "Submitted", "Findings"]
    head += ["Claimed by", "Status", "Decided by", "Decided", "Comment"]
    return spreadsheet(
        request,
        "queue",
        head,
        filtered(request).order_by("submitted_at"),
        lambda r: [
            *(r.document.reference, r.version, r.document.client, r.document.blueprint.title),
            *(r.submitted_by, r.submitted_at, r.findings_count, r.claimed_by),
            *(r.get_status_display(), r.decided_by_name, r.decided_at, r.comment),
        ],
    )
