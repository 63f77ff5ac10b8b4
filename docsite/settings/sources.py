"""Sources: how figures and dates are read and shown, limits on files, and feeds."""

from pathlib import Path

from babel import Locale, UnknownLocaleError
from django.core.exceptions import ImproperlyConfigured

from docsite.settings.environment import env

try:
    CITEBOUND_LOCALE = str(Locale.parse(env.str("CITEBOUND_LOCALE", "en_GB").replace("-", "_")))
except (UnknownLocaleError, ValueError):
    raise ImproperlyConfigured("CITEBOUND_LOCALE must be a locale like en_GB.") from None

# How 02/09/2026 is read when nothing else in its file says: "day-first" or "month-first".
CITEBOUND_DATE_ORDER = env.str(
    "CITEBOUND_DATE_ORDER", "month-first" if CITEBOUND_LOCALE == "en_US" else "day-first"
)

# A JSON object of feeds by name. docs/feeds.md lists the keys.
CITEBOUND_FEEDS = env.str("CITEBOUND_FEEDS", "")

# Offered to a firm whose library is empty. It goes to Compliance like any other wording.
CITEBOUND_SAMPLE_WORDING = Path(__file__).parents[2] / "documents/blueprints/sample-wording.json"
