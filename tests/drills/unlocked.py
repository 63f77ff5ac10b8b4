"""Settings for the control run: the product with its row locks and advisory locks taken away."""

from types import SimpleNamespace

from django.db.backends.postgresql.features import DatabaseFeatures

import sources.locks
from docsite.settings import *  # noqa: F403

DatabaseFeatures.has_select_for_update = False
sources.locks.connection = SimpleNamespace(vendor="none")
