from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core.management import call_command
from django.db.models.signals import post_migrate


class DocsiteConfig(AppConfig):
    name = "docsite"

    def ready(self) -> None:
        from docsite.middleware import note_activity

        post_migrate.connect(create_cache_table, sender=self)
        user_logged_in.connect(note_activity)


def create_cache_table(using: str, **kwargs: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)
