from django.db import models


class State(models.TextChoices):
    DRAFT = "draft"
    IN_REVIEW = "in_review", "In review"
    APPROVED = "approved"
    ISSUED = "issued"
    CANCELLED = "cancelled"
