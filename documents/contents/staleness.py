"""Whether a stored value still holds. It is computed on every reading, and never stored."""

from typing import TYPE_CHECKING

from documents.blueprints.schema import Derived, Negotiated, Table
from documents.contents import slots, tables
from sources.cells import same_value
from sources.models import Record

if TYPE_CHECKING:
    from documents.contents import Entry


def why_broken(entry: "Entry") -> str:
    stored, spec, record = entry.stored, entry.spec, entry.record
    if stored.is_blank or isinstance(spec, Derived):
        return ""
    if record is None:
        listed = isinstance(spec, Negotiated) and stored.value in spec.options
        return "" if listed else "The blueprint no longer offers that option."
    if entry.withheld:
        return "Its record is now another client’s, so the value is withheld."
    if change := change_in(entry, record):
        return f"It was cited as {quoted(entry, entry.as_cited)}, {change}"
    return tables.difference(entry, record) if isinstance(spec, Table) else ""


def quoted(entry: "Entry", value: str) -> str:
    return f"“{value}”" if entry.type == "text" and entry.stored.rows is None else value


def change_in(entry: "Entry", record: Record) -> str:
    stored, cell = entry.stored, record.cells.get(entry.stored.cell)
    if record.withdrawn:
        return f"and {record.record_id} has been withdrawn."
    if stored.owner != slots.owner_of(record):
        return f"and {record.record_id} is now about someone else or another account."
    agrees = (
        cell is not None
        and (cell.type, cell.unit) == (entry.type, stored.unit)
        and same_value(cell.value, stored.value, entry.type)
    )
    if stored.rows is None and not agrees:
        now = quoted(entry, cell.display) if cell and cell.value else "nothing"
        return f"and {record.record_id} now says {now}."
    misfit = slots.misfit(entry, slots.Choice(record, cell))
    return misfit and f"which no longer fits. {misfit}"
