"""Closed lists that both the rules and the models use."""

from django.db import models


class Exclusion(models.TextChoices):
    NOT_ADVISED = "not_advised", "we do not advise on it"
    CLIENT_REQUEST = "client_request", "you asked us to leave it out"
    COVERED_ELSEWHERE = "covered_elsewhere", "a separate document covers it"
    CLOSED = "closed", "it has been closed or transferred"


class Copy(models.TextChoices):
    CLIENT = "client", "Client copy"
    FILE = "file", "File copy"


class Format(models.TextChoices):
    PDF = "pdf", "PDF"
    MARKDOWN = "md", "Markdown"


CONTENT_TYPES = {"pdf": "application/pdf", "md": "text/markdown; charset=utf-8"}
