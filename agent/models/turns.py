"""The transcript: what was asked, what the model replied, and what each of its calls did."""

from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone

from agent.models.permissions import record_direction, require_may_direct
from agent.problems import NotSent, Problem
from documents.actors import Actor
from documents.models import Document
from documents.rules import guards
from sources.actions import Action
from sources.models import AuditEvent
from sources.roles import User

ACTIVE = ("queued", "running")
LONGEST_WAIT = timedelta(minutes=3)  # An old request must not change a document by surprise.


def foreign_records(document: Document) -> list[int]:
    """The records that the document has cited and that are now another client's."""
    contents = document.contents()
    return [each.pk for each in contents.background.ever_cited() if not contents.library.owns(each)]


class TurnQuerySet(models.QuerySet["Turn"]):
    def active(self) -> "TurnQuerySet":
        return self.filter(state__in=ACTIVE)

    def advance(self, **changes: Any) -> int:
        """A conditional update, whose row count settles a race. The page polls `progress`."""
        return self.update(progress=F("progress") + 1, alive_at=timezone.now(), **changes)

    def end(self, problem: Problem | None = None) -> int:
        state = Turn.State.FAILED if problem else Turn.State.DONE
        return self.active().advance(state=state, problem=problem or "")

    def send(self, document: Document, user: User, message: str, key: UUID | None = None) -> "Turn":
        """Queue a turn. A form that is posted twice has one `key`, and queues it once."""
        with document.locked(Actor(user), "send_message"):
            if key and (sent := self.filter(document=document, key=key, user=user).first()):
                return sent
            require_ready_for_turn(document, user)
            return self.create(
                document=document,
                user=user,
                message=message,
                key=key or uuid4(),
                known_foreign=foreign_records(document),
            )

    def end_abandoned(self) -> None:
        now, silence = timezone.now(), timedelta(seconds=settings.CITEBOUND_CHAT_SILENCE_SECONDS)
        for problem, abandoned in (
            (Problem.WORKER_LOST, self.filter(state="running", alive_at__lt=now - silence)),
            (Problem.NO_WORKER, self.filter(state="queued", alive_at__lt=now - LONGEST_WAIT)),
        ):
            if abandoned.exists():  # Looking first spares every poll a write lock.
                abandoned.end(problem)

    def older_than(self, days: int) -> "TurnQuerySet":
        return self.filter(sent_at__lt=timezone.now() - timedelta(days=days))

    def purge(self, by: User | None = None) -> int:
        """Delete these turns. Nothing outside the transcript refers to one."""
        count = 0
        while chunk := list(self.exclude(state__in=ACTIVE).values_list("pk", flat=True)[:500]):
            with transaction.atomic():
                Turn.objects.filter(pk__in=chunk).exclude(state__in=ACTIVE).delete()
                AuditEvent.objects.log("assistant", Action.TRANSCRIPTS_PURGED, by, turns=len(chunk))
            count += len(chunk)
        return count


def require_ready_for_turn(document: Document, user: User) -> None:
    require_may_direct(document, Actor(user))
    guards.require_draft(document)
    if not settings.CITEBOUND_MODEL_READY:
        raise NotSent(Problem.NOT_SET_UP.label)
    Turn.objects.filter(document=document).end_abandoned()
    if Turn.objects.filter(document=document).active().exists():
        raise NotSent("The assistant is still working on this document. Wait for it, or stop it.")
    recent = Turn.objects.filter(user=user, sent_at__gt=timezone.now() - timedelta(minutes=1))
    if sum(recent.values_list("attempt", flat=True)) >= settings.CITEBOUND_CHAT_TURNS_PER_MINUTE:
        raise NotSent("That is too many messages in one minute. Wait a little, and send it again.")
    record_direction(document, Actor(user))


class Turn(models.Model):
    """One message from an adviser, and the work that follows from it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    document = models.ForeignKey(Document, models.PROTECT, related_name="turns")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    key = models.UUIDField()
    message = models.TextField()
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    # A record that proves foreign after this may have been quoted in the turn, so it is withheld.
    known_foreign = models.JSONField(default=list)
    # The papers and comments that it could have read. It is sent again only while they all may be.
    shared = models.JSONField(default=list)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    problem = models.CharField(max_length=20, choices=Problem, blank=True)
    attempt = models.PositiveIntegerField(default=1)  # A worker may act only on its own attempt.
    progress = models.PositiveIntegerField(default=0)
    alive_at = models.DateTimeField(default=timezone.now)

    objects = TurnQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document"], condition=Q(state__in=ACTIVE), name="one_turn_at_a_time"
            )
        ]

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    def is_withheld(self, foreign: list[int]) -> bool:
        return not set(foreign) <= set(self.known_foreign)

    def stop(self, *, by: User) -> None:
        guards.require_preparer(self.document.client, Actor(by))
        Turn.objects.filter(pk=self.pk).end(Problem.STOPPED)

    def retry(self, *, by: User) -> None:
        """Go on from where it stopped. Its saved calls keep their results, so none runs twice."""
        with self.document.locked(Actor(by), "send_message"):
            require_ready_for_turn(self.document, by)
            latest = Turn.objects.filter(document=self.document).latest("pk")
            if latest != self or latest.state != Turn.State.FAILED or latest.user != by:
                raise NotSent("Only your own latest message can be retried, if it did not finish.")
            if latest.is_withheld(foreign_records(self.document)):
                raise NotSent("The client’s records have changed hands. Send a new message.")
            Turn.objects.filter(pk=self.pk).advance(
                state=Turn.State.QUEUED,
                problem="",
                attempt=F("attempt") + 1,
                sent_at=timezone.now(),
            )


class Reply(models.Model):
    """Saved before any of its calls runs: asked again, the model would make new ones."""

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="replies")
    text = models.TextField(blank=True)
    items = models.JSONField(default=list)  # What the provider needs to be sent back.

    class Meta:
        ordering = ["pk"]


class Call(models.Model):
    reply = models.ForeignKey(Reply, models.CASCADE, related_name="calls")
    call_id = models.TextField()
    name = models.TextField()
    arguments = models.TextField()
    result = models.JSONField(null=True)  # Committed with the call's write. None until it has run.

    class Meta:
        ordering = ["pk"]
