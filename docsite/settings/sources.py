"""Sources: how figures and dates are read and shown, limits on files, and feeds."""

from pathlib import Path

from docsite.settings.environment import env

CITEBOUND_LOCALE = env.str("CITEBOUND_LOCALE", "en_GB")

# How 02/09/2026 is read when nothing else in its file says: "day-first" or "month-first".
CITEBOUND_DATE_ORDER = env.str(
    "CITEBOUND_DATE_ORDER", "month-first" if CITEBOUND_LOCALE == "en_US" else "day-first"
)

# A JSON object of feeds by name. docs/feeds.md lists the keys.
CITEBOUND_FEEDS = env.str("CITEBOUND_FEEDS", "")

# Offered to a firm whose library is empty. It goes to Compliance like any other wording.
CITEBOUND_SAMPLE_WORDING = Path(__file__).parents[2] / "documents/blueprints/sample-wording.json"
