"""The closed registry of sources, and what each is authoritative for."""

from django.db import models

from sources.installed import FOR_CLIENTS, INSTALLED


class Source(models.Model):
    id = models.SlugField(primary_key=True)
    label = models.CharField(max_length=100)
    client_label = models.CharField(max_length=100, blank=True)
    kinds = models.JSONField(default=list)

    class Meta:
        ordering = ["label"]

    def __str__(self) -> str:
        return self.label

    @property
    def for_clients(self) -> str:
        """As letters name it. An installed source that the firm has renamed keeps that name."""
        usual = FOR_CLIENTS.get(self.id) if self.label == INSTALLED.get(self.id) else ""
        return self.client_label or usual or self.label
