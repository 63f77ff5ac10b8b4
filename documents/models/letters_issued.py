"""The reviews that were issued to each client, as the register reads them."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import date, datetime
from typing import Any, TypeAlias

from django.utils import timezone

from documents.models.blueprints import StoredBlueprint
from documents.models.fields import Field, Subject
from documents.models.reviews import Review
from documents.rules.schedule import Letter
from sources.chunks import chunked

DATES = ("next_review", "meeting_date")
# When each of some clients was first entered in the register, if they ever were.
Opened: TypeAlias = Callable[[Collection[int]], dict[int, datetime]]


def review_blueprints() -> list[StoredBlueprint]:
    """A review is any letter that compares this time with last time."""
    return [each for each in StoredBlueprint.objects.all() if each.spec.looks_back]


def letters_to(clients: Collection[int], opened: Opened) -> dict[int, list[Letter]]:
    """Their own, and their household's where it covered them. Each is as it was last issued."""
    blueprints = review_blueprints()
    named_in = Subject.objects.filter(kind="person", client__in=clients).values("document")
    issued = Review.objects.issued().filter(document__blueprint__in=blueprints)
    columns = ("pk", "document", "document__reference", "document__client", "issue__at")
    frozen = ("frozen__as_at", "frozen__edition", "frozen__scope")
    rows = {
        row["pk"]: row
        for whose in ({"document__client__in": clients}, {"document__in": named_in})
        for row in issued.filter(**whose).values(*columns, *frozen)
    }
    first = {rows[pk]["document"]: rows[pk] for pk in sorted(rows, reverse=True)}
    last = {rows[pk]["document"]: rows[pk] for pk in sorted(rows)}
    stated = stated_dates({pk: row["frozen__edition"] for pk, row in last.items()}, blueprints)
    covered = members_covered(last)
    couples = (each | {last[pk]["document__client"]} for pk, each in covered.items() if each)
    entered, now = opened(set().union(*couples)), timezone.now()

    found = defaultdict(list)
    for document, row in last.items():
        issued_on = timezone.localdate(first[document]["issue__at"])
        letter = Letter(
            on=min(date.fromisoformat(row["frozen__as_at"]), issued_on),
            issued_on=issued_on,
            reference=row["document__reference"],
            review_id=row["pk"],
            promised=stated.get((document, "next_review")),
            met_on=stated.get((document, "meeting_date")),
        )
        addressee, named = row["document__client"], covered[document]
        for client in (addressee, *named):
            began, others = entered.get(client, now), named if client == addressee else [addressee]
            takes_over = any(entered.get(each, now) < began for each in others)
            is_inherited = takes_over and first[document]["issue__at"] < began
            found[client].append(replace(letter, is_inherited=is_inherited))
    return found


def members_covered(last: dict[int, Any]) -> dict[int, set[int]]:
    """Whom each document's last issued version covered besides its addressee, by their ids."""
    members = defaultdict(list)  # Release 0.1.0 froze no scope.
    unscoped = [pk for pk, row in last.items() if row["frozen__scope"] is None]
    people = Subject.objects.filter(document__in=unscoped, kind="person")
    for subject in people.values("document", "kind", "client_id", "left_out"):
        members[subject["document"]].append(subject)

    return {
        document: {
            each["client_id"]
            for each in row["frozen__scope"] or members[document]
            if each["kind"] == "person" and not each["left_out"]
        }
        - {row["document__client"]}
        for document, row in last.items()
    }


def stated_dates(
    editions: dict[int, int], blueprints: list[StoredBlueprint]
) -> dict[tuple[int, str], date | None]:
    """What each document said at that edition, by the document's id and the date's topic."""
    specs = (spec for each in blueprints for spec in each.spec.fields.values())
    topics = {spec.key: spec.topic for spec in specs if spec.topic in DATES}
    found = {}
    for some in chunked(editions):
        rows = Field.history.filter(document__in=some, key__in=topics).order_by("history_id")
        columns = ("document", "edition", "key", "meaning", "value")
        for document, edition, key, meaning, value in rows.values_list(*columns):
            if edition <= editions[document]:
                is_a_date = meaning == "stated_date"
                found[document, topics[key]] = date.fromisoformat(value) if is_a_date else None
    return found
