"""Forms in which a person types records that have no file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from sources.cells import Cell, home_currency, money, on_line, percent
from sources.doubts import Doubt, doubts_about, doubts_about_costs, faults_in
from sources.entering import TypedRecord
from sources.forms.checking import DoubtingForm, EvidenceForm
from sources.forms.fields import DayField, UploadField, field_for, prose, typed_cell
from sources.installed import FIRM_RECORDS
from sources.kinds import KINDS, Kind, RecordKind, id_part
from sources.models import Account, Client, Fact, Record, Setting
from sources.risk_scale import Scale
from sources.sums import (
    COST_LINES,
    SUMMED,
    Breakdown,
    CostPeriod,
    CostRecord,
    TypedCosts,
    added,
    amount_in,
    rounding,
    sum_of,
    total_cost_of,
)
from sources.vocabulary import MEANINGS, label_of

NO_OTHERS = "no_other_charges"
HOLDING_ROWS = 8
LINE_ROWS = 15
HOLDING_CELLS = ("holding", "asset_class", "value", "weight")


class RecordForm(DoubtingForm, EvidenceForm):
    grid_headings: tuple[str, ...] = ()
    already: Sequence[tuple[str, str]] = ()  # What is stored for the date that the form offers.

    def __init__(
        self,
        *args: Any,
        kind: RecordKind,
        client: Client | None = None,
        account: Account | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.kind, self.client, self.account = kind, client, account
        self.meanings, self.dated_by = kind.meanings, kind.dated_by
        self.currency = account.currency if account else home_currency()
        self.charges = kind.charges
        self.from_papers = self.charges_from_papers()
        if self.dated_by == "as_of" and not kind.needs_approval:
            self.fields["as_of"] = DayField(label="Date", initial=timezone.localdate)
        for meaning in self.meanings:
            required = meaning in kind.required
            self.fields[meaning] = field_for(meaning, self.currency, required=required)
            if meaning in self.charges[-1:]:
                self.fields[NO_OTHERS] = forms.BooleanField(
                    label="The provider says that there are no other charges",
                    help_text="Each charge that is left blank is then nil, and not unknown."
                    + "".join(
                        f" {label_of(name)} stays at {cell.display}, which was taken from a paper."
                        for name, cell in self.from_papers.items()
                    ),
                    required=False,
                )
        self.grid: list[tuple[str, list[str]]] = []
        self.add_grid()
        self.fields["evidence"] = UploadField(
            required=False, help_text="The statement, letter or signed form that this comes from."
        )
        self.fields["reason"] = prose("Why was the earlier entry wrong?", required=False)
        if kind.name != Kind.RISK_LEVEL and "risk_profile" in self.fields:
            self.offer_the_scale()

    def charges_from_papers(self) -> dict[str, Cell]:
        """Those that stand for the plan today, and so are not among the "other charges"."""
        if not (self.account and self.charges):
            return {}
        theirs = Record.objects.current().filter(account=self.account, kind=self.kind.name)
        latest = {
            name: cell if record.is_from_a_paper else None
            for record in theirs.readable().order_by("as_of", "pk")
            for name in self.charges
            if (cell := record.cell_meaning(name))
        }
        return {name: cell for name, cell in latest.items() if cell}

    def offer_the_scale(self) -> None:
        """Once the firm has a risk scale, an attitude to risk is one of its levels."""
        field, sent = self.fields["risk_profile"], self["risk_profile"].value()
        if names := [level.name for level in Scale.of_the_firm().levels]:
            options = dict.fromkeys(["", *names, sent or ""])
            field.widget = forms.Select(choices=[(name, name) for name in options])

    def add_grid(self) -> None:
        """Add the fields that stand in a table."""

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(label, [self[name] for name in names]) for label, names in self.grid]

    def last_fields(self) -> list[forms.BoundField]:
        return [
            self[name] for name in ("evidence", "kept_evidence", "checked") if name in self.fields
        ]

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name in ("as_of", NO_OTHERS, *self.meanings)]

    @property
    def as_of(self) -> date:
        day: date = self.cleaned_data.get(self.dated_by, timezone.localdate())
        return day

    def cells(self, *meanings: str, prefix: str = "") -> list[Cell]:
        """The cells that were filled in. A blank is unknown, not zero."""
        given = {meaning: self.cleaned_data.get(prefix + meaning) for meaning in meanings}
        if self.cleaned_data.get(NO_OTHERS):
            others = (each for each in self.charges if each not in self.from_papers)
            given |= {each: "0" for each in others if each in given and not given[each]}
        return [typed_cell(m, value, self.currency) for m, value in given.items() if value]

    def record(self, cells: list[Cell], part: str = "", kind: str = "") -> TypedRecord:
        """Of the form's own kind, unless it is one of that kind's rows."""
        kind, account = kind or self.kind.name, self.account
        record_id = KINDS[kind].record_id(
            client=self.client.reference if self.client and not account else "",
            account=account.reference if account else "",
            as_of=self.as_of,
            part=part,
        )
        return TypedRecord(
            kind, record_id, self.as_of, cells, None if account else self.client, account
        )

    def records(self) -> list[TypedRecord]:
        return [self.record(self.cells(*self.meanings), self.kind.part_from(self.cleaned_data))]

    def clean(self) -> None:
        cells = [] if self.errors else [cell for each in self.records() for cell in each.cells]
        if not self.errors and all(cell.type == "date" and not self.kind.own for cell in cells):
            raise forms.ValidationError("Fill in at least one value.")
        if not self.errors and (faults := list(faults_in(self.kind, self.records()[0].cells))):
            raise forms.ValidationError(faults)

    def doubts(self) -> Iterator[tuple[str | None, Doubt]]:
        cells = self.cells(*(name for name in self.fields if name in MEANINGS))
        return ((doubt.meaning, doubt) for doubt in doubts_about(cells, Setting.objects.in_force()))


class LinesForm(RecordForm):
    """A record that holds its own rows, such as a model portfolio with its funds."""

    def add_grid(self) -> None:
        meanings = self.kind.lines
        self.grid_headings = ("Row", *(str(field_for(each).label) for each in meanings))
        given = sum(name.endswith(f"_{meanings[0]}") for name in self.data or self.initial)
        for row in range(1, max(LINE_ROWS, given if self.data else given + 3) + 1):
            for meaning in meanings:
                label = f"Row {row}: {label_of(meaning).lower()}"
                self.fields[f"{row}_{meaning}"] = field_for(meaning, self.currency, label=label)
            self.grid.append((str(row), [f"{row}_{meaning}" for meaning in meanings]))

    def records(self) -> list[TypedRecord]:
        [record] = super().records()
        rows = (self.cells(*self.kind.lines, prefix=f"{row}_") for row, _ in self.grid)
        for number, cells in enumerate(filter(None, rows), 1):
            record.cells += [on_line(cell, number) for cell in cells]
        return [record]


class SeparateFactsForm(RecordForm):
    def records(self) -> list[TypedRecord]:
        return [self.record([cell], id_part(cell.meaning)) for cell in self.cells(*self.meanings)]


class FactFindForm(SeparateFactsForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["large_print"].widget = forms.Select(
            choices=[("", ""), ("Yes", "Yes, send letters in large print"), ("No", "No")]
        )
        self.fields["vulnerability"].help_text = (
            "This and the next three answers print in the file copy only, and are never sent to "
            "the assistant."
        )


class CostForm(RecordForm):
    """It adds to what is stored for the period, so one missing line can be typed alone."""

    grid_headings = ("Cost", "Amount", "Actual or estimated")

    def add_grid(self) -> None:
        self.fields["total_cost"].help_text = "Of all the period’s costs. Leave it blank if unsure."
        for line in (*COST_LINES, "third_party"):
            self.fields[line] = field_for(line, self.currency)
            self.fields[f"{line}_cost_basis"] = forms.ChoiceField(
                label=f"{label_of(line)}: actual or estimated",
                choices=[("Actual", "Actual"), ("Estimated", "Estimated")],
                required=False,
            )
            self.grid.append((label_of(line), [line, f"{line}_cost_basis"]))
        if latest := self.stored().order_by("as_of").last():
            period = self.period(latest.as_of)
            start = next((line.cell.value for line in period.cells("period_start")), None)
            self.initial.update(period_start=start, period_end=latest.as_of)
            self.already = [(label_of(c.meaning), c.display) for _, c in period.lines()]

    def stored(self) -> QuerySet[Record]:
        return Record.objects.current().filter(account=self.account, kind=Kind.COST).readable()

    def period(self, end: date) -> CostPeriod[Record]:
        return CostPeriod(list(self.stored().filter(as_of=end).order_by("pk")))

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            self.check_start()
            self.check_total()

    def check_start(self) -> None:
        imported = [r for r in self.period(self.as_of).records if r.source_id != FIRM_RECORDS]
        starts = [line.cell for line in CostPeriod(imported).cells("period_start")]
        if starts and str(self.cleaned_data["period_start"]) not in {c.value for c in starts}:
            self.add_error(
                "period_start",
                f"The costs that are stored for this period start on {starts[0].display}.",
            )

    def once_saved(self) -> CostPeriod[CostRecord]:
        typed = self.records()
        replaced = {each.record_id for each in typed}
        others: list[CostRecord] = [
            each
            for each in self.period(self.as_of).records
            if each.source_id != FIRM_RECORDS or not (self.replaces or each.record_id in replaced)
        ]
        ours = [TypedCosts(FIRM_RECORDS, {c.name: c for c in each.cells}) for each in typed]
        return CostPeriod([*others, *ours]).as_told_by(FIRM_RECORDS)

    def check_total(self) -> None:
        """A total must be that of every line of the period, whoever gave it."""
        period = self.once_saved()
        others = any(isinstance(each, Record) for each in period.records)
        for total in self.cells("total_cost"):
            if period.exceeds(total) or (period.has_every_kind and not period.agrees_with(total)):
                whole = money(sum_of(period.lines()), self.currency)
                stored = ", with those already stored," if others else ""
                self.add_error("total_cost", f"The period’s lines{stored} add up to {whole}.")

    def doubts(self) -> Iterator[tuple[str | None, Doubt]]:
        yield from super().doubts()
        if not self.errors and self.cells(*COST_LINES):
            yield from ((None, doubt) for doubt in doubts_about_costs(self.once_saved()))

    @property
    def replaces(self) -> bool:
        """A total, or every line, is the whole story. Anything less leaves the rest standing."""
        return bool(self.cells("total_cost") or total_cost_of(self.cells(*COST_LINES)))

    def records(self) -> list[TypedRecord]:
        lines, summary = self.cells(*COST_LINES, "third_party"), self.cells(*self.meanings)
        summary += filter(None, [total_cost_of([*summary, *lines])])
        dates = [cell for cell in summary if cell.type == "date"]
        alone = len(summary) == len(dates)  # Then each line carries the period.
        typed = [self.record(summary)] * (not alone) + [
            self.record(
                [line, *self.cells("cost_basis", prefix=f"{line.meaning}_"), *dates * alone],
                id_part(line.meaning),
            )
            for line in lines
        ]
        return [*typed, *(self.total_again(lines) if alone else [])]

    def total_again(self, lines: list[Cell]) -> Iterator[TypedRecord]:
        """A total that was worked out from typed lines follows a correction to one of them."""
        own = CostPeriod(
            [r for r in self.period(self.as_of).records if r.source_id == FIRM_RECORDS]
        )
        now = {cell.meaning: cell for cell in (*(cell for _, cell in own.lines()), *lines)}
        for record, old in own.cells("total_cost"):
            if old.note and (total := total_cost_of(now.values())) and total.value != old.value:
                yield self.record([total if c is old else c for c in record.cells.values()])


class ValuationForm(RecordForm):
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
            total = Decimal(self.cleaned_data["total_value"])
            cash = Decimal(self.cleaned_data["cash"]) if self.cleaned_data["cash"] else None
            figures = len(rows) + (cash is not None)
            if gap := Breakdown(total, cash, None, self.invested(), figures).gap:
                shown = money(gap.added, self.currency)
                self.add_error("total_value", f"The holdings and cash add up to {shown}.")
        super().clean()

    def doubts(self) -> Iterator[tuple[str | None, Doubt]]:
        yield from super().doubts()
        cells = [row["weight"] for row in self.positions() if "weight" in row]
        weights = [amount_in(cell) or Decimal(0) for cell in cells]
        if weights and added(cells) > 100 + rounding(weights):
            yield None, Doubt("weight", f"The weights add up to {percent(added(cells))}.")

    @staticmethod
    def name_of(row: dict[str, Cell]) -> str:
        return next((row[key].raw for key in ("holding", "asset_class") if key in row), "")

    def records(self) -> list[TypedRecord]:
        cells = self.cells(*self.meanings)
        if self.positions():
            invested = Cell.typed("invested", self.invested(), self.currency)
            cells.append(replace(invested, raw="", note=SUMMED))
        return [self.record(cells)] + [
            self.record([*row.values()], id_part(self.name_of(row)), self.kind.rows)
            for row in self.positions()
        ]


# The kinds whose forms need more than a field for each meaning.
OWN_FORMS: dict[str, type[RecordForm]] = {
    Kind.RESPONSE: FactFindForm,
    Kind.VALUATION: ValuationForm,
    Kind.COST: CostForm,
    **{name: SeparateFactsForm for name, kind in KINDS.items() if kind.own},
}


def form_class_for(kind: RecordKind) -> type[RecordForm]:
    return OWN_FORMS.get(kind.name, LinesForm if kind.lines else RecordForm)


def form_titles() -> list[tuple[str, str]]:
    """Each kind that is typed for a client, with those about a person first."""
    kinds = sorted(Fact.objects.kinds().values(), key=lambda kind: kind.about != "person")
    return [(kind.name, kind.form.title) for kind in kinds if kind.form and kind.about != "firm"]
