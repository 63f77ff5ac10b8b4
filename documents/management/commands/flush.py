from typing import Any

from django.core.management import CommandError
from django.core.management.commands import flush

from documents.evidence import triggers


class Command(flush.Command):
    """Django empties the test database with `flush`, which the triggers would refuse."""

    def handle(self, **options: Any) -> None:
        if "inhibit_post_migrate" not in options:  # Only a test case passes this.
            raise CommandError("The database holds evidence. To start again, use a new one.")
        triggers.drop(options["database"])
        try:
            super().handle(**options)
        finally:
            triggers.install(options["database"])
