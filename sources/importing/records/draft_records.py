"""A record as its file gives it, before anything is stored."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from sources.cells import Cell, pack, unpack
from sources.importing.dialogue import place_of
from sources.importing.known import Origin


@dataclass(slots=True, eq=False)
class Draft:
    source: str
    kind: str
    record_id: str
    as_of: date
    origin: Origin
    row: str
    packed: bytes  # JSON, which takes a fifth of the memory that the cells would.
    client: str = ""
    account: str = ""
    instrument: str = ""
    valuation: "Draft | None" = None
    mismatch: str = ""
    pk: int | None = None  # The last stage notes here which stored record it is.

    @property
    def cells(self) -> dict[str, Cell]:
        return unpack(json.loads(self.packed), self.origin.columns)

    @property
    def key(self) -> tuple[str, str, date]:
        return self.source, self.record_id, self.as_of

    @property
    def place(self) -> str:
        return place_of(self.origin.name, self.row)

    @property
    def source_id(self) -> str:
        return self.source

    def add(self, cells: Iterable[Cell]) -> None:
        self.packed = to_json(json.loads(self.packed) + pack(cells))


ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def to_json(packed: list[list[Any]]) -> bytes:
    return ENCODER.encode(packed).encode()
