"""What a person has typed and not yet saved. It is theirs alone, and no part of the document."""

import hashlib
import json
from collections.abc import Iterable
from enum import StrEnum

from django.conf import settings
from django.db import models

from documents.models.document import Document
from sources.roles import User


class Box(StrEnum):
    """The kinds of box whose words are kept. Most are about one field or one finding."""

    FIELD = "field"
    NOTE = "note"
    COMMENT = "comment"
    FINDING = "finding"
    RETURN = "return"
    CHECK = "check"  # About a review, by its digest.


class KeptQuerySet(models.QuerySet["KeptWords"]):
    def of(self, document: Document, user: User) -> "KeptQuerySet":
        return self.filter(document=document, user=user)

    def by_place(self) -> dict[tuple[str, str], "KeptWords"]:
        return {(each.box, each.about): each for each in self.order_by("pk")}

    def file_check(self, digest: str) -> tuple[dict[str, list[str]], str]:
        """The answers and the note so far, on the review with this digest."""
        kept = self.filter(box=Box.CHECK, about=digest).first()
        return (kept.controls, kept.words) if kept else ({}, "")

    def discard(self, box: str, abouts: Iterable[str] = ("",)) -> None:
        self.filter(box=box, about__in=[each.replace("\0", "") for each in abouts]).delete()


class KeptWords(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    box = models.CharField(max_length=10)
    about = models.TextField(blank=True)  # A field's key, or a finding's id.
    words = models.TextField(blank=True)
    controls = models.JSONField(default=dict)  # Those of a field that were changed, by name.
    seen = models.PositiveIntegerField(default=0)  # The edition that was on the person's screen.

    objects = KeptQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "user", "box", "about"], name="one_per_box")
        ]

    @property
    def mark(self) -> str:
        """By this a form says which kept words it was drawn with."""
        said = json.dumps([self.about, self.controls], sort_keys=True)
        return hashlib.sha256(said.encode()).hexdigest()[:16]

    def keep(self, document: Document, user: User) -> None:
        """Save these in place of what the same box held. No database takes a NUL."""

        def storable(text: str) -> str:
            return text.replace("\0", "")

        self.document, self.user = document, user
        self.about, self.words = storable(self.about), storable(self.words)
        self.controls = {name: list(map(storable, each)) for name, each in self.controls.items()}
        KeptWords.objects.bulk_create(
            [self],
            update_conflicts=True,
            unique_fields=["document", "user", "box", "about"],
            update_fields=["words", "controls", "seen"],
        )
