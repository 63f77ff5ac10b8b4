"""Closed lists that both the rules and the models use."""

from django.db import models


class Exclusion(models.TextChoices):
    NOT_ADVISED = "not_advised", "we do not advise on it"
    CLIENT_REQUEST = "client_request", "you asked us to leave it out"
    COVERED_ELSEWHERE = "covered_elsewhere", "a separate document covers it"
    CLOSED = "closed", "it has been closed or transferred"


FOR_A_PERSON = {
    Exclusion.NOT_ADVISED: "we do not advise them",
    Exclusion.CLIENT_REQUEST: "you asked us to leave them out",
    Exclusion.COVERED_ELSEWHERE: "a separate document covers them",
    Exclusion.CLOSED: "they are no longer our client",
}
# Nobody chooses these two, and no letter names what they leave out.
GONE = "gone"  # It is no longer this client's.
WITH_OWNER = "with_owner"  # It belongs only to people who are left out.


def exclusions(kind: str) -> dict[str, str]:
    """The reasons for leaving out a person or an account, as a letter gives them."""
    return {
        each.value: FOR_A_PERSON[each] if kind == "person" else each.label for each in Exclusion
    }


class Copy(models.TextChoices):
    CLIENT = "client", "Client copy"
    FILE = "file", "File copy"


class Format(models.TextChoices):
    PDF = "pdf", "PDF"
    MARKDOWN = "md", "Markdown"


CONTENT_TYPES = {"pdf": "application/pdf", "md": "text/markdown; charset=utf-8"}


class Typeface(models.TextChoices):
    SANS = "sans", "Plain (sans serif)"
    SERIF = "serif", "Traditional (serif)"
    ROUND = "round", "Wide and clear (sans serif)"
    BOOK = "book", "Bookish (serif)"


class Grade(models.TextChoices):
    """What a reviewer makes of the advice."""

    SUITABLE = "suitable"
    TO_IMPROVE = "to_improve", "Suitable, with points to improve"
    UNCLEAR = "unclear", "Unclear: the file does not show it"
    UNSUITABLE = "unsuitable"


class ReturnReason(models.TextChoices):
    CLIENT_FACTS = "client_facts", "The client’s facts are missing or out of date"
    RISK = "risk", "The advice does not fit their risk or capacity for loss"
    REASONS = "reasons", "The reasons are thin, or are not this client’s"
    DRAWBACKS = "drawbacks", "Drawbacks or alternatives are missing"
    COSTS = "costs", "Costs are missing, unclear or not justified"
    WRONG_RECORD = "wrong_record", "A value cites the wrong record"
    WORDING = "wording", "The letter is unclear, or has slips"
    OTHER = "other", "Another reason"


class Answer(models.TextChoices):
    YES = "yes"
    NO = "no"
    NOT_APPLICABLE = "not_applicable", "Does not apply"


class Step(models.TextChoices):
    """What the register can be told about a client's review."""

    INVITED = "invited"
    HELD = "held"
    DECLINED = "declined"
    NO_REPLY = "no_reply", "No reply"
    ELSEWHERE = "elsewhere", "Reviewed outside Citebound"
