"""Nudging the worker. The job's row is the truth, and a sweep finds any that lost their nudge."""

import logging
from typing import Any

from celery import Task, current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)


def nudge(task: "Task[Any, Any] | str", *ids: int) -> None:
    """Models and jobs give a task's name, since the tasks import them."""
    message = current_app.signature(task if isinstance(task, str) else task.name, ids)

    def send() -> None:
        try:
            message.apply_async(retry=False)
        except (OperationalError, OSError):
            logger.warning("The broker is down; %s will run when it returns.", message.name)

    transaction.on_commit(send)
