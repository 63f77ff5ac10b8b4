"""What people have entered in the review register. It is evidence, and so never changes."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.choices import Step
from documents.models.letters_issued import letters_to
from documents.refusals import PageOutOfDate
from documents.rules import register
from documents.rules.register import Fee
from documents.rules.schedule import Event, Letter, Note, Schedule, Terms
from sources.actions import Action
from sources.chunks import chunked


class RegisterEntry(models.Model):
    client = models.ForeignKey("sources.Client", models.PROTECT, related_name="+")
    on = models.DateField()
    # An earlier entry that was made in error.
    strikes = models.OneToOneField("self", models.PROTECT, null=True, related_name="struck_by")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    by_name = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        ordering = ["pk"]


class ServiceTerms(RegisterEntry):
    """What a client is owed from a day. With no months, their service ended then."""

    months = models.PositiveSmallIntegerField()
    fee_amount = models.TextField(blank=True)
    fee_unit = models.CharField(max_length=3, blank=True)

    def __str__(self) -> str:
        every = {1: "month", 12: "year"}.get(self.months, f"{self.months} months")
        return f"A review every {every}, for {self.fee} a year" if self.months else "Service ended"

    @property
    def fee(self) -> Fee | None:
        return Fee(Decimal(self.fee_amount), self.fee_unit) if self.fee_amount else None

    @property
    def event(self) -> Terms:
        return Terms(self.on, self.months, str(self.fee or ""))

    @property
    def logged(self) -> tuple[Action, dict[str, Any]]:
        if not self.months:
            return Action.SERVICE_ENDED, {"since": self.on.isoformat()}
        corrects = {"corrects": True} if self.strikes_id else {}
        return Action.SERVICE_SET, {"months": self.months, "since": self.on.isoformat(), **corrects}


class Contact(RegisterEntry):
    """One step towards a review. A row that strikes another out says no more than that."""

    step = models.CharField(max_length=10, choices=Step)

    def __str__(self) -> str:
        return self.get_step_display()

    @property
    def event(self) -> Note | Letter:
        if self.step == Step.ELSEWHERE:
            return Letter(self.on, self.on, by_name=self.by_name)
        return Note(self.on, self.step, self.by_name)

    @property
    def logged(self) -> tuple[Action, dict[str, Any]]:
        action = Action.CONTACT_STRUCK_OUT if self.strikes_id else Action.CONTACT_RECORDED
        return action, {"step": self.step, "on": self.on.isoformat()}


def first_entered(clients: Collection[int]) -> dict[int, datetime]:
    theirs = ServiceTerms.objects.filter(client__in=clients).order_by().values_list("client")
    return dict(theirs.annotate(models.Min("at")))


@dataclass
class Ledger:
    """One client's standing entries and issued reviews. What is added waits, unsaved, in `new`."""

    client_id: int
    letters: list[Letter]
    terms: list[ServiceTerms] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    new: list[ServiceTerms | Contact] = field(default_factory=list)

    @classmethod
    def of(cls, clients: Collection[int]) -> dict[int, "Ledger"]:
        found: dict[int, Ledger] = {}
        for some in chunked(clients, 400):
            letters = letters_to(some, first_entered)
            found |= {pk: cls(pk, letters[pk]) for pk in some}
            for terms in ServiceTerms.objects.filter(client__in=some, struck_by=None):
                found[terms.client_id].terms.append(terms)
            for contact in Contact.objects.filter(client__in=some, struck_by=None, strikes=None):
                found[contact.client_id].contacts.append(contact)
        return found

    @property
    def events(self) -> list[Event]:
        return [*self.letters, *(t.event for t in self.terms), *(c.event for c in self.contacts)]

    @property
    def is_on_a_service(self) -> bool:
        return bool(self.terms and self.terms[-1].months)

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.events, timezone.localdate())

    def set_terms(
        self,
        months: int,
        fee: Fee,
        since: date | None = None,
        was_wrong: bool = False,
        seen: int | None = None,
    ) -> None:
        register.require_terms(months, fee)
        if not self.terms:
            last, since = None, since or register.first_day(self.events)
        else:
            last = self.terms[-1]
            since = since or (last.on if was_wrong else timezone.localdate())
            if (last.months, last.fee) == (months, fee) and (last.on == since or not was_wrong):
                return
        new = ServiceTerms(on=since, months=months, strikes=last if was_wrong else None)
        new.fee_amount, new.fee_unit = f"{fee.amount:f}", fee.unit
        self.add_terms(new, seen)

    def end(self, on: date, seen: int | None = None) -> None:
        if self.is_on_a_service:
            self.add_terms(ServiceTerms(on=on, months=0), seen)

    def add_terms(self, new: ServiceTerms, seen: int | None) -> None:
        if seen not in (None, self.terms[-1].pk if self.terms else 0):
            raise PageOutOfDate(
                "Nothing was saved, because the service changed after you opened this page. "
                "Check it as it is now."
            )
        standing = self.terms[:-1] if new.strikes else self.terms
        register.require_past(new.on)
        register.require_in_order(new.on, standing[-1].event if standing else None)
        new.client_id, self.terms = self.client_id, [*standing, new]
        self.new.append(new)

    def record(self, step: str, on: date) -> None:
        if not any((each.step, each.on) == (step, on) for each in self.contacts):
            register.require_recordable(self.events, step, on)
            self.contacts.append(new := Contact(client_id=self.client_id, step=step, on=on))
            self.new.append(new)

    def strike_out(self, contact: Contact) -> None:
        if contact in self.contacts:
            self.contacts.remove(contact)
            said = {"step": contact.step, "on": contact.on}
            self.new.append(Contact(client_id=self.client_id, strikes=contact, **said))
