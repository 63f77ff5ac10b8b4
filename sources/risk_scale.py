"""The firm's scale of attitudes to risk, and which level some words mean."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from sources.cells import plain_words
from sources.kinds import Kind
from sources.models import Record


class Level(NamedTuple):
    rank: Decimal
    name: str
    record: Record


class Scale:
    def __init__(self, newest_first: Iterable[Record]) -> None:
        records = {record.record_id: record for record in reversed(list(newest_first))}.values()
        levels = (
            Level(Decimal(r.value_of("risk_rank") or 0), r.value_of("risk_profile") or "", r)
            for r in records
        )
        self.levels = sorted(levels, key=lambda level: level[:2])

    @classmethod
    def of_the_firm(cls) -> "Scale":
        records = Record.objects.current().filter(kind=Kind.RISK_LEVEL).select_related("sheet")
        return cls(records.order_by("-as_of", "pk"))

    def level(self, said: str) -> Level | None:
        """A level's own name comes before any spelling. One that two levels claim means neither."""
        named = [level for level in self.levels if plain_words(level.name) == plain_words(said)]
        found = named or [level for level in self.levels if spells(level.record, said)]
        return found[0] if len(found) == 1 else None

    def name_for(self, said: str) -> str:
        return level.name if (level := self.level(said)) else said


def spells(record: Record, said: str) -> bool:
    spellings = f"{record.value_of('risk_profile')};{record.value_of('spellings') or ''}"
    return plain_words(said) in set(map(plain_words, spellings.split(";"))) - {""}
