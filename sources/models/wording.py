"""What awaits approval, such as wording or a model. It is no record yet, so nothing cites it."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models, transaction
from django.utils import timezone

from sources.actions import Action
from sources.cells import Cell, pack
from sources.kinds import KINDS, Kind, kind_choices
from sources.locks import lock_records_for_change
from sources.models.audit import AuditEvent
from sources.models.records import CellReader, Record, Sheet
from sources.models.registry import Source
from sources.roles import Role, User, roles_of
from sources.wording_checks import problem_with


def version_mark(record: Record | None) -> str:
    """Names the version that a diff is against, to show that an approver saw what is replaced."""
    return f"{record.pk}.{record.version}" if record else "none"


class Proposals(models.Manager["Proposal"]):
    def waiting(self) -> models.QuerySet["Proposal"]:
        return self.filter(state=Proposal.State.WAITING)

    @transaction.atomic
    def propose(self, *, cells: Iterable[Cell], by: User | None, **columns: Any) -> "Proposal":
        # Only an approval can say when wording was approved.
        packed = pack(cell for cell in cells if cell.meaning != "approved")
        proposal = self.create(packed_cells=packed, author=by, **columns)
        AuditEvent.objects.log(f"proposal:{proposal.pk}", Action.WORDING_PROPOSED, by)
        return proposal


class Proposal(CellReader):
    class State(models.TextChoices):
        WAITING = "waiting", "Awaiting approval"
        APPROVED = "approved"
        RETURNED = "returned"

    source = models.ForeignKey(Source, models.PROTECT, related_name="+")
    record_id = models.CharField(max_length=120)
    kind = models.CharField(max_length=12, choices=kind_choices, default=Kind.WORDING.value)
    packed_cells = models.JSONField()
    sheet = models.ForeignKey(Sheet, models.PROTECT, null=True, related_name="+")
    row = models.CharField(max_length=120, blank=True)
    batch = models.ForeignKey("Import", models.PROTECT, null=True, related_name="proposals")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    comment = models.TextField(blank=True)

    objects = Proposals()

    def __str__(self) -> str:
        return self.record_id

    @property
    def title(self) -> str:
        """A model or a risk level goes by its name, and wording by its id."""
        name = self.kind != Kind.WORDING and self.value_of(KINDS[self.kind].meanings[0])
        return name or self.record_id

    def versions(self) -> models.QuerySet[Record]:
        return Record.objects.filter(source=self.source_id, record_id=self.record_id)

    def in_force(self) -> Record | None:
        return self.versions().filter(withdrawn=False).order_by("as_of").last()

    def compared_with(self) -> str:
        return version_mark(self.in_force())

    @transaction.atomic
    def approve(self, compared_with: str, *, by: User) -> Record:
        self._decide(self.State.APPROVED, by)
        if Role.COMPLIANCE not in roles_of(by) or by == self.author:
            raise PermissionDenied("Wording is approved by Compliance, and never by its author.")
        if compared_with != self.compared_with():
            raise ValidationError("Another version has come into force. Read the changes again.")
        if problem := problem_with(self.cells.values()):
            raise ValidationError(f"{problem} Return it to its author.")
        if self.versions().exclude(kind=self.kind).exists():
            raise ValidationError("Another kind of record has this id. Return it to its author.")
        today = timezone.localdate()
        if later := self.versions().filter(as_of__gt=today, withdrawn=False).first():
            raise ValidationError(f"A version dated {later.as_of} would outrank this. Withdraw it.")
        # A record is known by its id and date, so a second approval in a day corrects the first.
        record = self.versions().filter(as_of=today).first() or Record(
            source=self.source, record_id=self.record_id, as_of=today, kind=self.kind
        )
        record.packed_cells = pack([*self.cells.values(), Cell.typed("approved", today)])
        record.sheet, record.row, record.author = self.sheet, self.row, self.author
        record.withdrawn = False
        record.save_version(Action.WORDING_APPROVED, by=by, reason="Approved")
        return record

    @transaction.atomic
    def send_back(self, comment: str, *, by: User) -> None:
        self._decide(self.State.RETURNED, by, comment)
        if Role.COMPLIANCE not in roles_of(by) and by != self.author:
            raise PermissionDenied("Only Compliance or its author can take wording out of review.")
        AuditEvent.objects.log(f"proposal:{self.pk}", Action.WORDING_RETURNED, by)

    def _decide(self, state: str, by: User, comment: str = "") -> None:
        lock_records_for_change()
        waiting = Proposal.objects.waiting().filter(pk=self.pk)
        if not waiting.update(state=state, decided_by=by, comment=comment):
            self.refresh_from_db()
            raise ValidationError(f"{self.decided_by} has already {self.state} {self.title}.")
