"""Nudging the worker. The job's row is the truth, and a sweep finds any that lost their nudge."""

import logging
from typing import Any

from celery import Task
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)


def nudge(task: "Task[Any, Any]", *ids: int) -> None:
    def send() -> None:
        try:
            task.apply_async(ids, retry=False)
        except (OperationalError, OSError):
            logger.warning("The broker is down; %s will run when it returns.", task.name)

    transaction.on_commit(send)
