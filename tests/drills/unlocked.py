"""Settings for the control run: the product with its row locks and advisory locks taken away."""

from types import SimpleNamespace

from django.db.backends.postgresql.features import DatabaseFeatures

from docsite.settings import *  # noqa: F403
from sources import locks

DatabaseFeatures.has_select_for_update = False
locks.connection = SimpleNamespace(vendor="none")
