"""A large import writes its rows a few at a time, and nobody sees them until it has finished."""

from typing import TypeVar

from django.db import models

M = TypeVar("M", bound=models.Model)


class Stageable(models.Model):
    staged = models.BooleanField(default=False, editable=False)

    class Meta:
        abstract = True


class Published(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(staged=False)


class StagedChange(models.Model):
    """The next version of a record that already exists. Its fields are named as the record's."""

    record = models.OneToOneField("Record", models.CASCADE, primary_key=True, related_name="+")
    history_id = models.BigIntegerField()  # Reserved for the history row that publishing writes.
    version = models.PositiveIntegerField()
    kind = models.CharField(max_length=12)
    client_id = models.BigIntegerField(null=True)
    account_id = models.BigIntegerField(null=True)
    valuation_id = models.BigIntegerField(null=True)
    instrument = models.CharField(max_length=120)
    sheet_id = models.BigIntegerField(null=True)
    row = models.CharField(max_length=120)
    packed_cells = models.JSONField()
    withdrawn = models.BooleanField()
    author_id = models.BigIntegerField(null=True)
    mismatch_reason = models.TextField()
    mismatch_accepted_by_id = models.BigIntegerField(null=True)
