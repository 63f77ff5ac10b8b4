from django.db import models

from sources.actions import Action


class State(models.TextChoices):
    DRAFT = "draft"
    IN_REVIEW = "in_review", "In review"
    APPROVED = "approved"
    ISSUED = "issued"
    CANCELLED = "cancelled"


class ReviewStatus(models.TextChoices):
    OPEN = "open", "Waiting"
    APPROVED = "approved"
    RETURNED = "returned"
    WITHDRAWN = "withdrawn"
    RESTATED = "restated", "Ended by a restatement"


# Every way in which a document's state changes: {action: (from, to)}.
TRANSITIONS: dict[Action, tuple[set[State], State]] = {
    Action.SUBMITTED: ({State.DRAFT}, State.IN_REVIEW),
    Action.APPROVED: ({State.IN_REVIEW}, State.APPROVED),
    Action.RETURNED: ({State.IN_REVIEW}, State.DRAFT),
    Action.ISSUED: ({State.APPROVED}, State.ISSUED),
    Action.REOPENED: ({State.IN_REVIEW, State.APPROVED, State.ISSUED}, State.DRAFT),
    Action.SENT_BACK: ({State.IN_REVIEW, State.APPROVED}, State.DRAFT),
    Action.CANCELLED: ({State.DRAFT, State.IN_REVIEW, State.APPROVED}, State.CANCELLED),
    Action.ABANDONED: ({State.DRAFT, State.IN_REVIEW, State.APPROVED}, State.ISSUED),
}
SUBMITTED = {State.IN_REVIEW, State.APPROVED, State.ISSUED}
