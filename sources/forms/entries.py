"""Forms for what has no file. Each turns its fields into entries."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from django import forms
from django.utils import timezone

from sources.cells import Cell, display
from sources.entering import Entry
from sources.forms.fields import DayField, UploadField, field_for, prose
from sources.importing.costs import LINES, total_of
from sources.importing.reading import id_part
from sources.importing.rows import ANSWERS, valuation_id
from sources.importing.valuations import close
from sources.models import Account, Client, Kind
from sources.vocabulary import label_of

HOLDING_ROWS = 8
HOLDING_CELLS = ("holding", "asset_class", "value", "weight")


class EntryForm(forms.Form):
    title: ClassVar[str]
    meanings: ClassVar[tuple[str, ...]]
    required: ClassVar[tuple[str, ...]] = ()
    dated_by: ClassVar[str] = "as_of"
    grid_headings: ClassVar[tuple[str, ...]] = ()

    def __init__(self, *args: Any, client: Client, account: Account | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.client, self.account = client, account
        self.currency = account.currency if account else ""
        self.suffix = account.reference if account else client.reference
        if self.dated_by == "as_of":
            self.fields["as_of"] = DayField(label="Date", initial=timezone.localdate)
        for meaning in self.meanings:
            self.fields[meaning] = field_for(
                meaning, self.currency, required=meaning in self.required
            )
        self.grid: list[tuple[str, list[str]]] = []
        self.add_grid()
        self.fields["evidence"] = UploadField(
            required=False, help_text="The statement, letter or signed form that this comes from."
        )
        self.fields["reason"] = prose("Why was the earlier entry wrong?", required=False)

    def add_grid(self) -> None:
        """Add the fields that stand in a table."""

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(label, [self[name] for name in names]) for label, names in self.grid]

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name in ("as_of", *self.meanings)]

    @property
    def as_of(self) -> date:
        day: date = self.cleaned_data[self.dated_by]
        return day

    def cells(self, *meanings: str, prefix: str = "") -> list[Cell]:
        """Those that were filled in. A blank is unknown, not zero."""
        given = {meaning: self.cleaned_data.get(prefix + meaning) for meaning in meanings}
        return [Cell.typed(m, value, self.currency) for m, value in given.items() if value]

    def entry(self, kind: str, record_id: str, cells: list[Cell]) -> Entry:
        client = None if self.account else self.client
        return Entry(kind, record_id, self.as_of, cells, client, self.account)

    def entries(self) -> list[Entry]:
        raise NotImplementedError

    def clean(self) -> None:
        if self.errors:
            return
        if self.as_of > timezone.localdate():
            self.add_error(self.dated_by, "This cannot be in the future.")
        elif self.cleaned_data.get("period_start", self.as_of) > self.as_of:
            self.add_error("period_start", "The period must start before it ends.")
        elif not any(cell.type != "date" for entry in self.entries() for cell in entry.cells):
            raise forms.ValidationError("Fill in at least one value.")


class FactFindForm(EntryForm):
    title, meanings = "Fact-find", tuple(ANSWERS)

    def entries(self) -> list[Entry]:
        return [
            self.entry(Kind.RESPONSE, f"FF-{self.suffix}-{id_part(cell.meaning)}", [cell])
            for cell in self.cells(*self.meanings)
        ]


class ChargeForm(EntryForm):
    title, meanings = "Charges", ("ongoing_charge", "advice_fee", "charge_basis")

    def entries(self) -> list[Entry]:
        return [self.entry(Kind.CHARGE, f"CHG-{self.suffix}", self.cells(*self.meanings))]


class MovementForm(EntryForm):
    title, dated_by = "Returns and money in and out", "period_end"
    required = ("period_start", "period_end")
    meanings = (*required, "money_in", "money_out", "return", "gross_return")

    def entries(self) -> list[Entry]:
        return [self.entry(Kind.MOVEMENT, f"MOV-{self.suffix}", self.cells(*self.meanings))]


class CostForm(EntryForm):
    title, dated_by = "Costs", "period_end"
    required = ("period_start", "period_end")
    meanings = (*required, "base_value", "base_method", "total_cost")
    grid_headings = ("Cost", "Amount", "Actual or estimated")

    def add_grid(self) -> None:
        self.fields["total_cost"].help_text = "Not needed if the first eight lines are filled in."
        for line in (*LINES, "third_party"):
            self.fields[line] = field_for(line, self.currency)
            self.fields[f"{line}_cost_basis"] = forms.ChoiceField(
                label=f"{label_of(line)}: actual or estimated",
                choices=[("Actual", "Actual"), ("Estimated", "Estimated")],
                required=False,
            )
            self.grid.append((label_of(line), [line, f"{line}_cost_basis"]))

    def clean(self) -> None:
        if not self.errors and not (self.cells("total_cost") or total_of(self.cells(*LINES))):
            self.add_error("total_cost", "Give the total, or 0 for each cost that was not charged.")
        super().clean()

    def entries(self) -> list[Entry]:
        lines, summary = self.cells(*LINES, "third_party"), self.cells(*self.meanings)
        summary += filter(None, [total_of([*summary, *lines])])
        return [self.entry(Kind.COST, f"COST-{self.suffix}", summary)] + [
            self.entry(
                Kind.COST,
                f"COST-{self.suffix}-{id_part(line.meaning)}",
                [line, *self.cells("cost_basis", prefix=f"{line.meaning}_")],
            )
            for line in lines
        ]


class ValuationForm(EntryForm):
    title, dated_by = "Valuation", "valuation_date"
    required = ("valuation_date", "total_value")
    meanings = (*required, "cash")
    grid_headings = ("Row", "Holding", "Asset class", "Value", "Weight (%)")

    def add_grid(self) -> None:
        for row in range(1, HOLDING_ROWS + 1):
            for meaning in HOLDING_CELLS:
                label = f"Row {row}: {label_of(meaning).lower()}"
                self.fields[f"{row}_{meaning}"] = field_for(meaning, self.currency, label=label)
            self.grid.append((str(row), [f"{row}_{meaning}" for meaning in HOLDING_CELLS]))

    def positions(self) -> list[dict[str, Cell]]:
        rows = (self.cells(*HOLDING_CELLS, prefix=f"{row}_") for row, _ in self.grid)
        return [{cell.meaning: cell for cell in cells} for cells in rows if cells]

    def invested(self) -> Decimal:
        return sum((Decimal(row["value"].raw) for row in self.positions()), Decimal(0))

    def clean(self) -> None:
        rows = self.positions()
        if not self.errors and rows:
            names = {id_part(self.name_of(row)) for row in rows if self.name_of(row)}
            if len(names) < len(rows) or any("value" not in row for row in rows):
                raise forms.ValidationError("Give each row a value and a name or class of its own.")
            whole = self.invested() + Decimal(self.cleaned_data["cash"] or 0)
            if not close(whole, Decimal(self.cleaned_data["total_value"]), len(rows)):
                shown = display(f"{whole:f}", "money", self.currency)
                self.add_error("total_value", f"The holdings and cash add up to {shown}.")
        super().clean()

    @staticmethod
    def name_of(row: dict[str, Cell]) -> str:
        return next((row[key].raw for key in ("holding", "asset_class") if key in row), "")

    def entries(self) -> list[Entry]:
        cells = self.cells(*self.meanings)
        if self.positions():
            invested = Cell.typed("invested", self.invested(), self.currency)
            cells.append(replace(invested, raw="", note="the sum of its rows"))
        return [self.entry(Kind.VALUATION, valuation_id(self.suffix, self.as_of), cells)] + [
            self.entry(
                Kind.POSITION, f"POS-{self.suffix}-{id_part(self.name_of(row))}", [*row.values()]
            )
            for row in self.positions()
        ]


FORMS: dict[str, type[EntryForm]] = {
    Kind.RESPONSE: FactFindForm,
    Kind.VALUATION: ValuationForm,
    Kind.POSITION: ValuationForm,
    Kind.CHARGE: ChargeForm,
    Kind.COST: CostForm,
    Kind.MOVEMENT: MovementForm,
}
