"""The real settings, in a throwaway data folder, cut off from every real service.

Only DATABASE_URL is honoured, and Django makes a separate test database on that server.
"""

import atexit
import os
import shutil
import tempfile
from datetime import datetime
from zoneinfo import ZoneInfo

_data = tempfile.mkdtemp(prefix="citebound-tests-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith(("CITEBOUND_", "AWS_", "OPENAI_"))]:
    del os.environ[_name]
# Tests count days back from today, so no run may cross midnight. Late in the evening the firm
# moves west, where it is the afternoon of the same day. Other processes are given the same zone.
_zone = "Etc/GMT+8" if datetime.now(ZoneInfo("Europe/London")).hour >= 21 else "Europe/London"
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    CELERY_BROKER_URL="",
    CITEBOUND_DATA_DIR=_data,
    CITEBOUND_ENV_FILE=os.devnull,
    CITEBOUND_MODEL="",
    CITEBOUND_TIME_ZONE=_zone,
    EMAIL_URL="",
    OPENAI_API_KEY="",
    OPENAI_BASE_URL="http://127.0.0.1:9/v1",
)

from docsite.settings import *  # noqa: E402, F403
from docsite.settings import DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Threads and worker processes can only share a database that is in a file.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
