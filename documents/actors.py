"""Who makes a change, and why."""

from dataclasses import dataclass

from django.db import models

from sources.roles import User


@dataclass(frozen=True)
class Actor:
    user: User
    assistant: bool = False
    # The edition of the document on the person's screen. Nothing that changed since is overwritten.
    seen: int | None = None


class Reason(models.TextChoices):
    """A closed list, because a reason is printed and the assistant may give it."""

    INITIAL_POPULATION = "initial_population", "First filled"
    ADVISER_REQUEST = "adviser_request", "Adviser’s choice"
    CLIENT_REQUEST = "client_request", "Client asked"
    NEWER_RECORD = "newer_record", "Newer record"
    SOURCE_RESTATED = "source_restated", "Source restated"
    WRONG_RECORD = "wrong_record", "Wrong record"
    REVIEWER_REQUEST = "reviewer_request", "Reviewer asked"
    NOT_APPLICABLE = "not_applicable", "Not applicable"


class Chooser(models.TextChoices):
    RULE = "rule"
    ASSISTANT = "assistant"
    PERSON = "person"
