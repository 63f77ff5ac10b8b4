"""The document, and everything that can be done to it."""

from datetime import date
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from documents import editing, guards, rendering, statements, subjects
from documents.actors import Actor
from documents.contents import Contents
from documents.exporting import delivery, gate
from documents.findings import Finding, findings_in
from documents.models.blueprints import Numbering, StoredBlueprint
from documents.models.fields import Field
from documents.reviewing import submitting
from documents.states import SUBMITTED, TRANSITIONS, State
from sources.actions import Action
from sources.locks import hold_records_still
from sources.models import AuditEvent, Client
from sources.roles import Role, User, roles_of

if TYPE_CHECKING:
    from documents.models.reviews import Review


class DocumentQuerySet(models.QuerySet["Document"]):
    def visible_to(self, user: User) -> "DocumentQuerySet":
        if Role.COMPLIANCE in roles_of(user):
            return self
        return self.filter(client__in=Client.objects.advised_by(user))

    def readable(self) -> "DocumentQuerySet":
        return self.select_related("client", "blueprint", "adviser", "previous")

    @transaction.atomic
    def start(
        self, blueprint: str, client: Client, *, by: Actor, as_at: date | None = None
    ) -> "Document":
        """Start a draft. A review rolls forward from the client's last issued one."""
        hold_records_still()
        guards.require_adviser(client, by)
        stored = StoredBlueprint.current(blueprint)
        as_at = as_at or timezone.localdate()
        earlier = Document.objects.filter(
            client=client, blueprint__name=blueprint, reviews__issue__isnull=False, as_at__lte=as_at
        )
        document = self.create(
            reference=Numbering.next_reference(stored.spec.prefix),
            client=client,
            blueprint=stored,
            as_at=as_at,
            adviser=by.user,
            previous=earlier.order_by("as_at", "pk").last() if stored.spec.looks_back else None,
        )
        subjects.add_missing(document)
        document.log(Action.STARTED, by, blueprint=stored.digest)
        return document


class Document(models.Model):
    reference = models.CharField(max_length=40, unique=True)
    client = models.ForeignKey(Client, models.PROTECT, related_name="documents")
    blueprint = models.ForeignKey(StoredBlueprint, models.PROTECT, related_name="+")
    adviser = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    as_at = models.DateField()
    previous = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, db_index=True)
    version = models.PositiveIntegerField(default=1)  # Goes up on reopening after issue.
    edition = models.PositiveIntegerField(default=0)  # Goes up with every change.
    # The keys of the fields that were frozen, while it is submitted. The gate checks each of them.
    printed = models.JSONField(default=list)
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)

    objects = DocumentQuerySet.as_manager()

    # Each of these locks, re-reads, checks, writes and logs in one transaction.
    point_field_at_record = editing.point_field_at_record
    choose_option = editing.choose_option
    clear_field = editing.clear_field
    fill_from_sources = editing.fill_from_sources
    use_valuation = editing.use_valuation
    take_new_values = editing.take_new_values
    undo = editing.undo
    write_statements = statements.write_statements
    attest_absence = statements.attest_absence
    include_subject = subjects.include_subject
    leave_out = subjects.leave_out
    add_recommendation = subjects.add_recommendation
    move_as_at = subjects.move_as_at
    move_to_current_blueprint = subjects.move_to_current_blueprint
    submit = submitting.submit
    reopen = submitting.reopen
    cancel = submitting.cancel
    record_sending = submitting.record_sending
    refer = submitting.refer
    export = gate.export
    request_delivery = delivery.request_delivery

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return reverse("documents:document", args=[self.reference])

    def contents(self) -> Contents:
        """The fields as they stand now, beside the records that they cite."""
        return Contents(self)

    def findings(self) -> list[Finding]:
        self.refresh_from_db(from_queryset=Document.objects.readable())
        return findings_in(self.contents())

    def render_markdown(self) -> str:
        """The file copy: as it was frozen, once the document has been submitted."""
        self.refresh_from_db(from_queryset=Document.objects.readable())
        contents = self.contents()
        guards.require_whole_citations(contents)
        if review := self.standing_review():
            gate.Gate(contents).require_own_history()
            return review.intact()["printout"]["file"]
        return rendering.file_copy(contents)

    def standing_review(self) -> "Review | None":
        """The open or approved review of the document as it is now."""
        return self.reviews.last() if self.state in SUBMITTED else None

    @property
    def can_be_cancelled(self) -> bool:
        return self.version == 1 and self.state in TRANSITIONS["cancelled"][0]

    def lock(self) -> None:
        locked = Document.objects.readable().select_for_update(of=["self"], no_key=True)
        self.refresh_from_db(from_queryset=locked)

    def move(self, action: str, by: Actor | None, **data: Any) -> None:
        """Change state. Call it with the lock held, once the guards have passed."""
        before, after = TRANSITIONS[action]
        assert self.state in before, f"A document that is {self.state} cannot be {action}."
        self.state = after
        if after not in SUBMITTED:
            self.printed = []
        self.save_change(action, by, **data)

    def save_change(self, action: str, by: Actor | None, **data: Any) -> None:
        """Make a new edition, and log who made it. Call it with the lock held."""
        self.edition += 1
        self.changed_at = timezone.now()
        self.save()
        data.setdefault("vouch_for", [Field.history.filter(document=self, edition=self.edition)])
        self.log(action, by, **data)

    @property
    def chain(self) -> str:
        """The name of its chain in the audit log."""
        return f"document:{self.reference}"

    def log(self, action: str, by: Actor | None, **data: Any) -> None:
        """With no actor, Citebound did it by itself."""
        user, assistant = (by.user, by.assistant) if by else (None, False)
        AuditEvent.objects.log(
            self.chain, action, user, assistant=assistant, version=self.version, **data
        )
