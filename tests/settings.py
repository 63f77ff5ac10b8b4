"""The real settings, in a throwaway data folder and with no way to reach a real model."""

import atexit
import os
import shutil
import tempfile

_data = tempfile.mkdtemp(prefix="citebound-tests-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
os.environ.update(
    CITEBOUND_DATA_DIR=_data,
    CITEBOUND_MODEL="",
    OPENAI_API_KEY="",
    OPENAI_BASE_URL="http://127.0.0.1:9/v1",
)

from docsite.settings import *  # noqa: E402, F403
from docsite.settings import DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Threads and worker processes can only share a database that is in a file.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data}/test.sqlite3"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
