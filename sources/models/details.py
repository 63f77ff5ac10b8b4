"""The history of people's and accounts' details."""

from typing import Any, TypeAlias

from django.conf import settings
from django.db import models
from django.utils import timezone

from sources.models.clients import Account, Client
from sources.models.records import Record

Party: TypeAlias = Client | Account


class Detail(models.TextChoices):
    """Each value is the name of a column, a relation or a cell's meaning."""

    NAME = "name"
    ADDRESS = "address"
    HOUSEHOLD = "household_id", "Household"
    ADVISERS = "advisers"
    LABEL = "account_label", "Account name"
    PROVIDER = "provider"
    WRAPPER = "wrapper"
    CURRENCY = "currency"
    CLOSED_ON = "closed_on", "Closing date"
    OWNERS = "owners"
    PUT_AWAY = "put_away", "Put away"


# Letters cite these, so records hold them. A client's `name` is a copy, for lists and headings.
RECORDED = (Detail.NAME, Detail.ADDRESS, Detail.LABEL)
RELATIONS = (Detail.ADVISERS, Detail.OWNERS)


class DetailChange(models.Model):
    """One change to one detail. With the same value on both sides, a person stood by it."""

    client = models.ForeignKey(Client, models.PROTECT, null=True, related_name="changes")
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="changes")
    detail = models.CharField(max_length=20, choices=Detail)
    # Text, an id or a sorted list of ids. No value is "".
    before = models.JSONField()
    after = models.JSONField()
    since = models.DateField(null=True)  # The day that it changed, or None if it was wrong.
    at = models.DateTimeField(default=timezone.now)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    batch = models.ForeignKey("Import", models.PROTECT, null=True, related_name="changes")
    # The record that was written to hold the new value, where no file held it.
    record = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["detail", "at"])]

    @classmethod
    def of(cls, party: Party, detail: str, before: Any, after: Any, **rest: Any) -> "DetailChange":
        whose = {"client" if isinstance(party, Client) else "account": party}
        return cls(detail=detail, before=before, after=after, **whose, **rest)

    @property
    def party(self) -> Party:
        party = self.client or self.account
        assert party, "A change is to a client or to an account."
        return party

    @property
    def is_by_hand(self) -> bool:
        return self.batch_id is None or self.before == self.after
