"""What the firm already holds, as the stages before the last may ask for it: in plain values."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple, Protocol, TypeAlias

from sources.kinds import OwnFact


class KnownLayout(NamedTuple):
    name: str
    source: str
    kind: str
    headers: list[str]
    answers: Mapping[str, str]


class KnownClient(NamedTuple):
    pk: int
    is_household: bool
    household: str  # The household's reference.
    name: str


class Owner(NamedTuple):
    reference: str
    name: str
    household: str | None


class KnownAccount(NamedTuple):
    pk: int
    currency: str
    owners: list[Owner]


@dataclass(eq=False)
class Origin:
    """The table that records come from. It describes each column once, for all of them."""

    name: str
    kind: str
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    pk: int | None = None  # The id of its sheet, when an earlier import stored it.


class KnownValuation(NamedTuple):
    record_id: str
    origin: Origin | None
    row: str
    packed_cells: list[list[Any]]


KnownValuations: TypeAlias = dict[tuple[str, str, date], KnownValuation]  # Source, account, date.


class Known(Protocol):
    def sources(self) -> dict[str, list[str]]:
        """The kinds that each source is authoritative for."""

    def facts(self) -> list[OwnFact]:
        """The firm's own facts, less those that are retired."""

    def layouts(self) -> list[KnownLayout]:
        """The saved layouts, newest first."""

    def clients(self, references: Collection[str]) -> dict[str, KnownClient]: ...

    def clients_named(self, word: str) -> list[Owner]:
        """Some of the clients whose names hold this word."""

    def references(self, party: str) -> Iterable[str]:
        """The reference of every "client", or of every "account"."""

    def members(self, household: str) -> set[str]: ...

    def accounts(self, references: Collection[str]) -> dict[str, KnownAccount]: ...

    def advisers(self) -> dict[str, set[int]]:
        """The ids of the advisers who go by each username, email and name, in lower case."""

    def valuations(self, wanted: Collection[tuple[str, date]]) -> KnownValuations:
        """The valuations of these accounts on these dates, and perhaps others."""

    def longest(self, party: str, detail: str) -> int | None:
        """How many characters a detail of a "client" or an "account" may have."""
