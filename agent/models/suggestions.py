"""What the assistant offers, and only a person may do. A row holds our ids, and no model's text."""

from datetime import date
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from agent.models.permissions import papers_about
from documents.actors import Actor
from documents.contents import Contents
from documents.models import Document
from documents.refusals import PageOutOfDate
from documents.rules import guards
from documents.rules.changes import Change
from sources.actions import Action
from sources.models import Paper, StoredPassage
from sources.papers.clipping import clip
from sources.papers.spots import Spot
from sources.papers.targets import Target, targets_in
from sources.vocabulary import PRIVATE


class Step(models.TextChoices):
    TAKE_VALUE = "take_value"
    LEAVE_OUT = "leave_out"
    INCLUDE = "include"
    ADD_RECOMMENDATION = "add_recommendation"
    START_DOCUMENT = "start_document"
    OPEN_FORM = "open_form"


class Outcome(models.TextChoices):
    WAITING = "waiting"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


def papers_for(contents: Contents) -> models.QuerySet[Paper]:
    return papers_about(contents.library.circle).ready()


def declared_facts(contents: Contents) -> dict[str, Target]:
    """What the blueprint can cite, and the rest of such a record, less all that is private."""
    blueprint = contents.blueprint
    specs = [spec for spec in blueprint.fields.values() if spec.kind == "sourced"]
    cited = {
        (kind, meaning): blueprint.is_file_only(spec.key)
        for spec in sorted(specs, key=lambda each: blueprint.is_file_only(each.key))
        for kind in spec.record
        for meaning in spec.meanings
    }
    kinds = {kind for (kind, _), is_file_only in cited.items() if not is_file_only}
    return {
        key: each
        for key, each in targets_in(contents.library.circle).items()
        if each.kind in kinds
        and each.meaning not in PRIVATE
        and not cited.get((each.kind, each.meaning), bool(each.part))
    }


class Offer(models.Model):
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.WAITING)
    made_at = models.DateTimeField(default=timezone.now)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    class Meta:
        abstract = True

    @classmethod
    def on(cls, document: Document) -> models.QuerySet[Self]:
        return cls._default_manager.filter(document=document)

    def settle(self, outcome: Outcome, by: Actor, was: Outcome = Outcome.WAITING) -> bool:
        """False for the second half of a double click."""
        guards.require_person(by)
        guards.require_preparer(self.document.client, by)
        ours = self.on(self.document).filter(pk=self.pk, outcome=was)
        return bool(ours.update(outcome=outcome, decided_by=by.user))

    def dismiss(self, *, by: Actor) -> None:
        self.settle(Outcome.DISMISSED, by)

    def bring_back(self, *, by: Actor) -> None:
        self.settle(Outcome.WAITING, by, was=Outcome.DISMISSED)


class Suggestion(Offer):
    step = models.CharField(max_length=20, choices=Step)
    target = models.CharField(max_length=250)  # The key of a fact, subject, blueprint or field.
    passage = models.ForeignKey(StoredPassage, models.PROTECT, null=True, related_name="+")
    figure = models.CharField(max_length=20, blank=True)
    says_none = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    @property
    def spot(self) -> Spot | None:
        return Spot(self.passage, self.figure) if self.passage else None

    def confirm(
        self,
        *,
        by: Actor,
        words: str = "",
        dated: date | None = None,
        replacing: bool = False,
        reason: str = "",
    ) -> list[Change]:
        """Do what the person's own click would. A form or another document is only opened."""
        document, changes = self.document, []
        with document.drafting(by, "confirm_suggestion", writes_records=True) as contents:
            if not self.settle(Outcome.CONFIRMED, by):
                raise PageOutOfDate("That suggestion has been dealt with already.")
            document.log(Action.SUGGESTION_CONFIRMED, by, suggestion=self.pk, step=self.step)
            kind, _, reference = self.target.partition("@")
            if spot := self.spot:
                target = declared_facts(contents).get(self.target)
                if not (target and spot.passage.paper in papers_for(contents)):
                    raise PageOutOfDate("That paper or that fact is no longer this client’s.")
                clipping = spot.clipping(target, says_none=self.says_none, words=words)
                clipping.suggested = True
                if record := clip(clipping, dated=dated, replacing=replacing, by=by.user):
                    changes = document.fill_from_entered("", [record], by=by)
            elif self.step == Step.LEAVE_OUT:
                document.leave_out(kind, reference, reason, by=by)
            elif self.step == Step.INCLUDE:
                document.include_subject(kind, reference, by=by)
            elif self.step == Step.ADD_RECOMMENDATION:
                document.add_recommendation(reference, by=by)
            if spot:  # The other papers' figures for that fact are no longer a question.
                rivals = Suggestion.on(document).filter(target=self.target, outcome=Outcome.WAITING)
                rivals.update(outcome=Outcome.DISMISSED, decided_by=by.user)
        return changes


class Worry(models.TextChoices):
    REASON_AGAINST_ANSWER = "reason_against_answer", "A reason may go against what the client said."
    OBJECTIVE_NOT_MET = "objective_not_met", "The advice may not serve an objective."
    WRONG_RISK = "wrong_risk", "The advice may carry more or less risk than the client can take."
    WRONG_HORIZON = "wrong_horizon", "The advice may not fit how long the client has."
    WORDS_AGAINST_FIGURE = "words_against_figure", "Your words may not agree with a figure."
    DRAWBACK_UNSAID = "drawback_unsaid", "Something is given up that your words may not mention."
    ANSWERS_DISAGREE = "answers_disagree", "Two of the client’s answers may disagree."
    STATEMENTS_DISAGREE = "statements_disagree", "Two of your statements may disagree."
    PAPER_DISAGREES = "paper_disagrees", "A paper may say otherwise."


class Concern(Offer):
    """Two things that seem to disagree. It is for the adviser alone, and is in no document."""

    worry = models.CharField(max_length=30, choices=Worry)
    fields = models.JSONField(default=dict)  # Each key, with the edition at which it was read.
    passage = models.ForeignKey(StoredPassage, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def stands_in(self, contents: Contents) -> bool:
        """It lapses when either thing changes."""
        now = {each.key: each.stored.edition for each in contents.for_client if not each.withheld}
        is_on_file = not self.passage or self.passage.paper in papers_for(contents)
        return is_on_file and self.fields.items() <= now.items()
