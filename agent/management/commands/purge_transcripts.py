from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from agent.forms import PurgeForm
from agent.models import Turn
from documents.models import Document


class Command(BaseCommand):
    help = "Delete old conversations with the assistant. No document, revision or digest changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--days",
            type=int,
            default=settings.CITEBOUND_CHAT_RETENTION_DAYS or None,
            help="keep this many days; 0 keeps nothing (default: the retention setting)",
        )
        parser.add_argument("--document", metavar="REFERENCE", help="only this document's")

    def handle(self, *args: Any, days: int | None, document: str | None, **options: Any) -> None:
        if days is None or not PurgeForm({"days": days}).is_valid():
            raise CommandError("Give --days, from 0 to 36500.")
        turns = Turn.objects.all().older_than(days)
        if document:
            if not (
                document.isprintable() and Document.objects.filter(reference=document).exists()
            ):
                raise CommandError("There is no document with that reference.")
            turns = turns.filter(document__reference=document)
        self.stdout.write(f"Messages deleted: {turns.purge():,}.")
