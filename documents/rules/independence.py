"""Who had a hand in a version, and so cannot approve it."""

from datetime import timedelta
from itertools import chain
from typing import Any

from django.db.models import F, Q

from documents.actors import Actor
from documents.contents import Contents
from documents.refusals import Code, Refused
from sources.actions import Action
from sources.kinds import KINDS
from sources.models import AuditEvent, Detail, DetailChange, Import, Record
from sources.roles import Role, User, holders_of

# Any other action counts against a person, so a new one is safe until it is listed here.
ONLOOKING = [
    Action.ABANDONED,
    Action.APPROVED,
    Action.CLAIM_RELEASED,
    Action.CLAIMED,
    Action.COMMENTED,
    Action.COPY_READ,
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
OF_NO_DOCUMENT = [
    Action.BLUEPRINT_APPROVED,
    Action.BLUEPRINT_PROPOSED,
    Action.BLUEPRINT_RETURNED,
    Action.CHECKLIST_SAVED,
    Action.JOINED,
    Action.LIST_DOWNLOADED,
    Action.ORIGINAL_DOWNLOADED,
    Action.SETTING_CHANGED,
    Action.TOKEN_MADE,
    Action.WORDING_APPROVED,
    Action.WORDING_PROPOSED,
    Action.WORDING_RETURNED,
]
VERSION = ("id", "record_id", "withdrawn", "history_user", "author", "mismatch_accepted_by")


# A person's or an account's details that a letter prints, or that decide what it covers.
PRINTED = [each for each in Detail if each not in (Detail.ADVISERS, Detail.PUT_AWAY)]


def hands_in(contents: Contents) -> dict[int, str]:
    """What each person who had a hand in this version did, by their id."""
    document = contents.document
    hands: dict[Any, str] = hands_in_records(contents) | hands_in_details(contents)
    hands |= {each.added_by_id: f"uploaded {each}, on which it rests" for each in contents.papers}
    hands |= {each.by_id: f"took a value in it from {each.paper}" for each in contents.clippings}
    # A choice made for an earlier version is still theirs while it is printed.
    printed = {(e.key, e.stored.record_id, e.stored.value) for e in contents.shown}
    choices = contents.background.authors()
    hands |= {user: "chose a value in it" for *value, user in choices if tuple(value) in printed}
    events = AuditEvent.objects.filter(subject=document.chain).exclude(action__in=ONLOOKING)
    events = events.filter(Q(data__version=document.version) | Q(action=Action.STARTED))
    for user, action in events.order_by("-sequence").values_list("user", "action"):
        hands[user] = (
            "started it"
            if action == Action.STARTED
            else "changed it, submitted it or directed the assistant on it"
        )
    hands.setdefault(document.adviser_id, "sign it")
    hands.pop(None, None)
    return hands


def client_records(contents: Contents) -> list[Record]:
    """Wording is left out, because a second person has already approved it."""
    return [record for record in contents.cited_records if not KINDS[record.kind].needs_approval]


def hands_in_records(contents: Contents) -> dict[int | None, str]:
    """Typing a record, or changing one in any way. Adding one by upload is neither."""
    cited, hands = client_records(contents), dict[int | None, str]()
    ids = {record.pk for record in cited} | {record.valuation_id for record in cited} - {None}
    withdrawn = Record.objects.filter(valuation__in=ids, withdrawn=True)
    taken = set(withdrawn.values_list("pk", flat=True)) - ids
    was_there: dict[int, bool] = {}
    last_said: dict[int, object] = {}
    for row in (
        Record.history.filter(id__in=ids | taken)
        .order_by("version")
        .values(*VERSION, "batch", "batch__offered_by", "packed_cells")
    ):
        name = f"{row['record_id']}, which it cites"
        if row["id"] in taken:
            if row["withdrawn"]:
                withdrew = f"withdrew {row['record_id']} from its valuation"
                hands |= dict.fromkeys((row["history_user"], row["batch__offered_by"]), withdrew)
            continue
        # Withdrawing a record and bringing it back with other values changes it too.
        differs = last_said.get(row["id"], row["packed_cells"]) != row["packed_cells"]
        last_said[row["id"]] = row["packed_cells"]
        if (was_there.get(row["id"]) or differs) and not row["withdrawn"]:
            importers = row["history_user"], row["batch__offered_by"]
            hands |= dict.fromkeys(importers, f"changed {name}, by an import")
        if was_there.get(row["id"]) is False and not (row["withdrawn"] or row["batch"]):
            hands[row["history_user"]] = f"restored {name}"
        hands[row["mismatch_accepted_by"]] = f"accepted the mismatch in {name}"
        hands[row["author"]] = f"typed or corrected {name}"
        was_there[row["id"]] = not row["withdrawn"]
    return hands


def hands_in_details(contents: Contents) -> dict[int | None, str]:
    """Editing a person or an account that it names, or changing their details by an import."""
    subjects, cited = contents.subjects, contents.cited_records
    accounts = {each.account_id for each in subjects if each.account_id}
    people = {contents.document.client_id, *(each.client_id for each in subjects if each.client_id)}
    people.update(*(contents.library.owners.get(account, ()) for account in accounts))
    changes = DetailChange.objects.filter(
        Q(client__in=people)
        | Q(account__in=accounts)
        | Q(account__in={each.account_id for each in cited}, detail=Detail.OWNERS),
        detail__in=PRINTED,
    )
    hands: dict[int | None, str] = {
        user: "changed a person or an account that it names, by an import"
        for *users, before, after in changes.values_list(
            "by", "batch__offered_by", "before", "after"
        )
        if before and before != after
        for user in users
    }
    # An account that has just closed is missing from the letter, where it would have been.
    a_year_before = contents.document.as_at - timedelta(days=366)
    closed = DetailChange.objects.filter(
        account__in=list(contents.library.accounts),
        account__closed_on__gt=a_year_before,
        detail=Detail.CLOSED_ON,
    )
    closers = chain.from_iterable(closed.values_list("by", "batch__offered_by"))
    hands |= dict.fromkeys(closers, "closed one of the client’s accounts")
    # A client's page logs their household. An undone import once logged this action, with nothing.
    saves = AuditEvent.objects.filter(
        Q(subject__in=[f"account:{pk}" for pk in accounts], action=Action.ACCOUNT_SAVED)
        | Q(subject__in=[f"client:{pk}" for pk in people], data__has_key="household")
    )
    users = [*saves.values_list("user", flat=True)]
    users += changes.filter(batch=None).exclude(before=F("after")).values_list("by", flat=True)
    return hands | dict.fromkeys(users, "edited a person or an account that it names")


def may_have_had_a_hand(user: User) -> bool:
    """False for someone who has only ever reviewed, which spares a list asking about each row."""
    # Asking for these by name lets the index skip a reviewer's years of approvals.
    doing = sorted(set(Action) - {*ONLOOKING, *OF_NO_DOCUMENT})
    return AuditEvent.objects.filter(user=user, action__in=doing).exists()


def own_uploads(contents: Contents, user: User) -> list[str]:
    """The values that come from files which this person uploaded."""
    imports = {record.batch_id for record in client_records(contents)}
    uploaded = Import.objects.filter(Q(by=user) | Q(offered_by=user), pk__in=imports)
    theirs = set(uploaded.values_list("pk", flat=True))
    return [
        entry.title
        for entry in contents.shown
        if any(record.batch_id in theirs for record in entry.cited_records)
    ]


def require_independent(contents: Contents, by: Actor) -> None:
    if hand := hands_in(contents).get(by.user.pk):
        raise Refused(
            Code.REVIEWER_NOT_INDEPENDENT,
            f"You {hand}, so someone else in Compliance must review this version.",
        )


def eligible_reviewers(contents: Contents) -> list[User]:
    return list(holders_of(Role.COMPLIANCE).exclude(pk__in=hands_in(contents)))
