"""What import-linter cannot hold: cycles through a package's own module, and sizes."""

from graphlib import TopologicalSorter
from inspect import isfunction

import grimp

from documents.models import Document, Review
from tests.plumbing.programs import ROOT

APPS = ("agent", "docsite", "documents", "sources")


def test_no_module_is_in_a_cycle_unless_it_is_a_model_beside_its_own():
    graph = grimp.build_graph(*APPS, cache_dir=None)
    for app in APPS:
        graph.squash_module(f"{app}.models")
    imports = {
        name: graph.find_modules_directly_imported_by(name) - {name} for name in graph.modules
    }
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_no_source_file_passes_five_hundred_lines():
    files = [p for app in APPS for p in (ROOT / app).rglob("*.py") if "migrations" not in p.parts]
    assert [path.name for path in files if len(path.read_text().splitlines()) > 500] == []


def test_each_method_of_a_document_or_a_review_is_written_in_its_class():
    for model in (Document, Review):
        for owner in (each for each in model.__mro__ if each.__module__.startswith("documents.")):
            ours = [
                f for f in vars(owner).values() if isfunction(f) and f.__module__.startswith(APPS)
            ]
            assert {f.__qualname__.partition(".")[0] for f in ours} == {owner.__name__}
