from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate, post_save, pre_migrate

from sources.actions import Action
from sources.nudging import nudge

# After these, a citation may be broken. The sweep would notice too, within a minute.
CHANGES = {
    Action.RECORD_RESTATED,
    Action.RECORD_WITHDRAWN,
    Action.RECORD_RESTORED,
    Action.IMPORT_STORED,
    Action.IMPORT_UNDONE,
    Action.ACCOUNT_SAVED,
    Action.CLIENT_SAVED,
    Action.PUT_AWAY,
}


class DocumentsConfig(AppConfig):
    name = "documents"

    def ready(self) -> None:
        from documents import checks  # noqa: F401
        from documents.blueprints.slots import fault_in_wording
        from documents.evidence import triggers
        from documents.jobs.counting import count_earlier_reviews
        from documents.models import Shelf
        from documents.models.proposals import names_meaning
        from documents.views.drafting.supplying import fill_on_return
        from sources.models.facts import NAMED_BY
        from sources.signals import entered
        from sources.wording_checks import CHECKS

        CHECKS.append(lambda text: fault_in_wording(text, Shelf().specs))
        NAMED_BY.append(names_meaning)

        entered.connect(fill_on_return)
        pre_migrate.connect(triggers.before_migrating, sender=self)
        post_migrate.connect(triggers.install, sender=self)
        post_migrate.connect(count_earlier_reviews, sender=self)
        post_save.connect(notice_change, sender="sources.AuditEvent")


def notice_change(instance: Any, **kwargs: Any) -> None:

    if instance.action in CHANGES:
        nudge("documents.tasks.follow_changes")
