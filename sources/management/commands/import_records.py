import json
from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any, NoReturn

from django.core.management.base import BaseCommand
from django.db import connection
from tqdm import tqdm

from sources.importing import Options, Result, import_file, limits
from sources.models import Import


class Command(BaseCommand):
    help = "Import a CSV, TSV, xlsx, xls or JSON file: all of its records, or none."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path)
        add("--source", default="", metavar="ID", help="the source that the file came from")
        add("--layout", default="", metavar="NAME", help="a layout saved from the import page")
        add("--client", default="", metavar="REF", help="whose file it is")
        add("--account", default="", metavar="REF", help="which account it is about")
        add("--as-of", default="", metavar="DATE", help="for rows with no date: YYYY-MM-DD")
        add("--currency", default="", metavar="CODE", help="for amounts with no currency")
        add(
            "--accept-mismatch",
            default="",
            metavar="REASON",
            help="store rows that miss their total",
        )
        add("--answer", action="append", default=[], metavar="KEY=VALUE", help="answer a question")
        add("--dry-run", action="store_true", help="read and check, and store nothing")
        add("--json", action="store_true", help="print the records or the problems as JSON")

    def handle(self, *args: Any, **given: Any) -> None:
        self.as_json = given["json"]
        if Import._meta.db_table not in connection.introspection.table_names():
            self.fail(["The database is not set up. Check CITEBOUND_DATA_DIR, or run `migrate`."])
        try:
            as_of = date.fromisoformat(str(given["as_of"])) if given["as_of"] else None
        except ValueError:
            self.fail([f"--as-of {given['as_of']!a} is not a date like 2026-09-21."])
        path = Path(given["file"])
        try:
            with path.open("rb") as file:
                data = file.read(limits.BYTES + 1)
        except OSError as error:
            self.fail([f"Cannot open {str(path)!a}: {error.strerror}."])
        options = Options(
            **{
                key: given[key]
                for key in ("source", "layout", "client", "account", "currency", "accept_mismatch")
            },
            as_of=as_of,
            answers=dict(answer.rpartition("=")[::2] for answer in given["answer"]),
        )
        # `disable=None` shows the bar only on a terminal.
        with tqdm(desc="Reading", unit=" records", disable=None, leave=False) as bar:

            def progress(done: int, total: int) -> None:
                bar.total, bar.desc = total, "Storing"
                bar.update(done - bar.n)

            result = import_file(
                data,
                path.name,
                options,
                via="the command line",
                dry_run=given["dry_run"],
                trust_approval=True,
                progress=progress,
            )
        if not result.ok:
            self.fail(result.problems)
        self.succeed(result, dry_run=given["dry_run"])

    def fail(self, problems: list[str]) -> NoReturn:
        if self.as_json:
            self.stdout.write(json.dumps({"ok": False, "problems": problems}))
        else:
            self.stderr.write("\n".join([*problems, "Nothing was stored."]))
        raise SystemExit(1)

    def succeed(self, result: Result, *, dry_run: bool) -> None:
        if self.as_json:
            # Record by record, so that a large file's output is never held in memory.
            self.stdout.write('{"ok": true, "records": [', ending="")
            for index, record in enumerate(result.records()):
                self.stdout.write(", " * bool(index) + json.dumps(record), ending="")
            self.stdout.write("]}")
            return
        for place, role, text in result.dialogue.other_rows:
            if role == "note":
                self.stdout.write(f"{place} was ignored: {text}")
        for assumption in result.dialogue.assumptions:
            self.stdout.write(assumption)
        counts = ", ".join(f"{count:,} {name}" for name, count in result.counts.items() if count)
        self.stdout.write(f"{'Would store' if dry_run else 'Stored'}: {counts}.")
