from typing import Any

from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import post_migrate


class SourcesConfig(AppConfig):
    name = "sources"

    def ready(self) -> None:
        from sources.feed_settings import check_feeds
        from sources.models.facts import name_of_fact
        from sources.vocabulary import OWN_NAMES

        OWN_NAMES.append(name_of_fact)
        post_migrate.connect(install, sender=self)
        checks.register(check_feeds)


def install(using: str, **kwargs: Any) -> None:
    """Create the roles and the installed sources, after every migration and every flush."""
    from django.contrib.auth.models import Group

    from sources.installed import INSTALLED, kinds_held_by
    from sources.models import Source
    from sources.roles import Role

    for role in Role:
        Group.objects.using(using).get_or_create(name=role)
    for source_id, label in INSTALLED.items():
        # A firm may rename an installed source, but its kinds follow the release.
        kinds = {"kinds": kinds_held_by(source_id)}
        Source.objects.using(using).update_or_create(
            id=source_id, defaults=kinds, create_defaults={"label": label, **kinds}
        )
