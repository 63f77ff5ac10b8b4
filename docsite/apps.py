from collections.abc import Collection
from functools import partial
from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core.management import call_command
from django.db.models import Model
from django.db.models.signals import post_migrate


class DocsiteConfig(AppConfig):
    name = "docsite"

    def ready(self) -> None:
        from docsite.middleware import note_activity
        from docsite.models import Invitation, Token
        from documents.evidence.log.mentions import NAMES

        post_migrate.connect(create_cache_table, sender=self)
        user_logged_in.connect(note_activity)
        NAMES["token"] = partial(column_of, Token, "name")
        NAMES["invitation"] = partial(column_of, Invitation, "email")


def column_of(model: type[Model], column: str, ids: Collection[int]) -> dict[int, str]:
    return dict(model._default_manager.filter(pk__in=ids).values_list("pk", column))


def create_cache_table(using: str, **kwargs: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)
