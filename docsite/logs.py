"""Keeping client data out of logs: an error's message and a request's address can both hold it."""

import copy
import logging
import traceback
from typing import Any

from django.conf import settings


class DiscreetFormatter(logging.Formatter):
    """Says which error arose, in which route and at which line, and never the error's words."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        if settings.DEBUG:
            return super().format(record)
        record = copy.copy(record)
        record.exc_text = None
        if request := getattr(record, "request", None):
            match = getattr(request, "resolver_match", None)
            record.msg = "%s %s: %s"
            route = f"/{match.route}" if match else "(no route)"
            record.args = (getattr(request, "method", ""), route, vars(record).get("status_code"))
        elif isinstance(record.args, dict):  # Celery's account of a task.
            record.args = record.args | {"exc": "(see below)", "return_value": "-"}
        elif record.args:
            record.args = tuple(
                type(arg).__name__ if isinstance(arg, BaseException) else arg for arg in record.args
            )
        return super().format(record)

    def formatException(self, exc_info: Any) -> str:
        if settings.DEBUG:
            return super().formatException(exc_info)
        return self.describe(exc_info[1], exc_info[2]) if exc_info[1] else ""

    def describe(self, error: BaseException, trace: Any) -> str:
        cause = error.__cause__
        earlier = f"{self.describe(cause, cause.__traceback__)}\nwhich caused:\n" if cause else ""
        frames = "".join(traceback.format_tb(trace))
        return f"{earlier}{frames}{type(error).__module__}.{type(error).__qualname__}"
