import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from documents.evidence.verify import Heads, Verification


class Command(BaseCommand):
    help = "Check the audit log, the histories, the reviews and every stored file."
    requires_system_checks: list[str] = []  # What stops the server must not stop this.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--save-heads", type=Path, metavar="FILE", help="save where each chain ends"
        )
        parser.add_argument(
            "--check-heads", type=Path, metavar="FILE", help="find chains cut off since that save"
        )

    def handle(self, save_heads: Path | None, check_heads: Path | None, **options: Any) -> None:
        verification, count = Verification(read_heads(check_heads) if check_heads else None), 0
        try:
            for problem in verification.problems():
                self.stdout.write(problem)
                count += 1
        except (DatabaseError, ValueError) as error:
            raise CommandError(f"The database could not be read to the end: {error}") from error
        if count:
            raise CommandError(f"{count} problem{'' if count == 1 else 's'} found.")
        if save_heads:
            try:
                save_heads.write_text(json.dumps(verification.heads, indent=0))
            except OSError as error:
                raise CommandError(f"{save_heads} cannot be written: {error.strerror}.") from error
        self.stdout.write(
            f"Verified {verification.events:,} events in {len(verification.heads):,} chains, the "
            f"rows that they vouch for, and {verification.files:,} stored files. Nothing is wrong."
        )


def read_heads(path: Path) -> Heads:
    try:
        heads = json.loads(path.read_text())
        return {name: [int(sequence), str(digest)] for name, (sequence, digest) in heads.items()}
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise CommandError(f"{path} was not saved by --save-heads.") from error
