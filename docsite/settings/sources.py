"""Sources: how figures and dates are read and shown, limits on files, and feeds."""

from docsite.settings.environment import env

CITEBOUND_LOCALE = env.str("CITEBOUND_LOCALE", "en_GB")
