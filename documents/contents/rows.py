"""What the models hand down. These name only what may be read, so nothing here can save."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Protocol, TypedDict

from sources.cells import Cell
from sources.models import Account, Client, Record
from sources.roles import User


class HoldingRow(TypedDict):
    record: int
    record_id: str
    version: int
    cash: bool
    cells: dict[str, list[str]]  # {meaning: [value, unit]}
    classified_by: int | None  # The instrument record that gave its asset class.


class Valued(TypedDict):
    total: str
    currency: str
    as_of: str


class DocumentRow(Protocol):
    reference: str
    blueprint_id: str
    client: Client
    client_id: int
    adviser: User
    adviser_id: int
    as_at: date
    state: str
    version: int
    edition: int
    printed: list[str]

    @property
    def previous(self) -> "DocumentRow | None": ...

    @property
    def chain(self) -> str: ...


class SubjectRow(Protocol):
    pk: Any
    kind: str
    reference: str
    label: str
    client: Client | None
    client_id: int | None
    account: Account | None
    account_id: int | None
    left_out: str


@dataclass
class NewSubject:
    """A person, an account or a recommendation that the document does not hold yet."""

    kind: str
    reference: str
    label: str
    client: Client | None = None
    account: Account | None = None
    left_out: str = ""
    pk: Any = None

    def __post_init__(self) -> None:
        self.client_id = self.client.pk if self.client else None
        self.account_id = self.account.pk if self.account else None


class FieldRow(Protocol):
    key: str
    record: Record | None
    record_id: int | None
    record_version: int | None
    owner: str
    cell: str
    meaning: str
    value: str
    unit: str
    rows: list[HoldingRow] | None
    reason: str
    note: str
    by_assistant: bool
    chosen_by: str
    edition: int


class HistoryRow(FieldRow, Protocol):
    history_date: datetime
    history_user: User


@dataclass(frozen=True)
class Choice:
    record: Record
    cell: Cell | None  # A table cites its whole valuation.

    @property
    def cell_name(self) -> str:
        return self.cell.name if self.cell else ""


@dataclass(frozen=True)
class FieldValue:
    """What a field is to hold: a citation, an option, or nothing."""

    record: Record | None = None
    record_version: int | None = None
    owner: str = ""
    cell: str = ""
    meaning: str = ""
    value: str = ""
    unit: str = ""
    rows: list[HoldingRow] | None = None

    @property
    def record_id(self) -> int | None:
        return self.record.pk if self.record else None


def content(held: FieldRow | FieldValue) -> tuple[Any, ...]:
    """What makes two values the same. A record's version does not, while the cell agrees."""
    return held.record_id, held.owner, held.cell, held.meaning, held.value, held.unit, held.rows


def holds_nothing(field: FieldRow) -> bool:
    return field.record_id is None and not field.value


def owner_of(record: Record) -> str:
    return f"{record.client_id or ''}/{record.account_id or ''}"


class Background(Protocol):
    """What only some uses of a document need, and so is fetched when it is asked for."""

    def previous_fields(self) -> dict[str, FieldRow]:
        """The fields of the review that this one follows, as they were last issued."""

    def history(self) -> list[HistoryRow]:
        """Every change to a field, oldest first."""

    def authors(self) -> list[tuple[str, int, int]]:
        """The key, the edition and the person's id for each of those changes."""

    def ever_cited(self) -> list[Record]: ...

    def issued_values(self) -> dict[str, str]:
        """What each field printed in the last version that was issued."""

    def last_valuations(self, clients: Collection[int]) -> dict[int, Valued]:
        """How each account was valued in the last other document issued to these clients."""

    def letterhead(self) -> dict[str, str]: ...
