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
