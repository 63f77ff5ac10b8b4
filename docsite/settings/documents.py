"""Documents: where a firm keeps its own blueprints."""

from docsite.settings.environment import DATA_DIR, env

CITEBOUND_BLUEPRINT_DIR = env.str("CITEBOUND_BLUEPRINT_DIR", str(DATA_DIR / "blueprints"))
