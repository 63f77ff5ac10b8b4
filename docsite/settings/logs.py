"""Logs go to standard error, and hold no client data."""

from django.core.exceptions import ImproperlyConfigured

from docsite.settings.environment import env

_level = env.str("CITEBOUND_LOG_LEVEL", "WARNING").upper()
if _level not in {"INFO", "WARNING", "ERROR"}:
    # At DEBUG, libraries print whole requests and queries.
    raise ImproperlyConfigured("CITEBOUND_LOG_LEVEL must be INFO, WARNING or ERROR.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "docsite.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": _level},
    "loggers": {
        "django": {"handlers": [], "level": _level},
        # These quote the text that they are typesetting, or an address that may hold a secret.
        **{name: {"level": "CRITICAL"} for name in ("fontTools", "httpx2", "weasyprint")},
    },
}
