"""Documents: the firm's own blueprints, the file check, and the review register."""

from docsite.settings.environment import DATA_DIR, env

CITEBOUND_BLUEPRINT_DIR = env.str("CITEBOUND_BLUEPRINT_DIR", str(DATA_DIR / "blueprints"))

CITEBOUND_REQUIRE_FILE_CHECK = env.bool("CITEBOUND_REQUIRE_FILE_CHECK", False)
CITEBOUND_DUE_SOON_DAYS = env.int("CITEBOUND_DUE_SOON_DAYS", 42)
CITEBOUND_DIGEST_HOUR = env.int("CITEBOUND_DIGEST_HOUR", 7)
