"""Who had a hand in a version, and so cannot approve it."""

from django.contrib.auth import get_user_model
from django.db.models import Q

from documents.contents import Contents
from documents.models.fields import Field
from sources.kinds import Kind
from sources.models import AuditEvent, Record
from sources.roles import Role, User

# Any other action counts against a person, so a new one is safe until it is listed here.
ONLOOKING = [
    "approved",
    "claim_released",
    "claimed",
    "commented",
    "delivered",
    "delivery_failed",
    "delivery_requested",
    "evidence_downloaded",
    "exported",
    "finding_accepted",
    "flag_decided",
    "issued",
    "referred",
    "refused",
    "returned",
    "review_read",
    "sent",
    "sent_back",
]


def hands_in(contents: Contents) -> dict[int, str]:
    """What each such person did, by their id."""
    document = contents.document
    hands = {}

    cited = [record for record in contents.cited_records if record.kind != Kind.WORDING]
    ids = {record.pk for record in cited} | {record.valuation_id for record in cited} - {None}
    touched = Q(author__isnull=False) | Q(mismatch_accepted_by__isnull=False)
    versions = Record.history.filter(touched, id__in=ids)
    for author, accepter, name in versions.values_list(
        "author", "mismatch_accepted_by", "record_id"
    ):
        hands[accepter] = f"accepted the mismatch in {name}, which it cites"
        hands[author] = f"typed or corrected {name}, which it cites"

    # Headings name people and accounts as their pages have them.
    chains = [
        f"account:{subject.account_id}" if subject.account_id else f"client:{subject.client_id}"
        for subject in contents.subjects
    ]
    saves = AuditEvent.objects.filter(
        subject__in=chains, action__in=["account_saved", "client_saved"]
    )
    for user in saves.values_list("user", flat=True):
        hands[user] = "edited a person or an account that it names"

    # A choice made for an earlier version is still theirs while it is printed.
    printed = {(entry.key, entry.stored.edition) for entry in contents.shown}
    choices = Field.history.filter(document=document).values_list("key", "edition", "history_user")
    hands |= {user: "chose a value in it" for *place, user in choices if tuple(place) in printed}

    events = AuditEvent.objects.filter(subject=document.chain, data__version=document.version)
    for user in events.exclude(action__in=ONLOOKING).values_list("user", flat=True).distinct():
        hands[user] = "changed it, submitted it or directed the assistant on it"
    hands[document.adviser_id] = "started it"
    hands.pop(None, None)
    return hands


def eligible_reviewers(contents: Contents) -> list[User]:
    compliance = get_user_model().objects.filter(groups__name=Role.COMPLIANCE, is_active=True)
    return list(compliance.exclude(pk__in=hands_in(contents)))
