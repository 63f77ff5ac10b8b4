"""The settings that a person can change on a page. A value in the environment wins."""

import os
from typing import Any

from django.conf import settings
from django.db import models


class Settings(models.Manager["Setting"]):
    def value(self, name: str) -> Any:
        stored = None if os.environ.get(name) else self.filter(name=name).first()
        return stored.value if stored else getattr(settings, name)


class Setting(models.Model):
    name = models.CharField(max_length=60, primary_key=True)  # That of its variable.
    value = models.JSONField()

    objects = Settings()
