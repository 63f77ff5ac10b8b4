"""One table, once its kind, its source and the meaning of each column are known."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from sources.importing.columns.labels import Labelled
from sources.importing.columns.meanings import Column
from sources.importing.formats.tables import Table


@dataclass(frozen=True)
class UnderstoodTable:
    table: Table
    number: int
    kind: str
    source: str
    columns: list[Column]
    titles: dict[str, Labelled]  # What stands above it and the tables before it, by meaning.
    layout: str
    saved: Mapping[str, str]  # That layout's answers.

    @cached_property
    def by_meaning(self) -> dict[str, Column]:
        return {column.meaning: column for column in reversed(self.columns)}
