"""Compliance's checklist for each blueprint, and a reviewer's answers to it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from documents.actors import Actor
from documents.blueprints.checklists import sample_questions
from documents.blueprints.schema import Blueprint
from documents.choices import Answer, Grade, ReturnReason
from documents.refusals import PageOutOfDate
from documents.rules import file_check, guards
from documents.rules.file_check import Assessment
from documents.states import ReviewStatus
from sources.actions import Action
from sources.locks import lock
from sources.models import AuditEvent, Setting

if TYPE_CHECKING:
    from documents.models.reviews import Review

USER = settings.AUTH_USER_MODEL


def is_compulsory() -> bool:
    return bool(Setting.objects.value("CITEBOUND_REQUIRE_FILE_CHECK"))


class Checklists(models.Manager["Checklist"]):
    def in_force(self, blueprint: Blueprint) -> "Checklist":
        """The last that Compliance saved, or else the sample, which is number 0."""
        saved = self.filter(blueprint=blueprint.id).last()
        return saved or Checklist(number=0, questions=sample_questions(blueprint))

    @transaction.atomic
    def save_version(
        self, blueprint: Blueprint, lines: Sequence[str], *, by: Actor, seen: int | None = None
    ) -> "Checklist":
        guards.require_compliance(by)
        lock(f"checklist:{blueprint.id}")
        questions, last = file_check.require_questions(lines), self.in_force(blueprint)
        if last.pk and last.questions == questions:
            return last
        if seen not in (None, last.number):
            raise PageOutOfDate(
                f"Nothing was saved, because {last.by_name} saved version {last.number} after you "
                "opened this page. Read it below. To replace it, save again."
            )
        new = self.create(
            blueprint=blueprint.id,
            number=last.number + 1,
            questions=questions,
            by=by.user,
            by_name=str(by.user),
        )
        chain = f"blueprint:{blueprint.id}"
        AuditEvent.objects.log(
            chain, Action.CHECKLIST_SAVED, by.user, number=new.number, vouch_for=[new]
        )
        return new


class Checklist(models.Model):
    blueprint = models.CharField(max_length=50)  # Its name, which its versions share.
    number = models.PositiveIntegerField()
    questions = models.JSONField()
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    by_name = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    objects = Checklists()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["blueprint", "number"], name="checklists_are_numbered")
        ]


class FileCheck(models.Model):
    """What a reviewer said with one decision. An approval that is later sent back has two."""

    review = models.ForeignKey("Review", models.PROTECT, related_name="file_checks")
    digest = models.CharField(max_length=64)
    decision = models.CharField(max_length=10, choices=ReviewStatus)
    checklist = models.PositiveIntegerField()  # Its number.
    answers = models.JSONField()  # [[question, answer]]
    grade = models.CharField(max_length=12, choices=Grade, blank=True)
    reasons = models.JSONField()
    note = models.TextField(blank=True)
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    by_name = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["review", "decision"], name="checked_once")]

    @property
    def answers_in_words(self) -> list[tuple[str, str]]:
        return [(asked, Answer(said).label if said else "") for asked, said in self.answers]

    @property
    def reasons_in_words(self) -> list[str]:
        return [ReturnReason(each).label for each in self.reasons]


class Checked(NamedTuple):
    """What a decision's event vouches for, and the codes that it may hold."""

    rows: list[FileCheck]
    codes: dict[str, Any]


def keep_check(review: "Review", said: Assessment | None, action: Action, by: Actor) -> Checked:
    """Refuse the decision, or store its check. Call it with the document's lock held."""
    said = said or Assessment()
    checklist = Checklist.objects.in_force(review.document.blueprint.spec)
    file_check.require_valid(said, checklist.number, checklist.questions)
    if action == Action.APPROVED:
        file_check.require_fit_to_approve(said, checklist.questions, is_compulsory())
    else:
        file_check.require_fit_to_return(said, is_compulsory(), graded=action == Action.RETURNED)
    if said.is_empty:
        return Checked([], {})
    row = review.file_checks.create(
        digest=review.digest,
        decision=ReviewStatus.APPROVED if action == Action.APPROVED else ReviewStatus.RETURNED,
        checklist=checklist.number,
        # Each answer is kept with its question, so that a check can be read with no checklist.
        answers=[
            [each, said.answers.get(each, "")] for each in checklist.questions if said.answers
        ],
        grade=said.grade,
        reasons=[each for each in ReturnReason.values if each in said.reasons],
        note=said.note.strip(),
        by=by.user,
        by_name=str(by.user),
    )
    codes = {"grade": row.grade, "reasons": row.reasons}
    return Checked([row], {name: value for name, value in codes.items() if value})
