"""Time, memory and storage of a large import, against a bare bulk insert and django-import-export.

    python -m tests.benchmarks.imports

Each measurement runs in a process and a SQLite database of its own. The holdings are invented.
On a busy machine, set CPU_TIME=1 to count processor time in place of the time on the clock.
"""

import csv
import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import date
from pathlib import Path

ROWS, ACCOUNT_ROWS = 100_000, 20
HEADER = ["Account", "Date", "Holding", "ISIN", "Asset class", "Units", "Price", "Value (£)"]


def holdings(count, shift=0):
    for n in range(count):
        fund, units, price = n * 7 % 3000, n % 900 + 1 + shift, n % 5000 + 100
        about = [f"A-{n // ACCOUNT_ROWS:05}", "2025-06-30", f"Invented Global Fund {fund}"]
        figures = [str(units), f"{price / 100:.2f}", f"{units * price / 100:,.2f}"]
        yield [*about, f"GB{fund:010}", "Global equities", *figures]


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *rows])
    return path


def prepare(path):
    from django.core.management import call_command

    from sources.importing import import_file

    call_command("migrate", verbosity=0)
    rows = (f"C-{n},Client {n},A-{n:05}" for n in range(ROWS // ACCOUNT_ROWS))
    assert import_file("\n".join(["Client ID,Name,Account", *rows]).encode(), "clients.csv").ok


def ours(path):
    from sources.importing import import_file

    result = import_file(path.read_bytes(), path.name)
    assert result.ok, result.problems


def columns_of(path):
    from sources.models import Account

    accounts = dict(Account.objects.values_list("reference", "pk"))
    with path.open(newline="", encoding="utf-8") as file:
        for number, row in enumerate(list(csv.reader(file))[1:], 2):
            yield {
                "source_id": "custodian-extract",
                "record_id": f"POS-{row[0]}-{row[3]}",
                "as_of": date.fromisoformat(row[1]),
                "kind": "position",
                "account_id": accounts[row[0]],
                "instrument": f"INS-{row[3]}",
                "row": str(number),
                "packed_cells": [[name, raw, raw] for name, raw in zip(HEADER, row, strict=True)],
            }


def bare(path):
    from simple_history.utils import bulk_create_with_history

    from sources.models import Record

    bulk_create_with_history([Record(**columns) for columns in columns_of(path)], Record)


def import_export(path):
    from import_export.resources import modelresource_factory
    from tablib import Dataset

    from sources.models import Record

    rows = list(columns_of(path))
    data = Dataset(
        headers=[name.removesuffix("_id") if name != "record_id" else name for name in rows[0]]
    )
    for row in rows:
        data.append([*(row | {"packed_cells": json.dumps(row["packed_cells"])}).values()])
    modelresource_factory(Record)().import_data(data, raise_errors=True)
    assert Record.objects.filter(kind="position").count() == len(rows)


def measure(job, path):
    """In the child process."""
    import django

    django.setup()
    import sources.importing  # noqa: F401

    clock = time.process_time if os.environ.get("CPU_TIME") else time.perf_counter
    started = clock()
    globals()[job](Path(path))
    seconds = clock() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        json.dumps(
            {"seconds": seconds, "mb": peak / (2**20 if sys.platform == "darwin" else 2**10)}
        )
    )


def database_bytes(folder):
    with closing(sqlite3.connect(folder / "citebound.sqlite3")) as database:
        return database.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()[0]


def run(job, path, folder, start_from=None):
    """Run a job, and meanwhile time how long an edit would wait for the write lock."""
    if start_from:
        shutil.copytree(start_from, folder)
    environment = {key: value for key, value in os.environ.items() if key != "DATABASE_URL"}
    environment |= {"CITEBOUND_DATA_DIR": str(folder), "DJANGO_SETTINGS_MODULE": "docsite.settings"}
    command = [sys.executable, "-m", "tests.benchmarks.imports", job, str(path)]
    waits = [0.0]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
        while job == "ours" and child.poll() is None:
            with closing(
                sqlite3.connect(folder / "citebound.sqlite3", 60, isolation_level=None)
            ) as editor:
                asked = time.perf_counter()
                editor.execute("BEGIN IMMEDIATE")
                waits.append(time.perf_counter() - asked)
            time.sleep(0.1)
        return json.loads(child.stdout.read()) | {
            "wait": max(waits),
            "bytes": database_bytes(folder),
        }


def main():
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        large, small = (write(root / f"{n}.csv", holdings(n)) for n in (ROWS, ROWS // 10))
        empty = run("prepare", small, base := root / "base")
        tenth = run("ours", small, root / "tenth", base)
        theirs = run("import_export", small, root / "theirs", base)
        whole = run("ours", large, root / "whole", base)
        floor = run("bare", large, root / "floor", base)
        again = run("ours", write(root / "again.csv", holdings(ROWS, shift=1)), root / "whole")
    print(f"{ROWS:,} rows: {whole['seconds']:.1f} s; bare bulk insert {floor['seconds']:.1f} s")
    print(f"{ROWS // 10:,} rows: {tenth['seconds']:.1f} s; import-export {theirs['seconds']:.1f} s")
    print(f"Restating all {ROWS:,}: {again['seconds']:.1f} s, {again['mb']:.0f} MB")
    for label, figure, bound, target in [
        ("Time against the bare insert", whole["seconds"] / floor["seconds"], "at most", 1.5),
        ("Speed against django-import-export", theirs["seconds"] / tenth["seconds"], "at least", 4),
        ("Peak memory, MB", whole["mb"], "at most", 250),
        ("Bytes stored for each row", (whole["bytes"] - empty["bytes"]) / ROWS, "at most", 1500),
        ("Longest wait to edit, s", whole["wait"], "at most", 2),
        ("Longest wait to edit while restating, s", again["wait"], "at most", 2),
        ("Time for ten times the rows", whole["seconds"] / tenth["seconds"], "at most", 12),
    ]:
        met = figure <= target if bound == "at most" else figure >= target
        print(f"{label}: {figure:,.2f} ({bound} {target}: {'met' if met else 'MISSED'})")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
