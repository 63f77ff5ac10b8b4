import lzma
import sqlite3
import tarfile
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.plumbing.installations import Installation
from tests.plumbing.programs import ROOT
from tests.releases import LETTERS, SURFACE

TYPESET = """
from documents.models import Document, Export
review = Document.objects.get(reference="DOC-COST-00001").standing_review()
Export.objects.make(review, "client", "pdf")
"""

version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
with tempfile.TemporaryDirectory() as folder:
    site = Installation(Path(folder))
    site.run("demo", "--no-serve")
    site.python(TYPESET)
    with closing(sqlite3.connect(site.data / "citebound.sqlite3")) as database:
        database.execute("VACUUM")
    # The audit key stays, because `verify` needs it. It protects nothing but this invented firm.
    with tarfile.open(Path(__file__).with_name(f"{version}.tar.xz"), "x:xz") as archive:
        for name in ("citebound.sqlite3", "files", "audit-keys"):
            archive.add(site.data / name, name)
    with lzma.open(Path(__file__).with_name(f"{version}.letters.xz"), "x") as letters:
        letters.write(site.python(LETTERS).encode())
    Path(__file__).with_name(f"{version}.surface.txt").write_text(site.python(SURFACE) + "\n")
