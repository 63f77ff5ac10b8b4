"""The closed registry of sources, and what each is authoritative for."""

from django.db import models


class Source(models.Model):
    id = models.SlugField(primary_key=True)
    label = models.CharField(max_length=100)
    kinds = models.JSONField(default=list)

    class Meta:
        ordering = ["label"]

    def __str__(self) -> str:
        return self.label
