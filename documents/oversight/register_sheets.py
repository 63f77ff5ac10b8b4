"""The register as evidence for a period, worked out afresh from what was entered and issued."""

from collections.abc import Iterator, Sequence
from datetime import date

from django.contrib.auth import get_user_model
from django.utils import timezone

from documents.choices import Step
from documents.models import Contact, Service, ServiceTerms
from documents.models.ledgers import Ledger
from documents.output.spreadsheets import Sheet
from documents.rules.schedule import Owed
from sources.cells import day
from sources.chunks import chunked
from sources.details.advising import Advising
from sources.models import Client
from sources.models.clients import ClientQuerySet

STEPS = (Step.INVITED, Step.HELD, Step.DECLINED, Step.NO_REPLY)
MISSED, TO_COME = "Missed", "Still to come"


def outcome_of(owed: Owed) -> str:
    if owed.outcome:
        return Step(owed.outcome).label + ", with no letter issued" * owed.lacks_its_letter
    return MISSED if owed.due_on < timezone.localdate() else TO_COME


def steps_of(owed: Owed, step: str) -> list[str]:
    """When, and on whose word."""
    said = [
        f"{day(each.on)}, recorded by {each.by_name}" for each in owed.notes if each.step == step
    ]
    for letter in owed.letters if step == Step.HELD else ():
        if not letter.reference:
            said.append(f"{day(letter.on)} outside Citebound, recorded by {letter.by_name}")
        elif letter.met_on and not said:
            said.append(f"{day(letter.met_on)}, as the letter says")
    return said


def evidence(clients: ClientQuerySet, since: date, until: date) -> dict[str, Sheet]:
    on_record = clients.filter(service__isnull=False)
    head = ["Client reference", "Client", "Adviser then", "Interval in months", "Fee a year"]
    head += ["Due", "Outcome", *(step.label for step in STEPS), "Letter", "Issued"]
    entered = [
        "Client reference",
        "Client",
        "Entry",
        "Dated",
        "Recorded by",
        "Recorded",
        "Struck out",
    ]
    return {
        "Reviews due": Sheet(head, owed_rows(on_record, since, until)),
        "Entries": Sheet(entered, entry_rows(on_record, since, until)),
    }


def owed_rows(clients: ClientQuerySet, since: date, until: date) -> Iterator[Sequence[object]]:
    people = {each.pk: str(each) for each in get_user_model().objects.all()}
    for some in chunked(clients.order_by("name", "pk"), 200):
        ids = [each.pk for each in some]
        ledgers, advising = Ledger.of(ids), Advising(ids)
        for client in some:
            for owed in ledgers[client.pk].schedule.every:
                if since <= owed.due_on <= until:
                    letters = [each for each in owed.letters if each.reference]
                    yield [
                        *(client.reference, client.name),
                        people.get(advising.adviser_on(client.pk, owed.due_on) or 0),
                        *(owed.terms.months, owed.terms.fee, owed.due_on, outcome_of(owed)),
                        *("; ".join(steps_of(owed, step)) for step in STEPS),
                        "; ".join(each.reference for each in letters),
                        letters[0].issued_on if letters else None,
                    ]


def entry_rows(clients: ClientQuerySet, since: date, until: date) -> Iterator[Sequence[object]]:
    """All that was entered about the period, with the terms that led into it."""
    terms = ServiceTerms.objects.filter(on__lte=until)
    contacts = Contact.objects.filter(on__range=(since, until), strikes=None)
    for rows in (terms, contacts):
        for row in rows.filter(client__in=clients).select_related("client", "struck_by").iterator():
            struck = getattr(row, "struck_by", None)
            yield [
                *(row.client.reference, row.client.name, row, row.on, row.by_name, row.at),
                struck and f"By {struck.by_name} on {day(timezone.localdate(struck.at))}",
            ]


def services(clients: ClientQuerySet) -> dict[str, Sheet]:
    """Today's terms, in the shape that an import reads."""
    head = ["Client reference", "Name", "Interval in months", "Fee a year", "Last review"]
    head += ["Service began", *(step.label for step in STEPS)]

    def cells(client: Client) -> Sequence[object]:
        service: Service | None = getattr(client, "service", None)
        terms = (service.terms.months, service.terms.fee) if service and service.due_on else ()
        return [client.reference, client.name, *terms]

    rows = clients.select_related("service__terms").order_by("name", "pk")
    return {"Register": Sheet(head, map(cells, rows.iterator()))}
