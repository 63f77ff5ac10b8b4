from django.db import models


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
TRANSITIONS: dict[str, tuple[set[State], State]] = {
    "submitted": ({State.DRAFT}, State.IN_REVIEW),
    "approved": ({State.IN_REVIEW}, State.APPROVED),
    "returned": ({State.IN_REVIEW}, State.DRAFT),
    "issued": ({State.APPROVED}, State.ISSUED),
    "reopened": ({State.IN_REVIEW, State.APPROVED, State.ISSUED}, State.DRAFT),
    "sent_back": ({State.IN_REVIEW, State.APPROVED}, State.DRAFT),
    "cancelled": ({State.DRAFT, State.IN_REVIEW, State.APPROVED}, State.CANCELLED),
}
SUBMITTED = {State.IN_REVIEW, State.APPROVED, State.ISSUED}
