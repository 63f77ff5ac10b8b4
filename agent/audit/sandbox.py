"""A database and a file store that last for one run, in place of the installation's own."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connections, transaction
from django.db.utils import ConnectionHandler
from django.test import override_settings

DATABASE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": ":memory:",
    "OPTIONS": {"init_command": "PRAGMA recursive_triggers=ON"},
}


@contextmanager
def throwaway() -> Iterator[None]:
    real = connections["default"]
    connections["default"] = ConnectionHandler({"default": dict(DATABASE)})["default"]
    ContentType.objects.clear_cache()
    try:
        with tempfile.TemporaryDirectory() as folder, cut_off(Path(folder)):
            call_command("migrate", verbosity=0, skip_checks=True)
            with rolled_back():
                yield
    finally:
        connections["default"] = real
        ContentType.objects.clear_cache()


@contextmanager
def shelving(texts: Iterable[str], broken: Iterable[Path]) -> Iterator[None]:
    """The throwaway database has no approved blueprints, so they are given to it as files."""
    with tempfile.TemporaryDirectory() as folder:
        for path in broken:
            shutil.copy(path, folder)
        for number, text in enumerate(texts):
            Path(folder, f"in-force-{number}.toml").write_text(text, "utf-8")
        with override_settings(CITEBOUND_BLUEPRINT_DIR=folder):
            yield


def cut_off(folder: Path) -> override_settings:
    files = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    return override_settings(
        DATA_DIR=folder,
        MEDIA_ROOT=folder / "files",
        STORAGES=settings.STORAGES | {"default": files},
        EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend",
        # Invented documents get neither the firm's keys nor its document store.
        CITEBOUND_AUDIT_KEYS=["throwaway"],
        CITEBOUND_SEAL_FILE="",
        CITEBOUND_DELIVERY_STORAGE=str(folder / "delivered"),
        CITEBOUND_DELIVERY_WEBHOOK_URL="",
        CITEBOUND_REQUIRE_FILE_CHECK=False,  # The audit has no advice to grade.
        CACHES={"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}},
    )


@contextmanager
def rolled_back() -> Iterator[None]:
    """Jobs and mail are sent on commit, so nothing done in here reaches a broker or a person."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
