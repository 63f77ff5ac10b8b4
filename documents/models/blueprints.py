from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import F
from django.utils import timezone

from documents import blueprints
from documents.blueprints.schema import Blueprint
from sources.actions import Action
from sources.cells import day
from sources.models import AuditEvent


class StoredBlueprint(models.Model):
    """A blueprint as it stood when a document or a proposal took it, stored once by hash."""

    digest = models.CharField(max_length=64, primary_key=True)
    name = models.CharField(max_length=50)
    title = models.CharField(max_length=100)
    text = models.TextField()

    @classmethod
    def keep(cls, text: str) -> "StoredBlueprint":
        spec = blueprints.parse_stored(text)
        defaults = {"name": spec.id, "title": spec.title, "text": text}
        return cls.objects.get_or_create(digest=blueprints.digest_of(text), defaults=defaults)[0]

    @property
    def spec(self) -> Blueprint:
        return blueprints.parse_stored(self.text)


class BlueprintVersion(models.Model):
    """Compliance's approval of one text. It is evidence, so it never changes."""

    name = models.CharField(max_length=50)
    number = models.PositiveIntegerField()
    blueprint = models.ForeignKey(StoredBlueprint, models.PROTECT, related_name="+")
    # The digest of the folder's file at the time. This version outranks that file, but no later.
    over_file = models.CharField(max_length=64, blank=True)
    note = models.TextField(blank=True)
    written_by_name = models.CharField(max_length=300, blank=True)  # Blank for a file.
    approved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    approved_by_name = models.CharField(max_length=300)
    approved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["name", "number"], name="one_per_number")]


@dataclass(frozen=True)
class Warrant:
    """On whose word a blueprint's sentences reach a client."""

    digest: str
    version: BlueprintVersion | None

    @classmethod
    def of(cls, digest: str, at: datetime | None = None) -> "Warrant":
        """A text may have been approved twice, so `at` asks for the approval of that day."""
        versions = list(BlueprintVersion.objects.filter(blueprint=digest))
        then = [each for each in versions if not at or each.approved_at <= at]
        return cls(digest, then[-1] if then else next(iter(versions), None))

    @property
    def is_supplied(self) -> bool:
        return self.digest in blueprints.RELEASED

    @property
    def is_lacking(self) -> bool:
        return not (self.version or self.is_supplied)

    def __str__(self) -> str:
        if version := self.version:
            on = day(timezone.localdate(version.approved_at))
            return f"version {version.number}, approved by {version.approved_by_name} on {on}"
        whose = "as supplied with Citebound" if self.is_supplied else "approved by nobody"
        return f"version {self.digest[:8]}, {whose}"


class Numbering(models.Model):
    """The last number given to a reference with this prefix."""

    prefix = models.CharField(max_length=8, primary_key=True)
    last = models.PositiveIntegerField(default=0)

    @classmethod
    def next_reference(cls, prefix: str) -> str:
        cls.objects.get_or_create(prefix=prefix)
        # The update locks the row until the new document commits.
        cls.objects.filter(prefix=prefix).update(last=F("last") + 1)
        reference = f"DOC-{prefix}-{cls.objects.get(prefix=prefix).last:05}"
        # Numbers given out after a backup are lost on restoring it, so a restore starts a series.
        restores = AuditEvent.objects.filter(subject="installation", action=Action.RESTORED)
        restore = restores.order_by("sequence").last()
        return f"{reference}-{restore.data['series']}" if restore else reference
