"""Exports: the seal, the audit keys and delivery."""

from docsite.settings.environment import DATA_DIR, env

# The firm's own certificate and key, as PKCS#12. Without one, PDFs carry no seal.
CITEBOUND_SEAL_FILE = env.str("CITEBOUND_SEAL_FILE", "")
CITEBOUND_SEAL_PASSWORD = env.str("CITEBOUND_SEAL_PASSWORD", "")
CITEBOUND_SEAL_WARNING_DAYS = env.int("CITEBOUND_SEAL_WARNING_DAYS", 30)

# Newest first. The variable, when it is set, stands in for the file.
CITEBOUND_AUDIT_KEYS = env.str("CITEBOUND_AUDIT_KEYS", "").replace(",", " ").split()
CITEBOUND_AUDIT_KEY_FILE = DATA_DIR / "audit-keys"

# A document store is a folder, `s3://bucket/prefix`, or the name of an entry in STORAGES.
CITEBOUND_DELIVERY_STORAGE = env.str("CITEBOUND_DELIVERY_STORAGE", "")
CITEBOUND_DELIVERY_WEBHOOK_URL = env.str("CITEBOUND_DELIVERY_WEBHOOK_URL", "")
CITEBOUND_DELIVERY_WEBHOOK_SECRET = env.str("CITEBOUND_DELIVERY_WEBHOOK_SECRET", "")
CITEBOUND_DELIVERY_RETRY_SECONDS = [60, 300, 1800, 7200, 21600]
