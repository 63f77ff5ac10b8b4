import hashlib

from django.db import models
from django.db.models import F

from documents import blueprints
from documents.blueprints.schema import Blueprint
from documents.refusals import Code, Refused
from sources.actions import Action
from sources.models import AuditEvent


class StoredBlueprint(models.Model):
    """A blueprint as it stood when a document took it, stored once by hash."""

    digest = models.CharField(max_length=64, primary_key=True)
    name = models.CharField(max_length=50)
    title = models.CharField(max_length=100)
    text = models.TextField()

    @classmethod
    def current(cls, name: str) -> "StoredBlueprint":
        texts = blueprints.installed_texts()
        if name not in texts:
            raise Refused(
                Code.VALUE_NOT_IN_ALLOWED_SET, f"Choose a blueprint from: {', '.join(texts)}."
            )
        text = texts[name]
        defaults = {"name": name, "title": blueprints.parse(text).title, "text": text}
        digest = hashlib.sha256(text.encode()).hexdigest()
        return cls.objects.get_or_create(digest=digest, defaults=defaults)[0]

    @property
    def spec(self) -> Blueprint:
        return blueprints.parse_stored(self.text)

    @property
    def is_superseded(self) -> bool:
        return blueprints.installed_texts().get(self.name, self.text) != self.text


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
