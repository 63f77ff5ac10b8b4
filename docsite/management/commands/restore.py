from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from docsite.installation import backups
from docsite.models import User
from docsite.settings.environment import DATA_DIR
from sources.models import AuditEvent, Record


class Command(BaseCommand):
    help = "Restore a backup into an empty CITEBOUND_DATA_DIR."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", type=Path)

    def handle(self, *args: Any, backup: Path, **options: Any) -> None:
        if backups.database_file().exists() and self.holds_data():
            raise CommandError(
                f"{DATA_DIR} holds a firm’s data, which a restore never replaces. "
                "Move it aside, or set CITEBOUND_DATA_DIR to an empty folder."
            )
        if not backup.is_file():
            raise CommandError(f"There is no file at {backup}.")
        try:
            report = backups.restore(backup, backups.passphrase(new=False))
        except OSError as error:
            raise CommandError(f"Cannot restore {backup}: {error.strerror}.") from None
        self.stdout.write(f"Restored into {DATA_DIR}.\n{report}")

    def holds_data(self) -> bool:
        tables = connection.introspection.table_names()
        return any(
            model._meta.db_table in tables and model.objects.exists()
            for model in (User, Record, AuditEvent)
        )
