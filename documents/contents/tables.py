from decimal import Decimal

from documents.blueprints.schema import Table
from documents.contents import holdings
from documents.contents.cited import CitedEntry
from documents.contents.holdings import NOT_BROKEN_DOWN, show
from documents.contents.memory import remembered
from documents.contents.rows import Choice, FieldValue, HoldingRow, owner_of
from sources.cells import same_value
from sources.kinds import KINDS
from sources.models import Record
from sources.vocabulary import label_of, type_of


class RowsEntry(CitedEntry):
    """Every row of one record."""

    spec: Table

    @remembered
    def grid(self) -> holdings.Grid | None:
        rows = self.stored.rows
        return None if rows is None or self.withheld else holdings.grid(self.spec, rows)

    def choice_in(self, record: Record, cell_name: str) -> Choice | None:
        return Choice(record, None)

    def misfit(self, choice: Choice) -> str:
        record = choice.record
        if record.kind != self.spec.record[0] or choice.cell:
            return f"It takes a {self.spec.record[0]}."
        if self.leader:
            return "" if record == self.led_to() else f"It takes the rows of {self.leader.title}."
        return "" if KINDS[record.kind].is_cited_by_anyone else self.wrong_owner(record)

    def rows_of(self, record: Record) -> list[HoldingRow]:
        raise NotImplementedError

    def read(self, choice: Choice) -> FieldValue:
        record = choice.record
        return FieldValue(record, record.version, owner_of(record), rows=self.rows_of(record))

    def choices_in(self, records: list[Record]) -> list[Choice]:
        choices = (Choice(record, None) for record in records)
        return [choice for choice in choices if not self.misfit(choice)]

    def nothing_fits(self) -> str:
        return f"No {self.spec.record[0]} fits."


class LinesEntry(RowsEntry):
    """The rows that a record holds itself, such as a model's funds."""

    def rows_of(self, record: Record) -> list[HoldingRow]:
        rows = [holdings.row_of(record, []) for _ in record.lines]
        for row, line in zip(rows, record.lines, strict=True):
            cells = filter(None, map(line.get, self.spec.columns))
            row["cells"] = {cell.meaning: [cell.value or "", cell.unit] for cell in cells}
        return rows

    def change_in_rows(self, valuation: Record) -> str:
        was, now = (
            [r["cells"] for r in rows] for rows in (self.stored.rows or [], self.rows_of(valuation))
        )
        return "" if was == now else f"The rows of {valuation.record_id} have changed since."


class TableEntry(RowsEntry):
    """Every position of one valuation."""

    def rows_of(self, record: Record) -> list[HoldingRow]:
        return holdings.read(self.contents.library, self.spec, record)

    def change_in_rows(self, valuation: Record) -> str:
        """How the rows differ from what was cited: a record joined it, left it or changed."""
        library, rows = self.contents.library, self.stored.rows or []
        cited: dict[int, HoldingRow] = {r["record"]: r for r in rows if "rest" not in r}
        read = holdings.read(library, self.spec, valuation)
        now = {row["record"]: row for row in read if "rest" not in row}
        instruments = {
            record.pk: record for record in holdings.cited_records(library, rows, valuation)
        }
        for pk, row in (cited | now).items():
            name = "The cash" if row["cash"] else row["record_id"]
            if pk not in cited or pk not in now:
                return (
                    f"{name} has {'left' if pk in cited else 'joined'} the valuation since it was "
                    "cited."
                )
            was, cells = cited[pk]["cells"], row["cells"]
            # Classifying an instrument later is a succession: only the cited classification counts.
            if row["classified_by"] or cited[pk]["classified_by"]:
                instrument = instruments.get(cited[pk]["classified_by"] or 0)
                if row["classified_by"]:
                    del cells["asset_class"]
                if instrument and not instrument.withdrawn:
                    cells.setdefault("asset_class", [instrument.value_of("asset_class") or "", ""])
            for meaning in was | cells:
                old, new = was.get(meaning), cells.get(meaning)
                if not (
                    old
                    and new
                    and old[1] == new[1]
                    and same_value(old[0], new[0], type_of(meaning))
                ):
                    return (
                        f"{name} was cited with {label_of(meaning).lower()} "
                        f"{show(meaning, old)}, and now has {show(meaning, new)}."
                    )
        # Any other rest follows from cells that have just been compared, or from the total's own.
        before, after = (holdings.rest_in(each).get(NOT_BROKEN_DOWN) for each in (rows, read))
        if before is not None and before != after:
            return f"What {valuation.record_id} does not break down has changed since it was cited."
        return ""

    @remembered
    def rest_now(self) -> dict[str, Decimal]:
        """The rows that would bring the table to its valuation's total today."""
        choice = self.same_again()
        return holdings.rest_in(self.read(choice).rows if choice else self.stored.rows)

    @remembered
    def replacement(self) -> Choice | None:
        differs = self.rest_now != holdings.rest_in(self.stored.rows)
        return self.same_again() if differs else None
