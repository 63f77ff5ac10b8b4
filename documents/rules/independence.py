"""Who had a hand in a version, and so cannot approve it."""

from typing import Any

from django.db.models import Q

from documents.actors import Actor
from documents.contents import Contents
from documents.refusals import Code, Refused
from sources.actions import Action
from sources.kinds import KINDS
from sources.models import AuditEvent, Record
from sources.roles import Role, User, holders_of

# Any other action counts against a person, so a new one is safe until it is listed here.
ONLOOKING = [
    Action.APPROVED,
    Action.CLAIM_RELEASED,
    Action.CLAIMED,
    Action.COMMENTED,
    Action.DELIVERED,
    Action.DELIVERY_FAILED,
    Action.DELIVERY_REQUESTED,
    Action.EVIDENCE_DOWNLOADED,
    Action.EXPORTED,
    Action.FINDING_ACCEPTED,
    Action.FLAG_DECIDED,
    Action.ISSUED,
    Action.REFERRED,
    Action.REFUSED,
    Action.RETURNED,
    Action.REVIEW_READ,
    Action.SENT,
    Action.SENT_BACK,
]


def hands_in(contents: Contents) -> dict[int, str]:
    """What each person who had a hand in this version did, by their id."""
    document = contents.document
    hands: dict[Any, str] = {}

    cited = [record for record in contents.cited_records if not KINDS[record.kind].needs_approval]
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
        subject__in=chains, action__in=[Action.ACCOUNT_SAVED, Action.CLIENT_SAVED]
    )
    for user in saves.values_list("user", flat=True):
        hands[user] = "edited a person or an account that it names"

    # A choice made for an earlier version is still theirs while it is printed.
    printed = {(entry.key, entry.stored.edition) for entry in contents.shown}
    choices = contents.background.authors()
    hands |= {user: "chose a value in it" for *place, user in choices if tuple(place) in printed}

    events = AuditEvent.objects.filter(subject=document.chain, data__version=document.version)
    for user in events.exclude(action__in=ONLOOKING).values_list("user", flat=True).distinct():
        hands[user] = "changed it, submitted it or directed the assistant on it"
    hands[document.adviser_id] = "started it"
    hands.pop(None, None)
    return hands


def require_independent(contents: Contents, by: Actor) -> None:
    if hand := hands_in(contents).get(by.user.pk):
        raise Refused(
            Code.REVIEWER_NOT_INDEPENDENT,
            f"You {hand}, so someone else in Compliance must review this version.",
        )


def eligible_reviewers(contents: Contents) -> list[User]:
    return list(holders_of(Role.COMPLIANCE).exclude(pk__in=hands_in(contents)))
