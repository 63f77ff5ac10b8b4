"""The facts that a firm adds to the vocabulary. Their values are records like any other."""

import hashlib
from collections.abc import Callable
from functools import cache

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.utils.text import slugify

from sources.actions import Action
from sources.cells import plain_words
from sources.kinds import KINDS, Kind, OwnFact, RecordKind, id_part, with_facts
from sources.locks import lock_records_for_change
from sources.models.audit import AuditEvent
from sources.models.records import Record
from sources.roles import STAFF, User, roles_of
from sources.vocabulary import MEANINGS, own_meaning

LONGEST_STEM = 22  # A meaning must fit a field's column, and a field's key with room to spare.
# Each says whether something in a higher app names this meaning.
NAMED_BY: list[Callable[[str], bool]] = []


def require_staff(user: User) -> None:
    if roles_of(user).isdisjoint(STAFF):
        raise PermissionDenied("Only an admin or someone in Compliance can change the facts.")


def stem_of(name: str) -> str:
    """A hash keeps apart the names that would otherwise read the same."""
    stem = slugify(name).replace("-", "_")
    if len(stem) <= LONGEST_STEM and stem.replace("_", " ") == name.lower():
        return stem
    mark = hashlib.sha256(name.encode()).hexdigest()[:4]
    return f"{stem[: LONGEST_STEM - 5].strip('_')}_{mark}".lstrip("_")


class Facts(models.Manager["Fact"]):
    def on_offer(self, also: str = "") -> list[OwnFact]:
        """`also` is a meaning to include though it is retired, as when a blank asks for it."""
        facts = self.filter(Q(retired=False) | Q(meaning=also))
        return [OwnFact(*row) for row in facts.values_list(*OwnFact._fields)]

    def kinds(self, also: str = "") -> dict[str, RecordKind]:
        """The kinds of record that forms and spreadsheets offer today."""
        return with_facts(self.on_offer(also))

    @transaction.atomic
    def add(self, name: str, type: str, kind: str, *, by: User) -> "Fact":
        require_staff(by)
        lock_records_for_change()
        name = " ".join(name.split())
        fact = Fact(name=name, type=type, kind=kind, meaning=own_meaning(type, stem_of(name)))
        fact.full_clean(validate_unique=False)
        if not (words := plain_words(name)):
            raise ValidationError("Give the fact a name in words.")
        if words in (plain_words(each.label) for each in MEANINGS.values()):
            raise ValidationError(f"Citebound already has “{name}”. Use that, or another name.")
        for other in self.all():
            if plain_words(other.name) == words or other.meaning == fact.meaning:
                raise ValidationError(f"The firm already has a fact called “{other}”.")
        fact.save()
        fact.log(Action.FACT_ADDED, by)
        return fact


class Fact(models.Model):
    """Its name, type and kind never change, so nothing that was recorded changes its meaning."""

    class Type(models.TextChoices):
        TEXT = "text", "Words"
        MONEY = "money", "An amount of money"
        PERCENT = "percent", "A percentage"
        NUMBER = "number", "A number"
        DATE = "date", "A date"

    ABOUT = {
        Kind.PERSON_FACT.value: "A person",
        Kind.ACCOUNT_FACT.value: "An account",
        Kind.FIRM_FACT.value: "The firm",
    }

    name = models.CharField(max_length=60)
    type = models.CharField(max_length=10, choices=Type)
    kind = models.CharField(max_length=12, choices=ABOUT)
    meaning = models.CharField(max_length=40, unique=True)
    retired = models.BooleanField(default=False)

    objects = Facts()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def about(self) -> str:
        return KINDS[self.kind].about

    @property
    def is_in_use(self) -> bool:
        ending = f"-{id_part(self.meaning)}"
        records = Record.with_staged.filter(kind=self.kind, record_id__endswith=ending)
        return records.exists() or any(names(self.meaning) for names in NAMED_BY)

    @transaction.atomic
    def retire(self, retired: bool = True, *, by: User) -> None:
        """Stop offering it, or offer it again. What is recorded stays, and still prints."""
        require_staff(by)
        if Fact.objects.filter(pk=self.pk).exclude(retired=retired).update(retired=retired):
            self.log(Action.FACT_RETIRED if retired else Action.FACT_BROUGHT_BACK, by)
        self.retired = retired

    @transaction.atomic
    def remove(self, *, by: User) -> None:
        require_staff(by)
        lock_records_for_change()
        if self.is_in_use:
            raise ValidationError(f"“{self}” is in use, so it can be retired but not removed.")
        if Fact.objects.filter(pk=self.pk).delete()[0]:
            self.log(Action.FACT_REMOVED, by)
        name_of_fact.cache_clear()

    def log(self, action: Action, by: User) -> None:
        AuditEvent.objects.log(f"fact:{self.pk}", action, by, meaning=self.meaning, kind=self.kind)


@cache
def name_of_fact(meaning: str) -> str:
    """A miss raises, so that it is not remembered."""
    for name in Fact.objects.filter(meaning=meaning).values_list("name", flat=True):
        return name
    raise LookupError(meaning)
