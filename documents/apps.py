from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate, post_save, pre_migrate

# After these, a citation may be broken. The sweep would notice too, within a minute.
CHANGES = {"record_restated", "record_withdrawn", "import_stored", "import_undone", "account_saved"}


class DocumentsConfig(AppConfig):
    name = "documents"

    def ready(self) -> None:
        from documents import checks  # noqa: F401
        from documents.evidence import triggers
        from documents.exporting import checks as export_checks  # noqa: F401

        pre_migrate.connect(triggers.before_migrating, sender=self)
        post_migrate.connect(triggers.install, sender=self)
        post_save.connect(notice_change, sender="sources.AuditEvent")


def notice_change(instance: Any, **kwargs: Any) -> None:
    from documents.tasks import follow_changes
    from sources.nudging import nudge

    if instance.action in CHANGES:
        nudge(follow_changes)
