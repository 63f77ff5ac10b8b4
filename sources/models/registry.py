"""The closed registry of sources, and what each is authoritative for."""

from django.db import models


class Kind(models.TextChoices):
    CLIENT = "client"
    VALUATION = "valuation"
    POSITION = "position"
    INSTRUMENT = "instrument"
    CHARGE = "charge"
    COST = "cost"
    MOVEMENT = "movement"
    RESPONSE = "response"
    WORDING = "wording"
    STATEMENT = "statement"


PLATFORM_KINDS = ["client", "valuation", "position", "instrument", "charge", "cost", "movement"]
STATEMENTS = "adviser-statements"
FIRM_RECORDS = "firm-records"

INSTALLED = {
    "custodian-extract": ("Custodian position extract", PLATFORM_KINDS),
    "advice-factfind": ("Client fact-find questionnaire", ["client", "response"]),
    "disclosure-library": ("Approved disclosure library", ["wording"]),
    STATEMENTS: ("Adviser’s statements", ["statement"]),
    FIRM_RECORDS: ("Entered by the firm", [*PLATFORM_KINDS, "response"]),
}


class Source(models.Model):
    id = models.SlugField(primary_key=True)
    label = models.CharField(max_length=100)
    kinds = models.JSONField(default=list)

    class Meta:
        ordering = ["label"]

    def __str__(self) -> str:
        return self.label
