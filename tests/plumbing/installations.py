"""A whole installation in a folder of its own, driven only through its command."""

import os
import re
import subprocess
import sys

from tests.plumbing.programs import ROOT, Process, free_port


class Installation:
    def __init__(self, folder, command=(sys.executable, ROOT / "manage.py"), **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data, self.command = folder, folder / "data", command
        ours = ("AWS_", "CELERY_", "CITEBOUND_", "DATABASE_", "DJANGO_", "EMAIL_", "OPENAI_")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
            "AWS_EC2_METADATA_DISABLED": "true",
            "CITEBOUND_DATA_DIR": str(self.data),
            "CITEBOUND_TIME_ZONE": os.environ.get("CITEBOUND_TIME_ZONE", "Europe/London"),
            "OPENAI_BASE_URL": "http://127.0.0.1:9/v1",
            **settings,
        }

    def run(self, *arguments, check=True, **settings):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def python(self, code, **settings):
        """What the code prints, with Django set up and the tests' factories importable."""
        shell = ["shell", "--verbosity=0", "-c", code]
        return self.run(*shell, PYTHONPATH=str(ROOT), **settings).stdout.strip()

    def start(self, *arguments, port=None, **settings):
        """Start `serve` or `demo`. The caller waits for it with `url_of`, and stops it."""
        port = port or free_port()
        command = [*self.command, *arguments, "--port", port]
        log = self.folder / f"{arguments[0]}-{port}.log"
        return Process(command, log, cwd=self.folder, env=self.environment | settings)


def url_of(server):
    server.wait_for("is running at")
    return re.search(r"is running at (\S+)", server.output)[1]
