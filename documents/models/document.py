"""The document, and everything that can be done to it."""

from datetime import date
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from documents import editing, guards, rendering, statements, subjects
from documents.actors import Actor
from documents.contents import Contents
from documents.models.blueprints import Numbering, StoredBlueprint
from documents.states import State
from sources.locks import hold_records_still
from sources.models import AuditEvent, Client
from sources.roles import Role, User, roles_of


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
            client=client, blueprint__name=blueprint, state=State.ISSUED, as_at__lte=as_at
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
        document.log("started", by, blueprint=stored.digest)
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

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return reverse("documents:document", args=[self.reference])

    def contents(self) -> Contents:
        """The fields as they stand now, beside the records that they cite."""
        return Contents(self)

    def render_markdown(self) -> str:
        """The file copy."""
        self.refresh_from_db(from_queryset=Document.objects.readable())
        contents = self.contents()
        guards.require_whole_citations(contents)
        return rendering.file_copy(contents)

    def lock(self) -> None:
        locked = Document.objects.readable().select_for_update(of=["self"], no_key=True)
        self.refresh_from_db(from_queryset=locked)

    def save_change(self, action: str, by: Actor, **data: Any) -> None:
        """Make a new edition, and log who made it. Call it with the lock held."""
        self.edition += 1
        self.changed_at = timezone.now()
        self.save()
        self.log(action, by, **data)

    def log(self, action: str, by: Actor, **data: Any) -> None:
        subject = f"document:{self.reference}"
        AuditEvent.objects.log(
            subject, action, by.user, assistant=by.assistant, version=self.version, **data
        )
