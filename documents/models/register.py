"""The review register: entering in it, and where each client then stands."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta

from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone

from documents.actors import Actor
from documents.choices import Step
from documents.models.ledgers import Contact, Ledger, ServiceTerms
from documents.models.tallies import Mark, Measure, lock_tallies
from documents.refusals import Code, Refused
from documents.rules.register import Fee, require_keeper
from documents.rules.schedule import Letter, Schedule
from sources.actions import Action
from sources.chunks import chunked
from sources.details.advising import Advising
from sources.models import AuditEvent, Client, Detail, Setting

OPEN = "open"  # The key of an owed review that has no outcome.


def due_soon_ends() -> date:
    return timezone.localdate() + timedelta(days=Setting.objects.value("CITEBOUND_DUE_SOON_DAYS"))


def standings(path: str = "") -> dict[str, Q]:
    """The services that need something done. `path` leads to them from another model."""
    today = timezone.localdate()
    tests: dict[str, dict[str, object]] = {
        "overdue": {"due_on__lt": today, "held_on": None},
        "soon": {"due_on__range": (today, due_soon_ends()), "held_on": None},
        "held": {"held_on__isnull": False},
    }
    return {name: Q(*((path + k, v) for k, v in test.items())) for name, test in tests.items()}


class Services(models.QuerySet["Service"]):
    def needing_a_letter(self) -> "Services":
        return self.filter(Q(*standings().values(), _connector=Q.OR))

    def out_of_date(self) -> "Services":
        """Those on which time has moved, or whose client has changed hands."""
        details = [Detail.ADVISERS, Detail.HOUSEHOLD, Detail.PUT_AWAY]
        changed = (
            self.filter(**{f"{whose}__detail__in": details, f"{whose}__at__gt": F("worked_out_at")})
            for whose in ("client__changes", "client__household__changes")
        )
        return self.filter(rolls_on__lte=timezone.localdate()).union(*changed)

    def overlaps(self, starting: Collection[Client]) -> dict[Client, str]:
        """Why some cannot start a service: one review would be owed, and counted, twice."""
        running = self.exclude(due_on=None).values_list("client", "client__household")
        served = {*running, *((each.pk, each.household_id) for each in starting)}
        clients, households = {pk for pk, _ in served}, {household for _, household in served}
        return {
            each: "A household and one of its members cannot both be on a service, because the "
            "household’s review covers its members. Keep one, and end the other."
            for each in starting
            if each.household_id in clients or each.pk in households
        }

    # What people enter

    def set_terms(
        self,
        client: Client,
        months: int,
        fee: Fee,
        *,
        by: Actor,
        since: date | None = None,
        last_review_on: date | None = None,
        was_wrong: bool = False,
        seen: int | None = None,
    ) -> None:
        """Start or change a service. `seen` is the id of the terms that were on the page, or 0."""
        with self.entering(client, by) as ledger:
            if last_review_on:  # Nothing is known of the years before it, so none is "missed".
                ledger.record(Step.ELSEWHERE, last_review_on)
                since = since and max(since, last_review_on)
            if not ledger.is_on_a_service and (why := self.overlaps([client]).get(client)):
                raise Refused(Code.NOT_PERMITTED, why)
            ledger.set_terms(months, fee, since, was_wrong, seen)

    def end(self, client: Client, on: date, *, by: Actor, seen: int | None = None) -> None:
        """No review falls due from this day. Those that were owed before it stay."""
        with self.entering(client, by) as ledger:
            ledger.end(on, seen)

    def record(self, client: Client, step: str, on: date, *, by: Actor) -> None:
        with self.entering(client, by) as ledger:
            ledger.record(step, on)

    def strike_out(self, contact: Contact, *, by: Actor) -> None:
        """It was recorded in error. The evidence still shows that it was made."""
        with self.entering(contact.client, by) as ledger:
            ledger.strike_out(contact)

    @contextmanager
    def importing(
        self, clients: Collection[Client], sha256: str, *, by: Actor
    ) -> Iterator[dict[int, Ledger]]:
        """Whatever is added to these ledgers is stored under one event."""
        with self.opening(clients, by) as ledgers:
            yield ledgers
            new = signed([row for each in ledgers.values() for row in each.new], by)
            vouched = []
            for table in (ServiceTerms, Contact):
                for rows in chunked(row for row in new if isinstance(row, table)):
                    made = table.objects.bulk_create(rows)  # type: ignore[arg-type]
                    vouched.append(table.objects.filter(pk__in=[row.pk for row in made]))
            if count := len({row.client_id for row in new}):
                action, log = Action.REGISTER_IMPORTED, AuditEvent.objects.log
                log("register", action, by.user, clients=count, sha256=sha256, vouch_for=vouched)

    # The steps that those share

    @contextmanager
    def entering(self, client: Client, by: Actor) -> Iterator[Ledger]:
        with self.opening([client], by) as ledgers:
            yield ledgers[client.pk]
            for row in signed(ledgers[client.pk].new, by):
                row.save()
                action, said = row.logged
                chain = f"client:{client.pk}"
                AuditEvent.objects.log(chain, action, by.user, vouch_for=[row], **said)

    @contextmanager
    def opening(self, clients: Collection[Client], by: Actor) -> Iterator[dict[int, Ledger]]:
        with transaction.atomic():
            lock_tallies()
            require_keeper(clients, by)
            yield (ledgers := Ledger.of([each.pk for each in clients]))
            self.work_out([pk for pk, each in ledgers.items() if each.new])

    def work_out(self, clients: Collection[int]) -> None:
        """Bring these clients' due dates, and what the reports count of them, up to date."""
        for some in chunked(clients, 200):
            with transaction.atomic(savepoint=False):
                lock_tallies()
                on_record = ServiceTerms.objects.filter(client__in=some)
                if ids := set(on_record.values_list("client", flat=True)):
                    self.save_schedules(ids)

    def save_schedules(self, clients: set[int]) -> None:
        now, advising = timezone.now(), Advising(clients)
        in_use = set(Client.objects.filter(pk__in=clients).in_use().values_list("pk", flat=True))
        services, marks = [], []
        for pk, ledger in Ledger.of(clients).items():
            schedule = ledger.schedule if pk in in_use else Schedule([], now.date())
            services.append(Service.of(schedule, ledger.terms[-1], now))
            marks += [
                Mark(
                    measure=Measure.OWED,
                    key=each.outcome or OPEN,
                    day=each.due_on,
                    client_id=pk,
                    adviser_id=advising.adviser_on(pk, each.due_on),
                    review_id=each.letters[-1].review_id if each.letters else None,
                )
                for each in schedule.every
            ]
        self.filter(client__in=clients).delete()
        self.bulk_create(services)
        Mark.objects.replace(Q(measure=Measure.OWED, client__in=clients), marks)


def signed(rows: list[ServiceTerms | Contact], by: Actor) -> list[ServiceTerms | Contact]:
    for row in rows:
        row.by, row.by_name = by.user, str(by.user)
    return rows


class Service(models.Model):
    """Where one client stands, for lists to sort and filter. It follows from their ledger."""

    client = models.OneToOneField(Client, models.PROTECT, primary_key=True, related_name="service")
    terms = models.ForeignKey(ServiceTerms, models.PROTECT, related_name="+")
    due_on = models.DateField(null=True, db_index=True)  # None once the service has ended.
    is_promised = models.BooleanField(default=False)  # Their last letter gave this earlier date.
    invited_on = models.DateField(null=True)
    held_on = models.DateField(null=True, db_index=True)  # Only until its letter is issued.
    last_outcome = models.CharField(max_length=10, choices=Step, blank=True)
    last_on = models.DateField(null=True)
    rolls_on = models.DateField(null=True, db_index=True)
    worked_out_at = models.DateTimeField()

    objects = Services.as_manager()

    @classmethod
    def of(cls, schedule: Schedule, terms: ServiceTerms, now: datetime) -> "Service":
        service = cls(client_id=terms.client_id, terms=terms, worked_out_at=now)
        service.rolls_on = schedule.rolls_on
        if owed := schedule.next:
            service.due_on, service.is_promised = owed.due_on, owed.is_promised
            service.invited_on = max(schedule.every[-1].days_of(Step.INVITED), default=None)
            service.held_on = min(owed.days_of(Step.HELD), default=None)
        if isinstance(latest := schedule.latest, Letter):
            service.last_on = latest.on
            service.last_outcome = Step.HELD if latest.reference else Step.ELSEWHERE
        elif latest:
            service.last_on, service.last_outcome = latest.on, latest.step
        return service
