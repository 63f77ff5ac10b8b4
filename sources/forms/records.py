from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from django import forms

from sources.cells import BLANK, UNITS, Cell, home_currency, same_value
from sources.doubts import (
    Doubt,
    doubts_about,
    doubts_about_costs,
    doubts_about_valuation,
    faults_in,
)
from sources.entering import values_held
from sources.forms.checking import DoubtingForm, EvidenceForm
from sources.forms.fields import DayField, EditForm, UploadField, field_for, prose, typed_cell
from sources.importing import limits
from sources.installed import INSTALLED
from sources.kinds import KINDS, Kind
from sources.models import Proposal, Record, Setting, Source
from sources.sums import (
    CostPeriod,
    CostRecord,
    TypedCosts,
    sums_again,
    total_cost_of,
    valued,
    without_sums,
)
from sources.vocabulary import FIGURES
from sources.wording_checks import problem_with

# These say which record it is. Changing them would make it another.
IDENTIFYING = (
    "record_id",
    "client",
    "account",
    "as_of",
    "valuation_date",
    "period_end",
    "effective_from",
    "code",
    "question",
    "category",
)


class ReasonForm(forms.Form):
    seen = forms.IntegerField(widget=forms.HiddenInput)
    reason = prose("Reason", help_text="It is kept in the history.")


class CorrectionForm(DoubtingForm, ReasonForm):
    why = forms.ChoiceField(
        label="Why is it changing?",
        widget=forms.RadioSelect,
        choices=[
            ("restatement", "The old value was wrong. Documents that cite it will be stopped."),
            ("succession", "It was right in its day and has changed since. Nothing is stopped."),
        ],
    )
    since = DayField(label="If it has changed, since when?", required=False)

    def __init__(self, *args: Any, record: Record, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.record, self.initial["seen"] = record, record.version
        currency = record.account.currency if record.account else home_currency()
        self.editable = {
            f"cell_{index}": replace(
                cell,
                unit=cell.unit or (currency if cell.type == "money" else UNITS.get(cell.type, "")),
            )
            for index, cell in enumerate(record.cells.values())
            if cell.meaning and cell.meaning not in IDENTIFYING
        }
        carried = {cell.name for cell in without_sums(record.cells.values())}
        for name, cell in self.editable.items():
            self.fields[name] = field = field_for(cell.meaning, cell.unit, initial=cell.value)
            if cell.type == "years" and cell.unit != UNITS["years"]:
                field.initial = cell.unit
            elif cell.type in FIGURES and cell.value:
                field.initial = cell.value.replace(".", getattr(field, "mark", "."))
            if cell.name not in carried:
                field.help_text = f"This is {cell.note}, so a newer record will not copy it."
        if record.kind == Kind.POSITION:  # A later position belongs to a later valuation.
            del self.fields["why"], self.fields["since"]
        self.order_fields([*self.editable, "why", "since", "reason"])

    def changes(self) -> dict[str, Cell]:
        """The cells that differ, by the name of their field."""
        changes = {}
        for name in (name for name in self.editable if name in self.cleaned_data):
            old = self.editable[name]
            text = str(self.cleaned_data[name] or "").replace("\r\n", "\n")
            new = typed_cell(old.meaning, text, old.unit)
            unit = new.unit if old.type == "years" else old.unit
            if unit != old.unit or not same_value(old.value, new.value or None, old.type):
                changes[name] = Cell(old.name, text, new.value or None, old.meaning, unit)
        return changes

    def changed_cells(self) -> list[Cell]:
        """A total that was worked out from the record's own lines or cash follows them."""
        changed = {cell.name: cell for cell in self.changes().values()}
        cells, total = self.record.cells | changed, self.record.cell_meaning("total_cost")
        if changed and total and total.note and total.name not in changed:
            before, after = (
                total_cost_of(cell for cell in each.values() if cell.name != total.name)
                for each in (self.record.cells, cells)
            )
            if before and after and same_value(before.value, total.value, "money"):
                changed[total.name] = replace(after, name=total.name)
        if changed and self.record.kind == Kind.VALUATION:
            # With no holdings listed, only the invested amount says what they come to.
            values = self.held or [valued(cells.values()).get("invested")]
            changed |= {cell.name: cell for cell in sums_again(cells.values(), values)}
        return list(changed.values())

    @cached_property
    def held(self) -> list[Cell | None]:
        return values_held(self.record)

    def once_saved(self, since: date | None) -> dict[str, Cell]:
        cells = self.record.cells | {cell.name: cell for cell in self.changed_cells()}
        return {cell.name: cell for cell in without_sums(cells.values())} if since else cells

    def doubts(self) -> Iterator[tuple[str | None, Doubt]]:
        """Only those that this change raises, so that a mistake can always be put right."""
        if self.cleaned_data.get("seen") != self.record.version:
            return  # A stale page is refused for that, whatever it says.
        changes, since = self.changes(), self.cleaned_data.get("since")
        in_force = Setting.objects.in_force()
        if since and (late := list(doubts_about([Cell.typed("as_of", since)], in_force))):
            yield "since", late[0]
            since = None
        cells = self.once_saved(since)
        fields = {cell.meaning: name for name, cell in changes.items()}
        already = set(self.doubts_with(self.record.cells, None, ()))
        for doubt in self.doubts_with(cells, since, fields):
            if doubt not in already:
                yield fields.get(doubt.meaning, next(iter(changes), None)), doubt

    def doubts_with(
        self, cells: dict[str, Cell], since: date | None, typed: Container[str]
    ) -> Iterator[Doubt]:
        """A newer record's period ends on `since`. `typed` are the meanings that were changed."""
        record = self.record
        ending = Cell.typed("period_end", since or record.as_of)
        dated = [*cells.values(), *[ending] * KINDS[record.kind].is_over_a_period]
        yield from doubts_about(dated, Setting.objects.in_force())
        if record.kind == Kind.VALUATION and since:
            yield from doubts_about_valuation(cells.values(), [])
        if record.kind == Kind.COST:
            ours = TypedCosts(record.source_id, cells)
            others = Record.objects.current().exclude(pk=record.pk).readable()
            others = others.filter(
                kind=Kind.COST, account=record.account, as_of=since or record.as_of
            )
            period: CostPeriod[CostRecord] = CostPeriod([ours, *others])
            for doubt in doubts_about_costs(period.beside(ours)):
                # A line may be put right before its total is, but not the other way about.
                yield doubt._replace(possible="total_cost" not in typed)

    def clean(self) -> None:
        is_newer = self.cleaned_data.get("why") == "succession"
        if not is_newer:
            self.cleaned_data["since"] = None
        if self.errors:
            return
        if not self.changed_cells():
            raise forms.ValidationError("Change at least one value.")
        if faults := list(faults_in(KINDS[self.record.kind], self.once_saved(None).values())):
            raise forms.ValidationError(faults)
        if is_newer and not self.cleaned_data["since"]:
            self.add_error("since", "Give the date from which the new values hold.")
        elif is_newer and self.record.kind == Kind.VALUATION:
            self.require_total()

    def require_total(self) -> None:
        if "total_value" not in valued(self.once_saved(self.cleaned_data["since"]).values()):
            raise forms.ValidationError(
                "A newer valuation lists no holdings to add up, so give its total value. If that "
                "has not changed, type the valuation from the client’s page."
            )


class SourceForm(EditForm):
    id = forms.SlugField(max_length=50, help_text="Such as second-platform. It cannot be changed.")
    label = forms.CharField(label="Name", max_length=100, help_text="As Provenance prints it.")
    client_label = forms.CharField(
        label="Name for clients",
        max_length=100,
        required=False,
        help_text="As letters print it, such as “Harbour’s statement”.",
    )
    kinds = forms.MultipleChoiceField(
        label="What it is authoritative for",
        widget=forms.CheckboxSelectMultiple,
        choices=lambda: [(name, kind.label) for name, kind in KINDS.items() if kind.imported],
    )

    def __init__(self, *args: Any, source: Source | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.source = source
        if source:
            del self.fields["id"]
            self.watch(label=source.label, client_label=source.for_clients, kinds=source.kinds)
            if source.id in INSTALLED:
                del self.fields["kinds"], self.marks["kinds"]

    def clean_id(self) -> str:
        if Source.objects.filter(id=self.cleaned_data["id"]).exists():
            raise forms.ValidationError("A source already has this id.")
        return str(self.cleaned_data["id"])

    def clean_client_label(self) -> str:
        """Only a name that was typed is kept, so that the others follow the source's own."""
        if self.source and "client_label" not in self.changed_data:
            return self.source.client_label
        return str(self.cleaned_data["client_label"])

    def clean_kinds(self) -> list[str]:
        kinds: list[str] = self.cleaned_data["kinds"]
        held = Record.objects.current().filter(source=self.source).exclude(kind__in=kinds).first()
        if held:
            raise forms.ValidationError(f"It already holds {held.kind} records.")
        return kinds


class WordingForm(EvidenceForm):
    MEANINGS = (
        "wording",
        "version",
        "effective_from",
        "effective_to",
        "topic",
        "conditions",
        "paired_drawback",
    )

    record_id = forms.RegexField(
        r"^\w[\w.-]*\Z",
        label="Id",
        strip=True,
        max_length=120,
        help_text="Blueprints name wording by this, such as DISC-RISK-001.",
    )
    wording = prose(
        "Wording",
        rows=7,
        most=limits.CELL_LENGTH,
        help_text="A field’s key in braces, such as {risk_profile}, prints that field.",
    )
    version = forms.CharField(max_length=20)
    effective_from = DayField(label="In effect from", required=False)
    effective_to = DayField(label="In effect until", required=False)
    topic = forms.CharField(
        max_length=60, required=False, help_text="For a clause: reason or drawback, say."
    )
    conditions = forms.CharField(
        max_length=500,
        required=False,
        help_text="When a clause may be used: risk_profile = Balanced; time_horizon >= 5",
    )
    paired_drawback = forms.CharField(
        max_length=120, required=False, help_text="The id of a drawback that must go with it."
    )
    evidence = UploadField(required=False)

    def __init__(self, *args: Any, current: Record | Proposal | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.current = current
        if current:
            del self.fields["record_id"]
            self.initial = {meaning: current.value_of(meaning) for meaning in self.MEANINGS}
        if isinstance(current, Record):
            self.fields["version"].help_text = f"It is now {self.initial.pop('version') or BLANK}."

    def clean_record_id(self) -> str:
        record_id: str = self.cleaned_data["record_id"]
        if Record.objects.current().filter(kind=Kind.WORDING, record_id=record_id).exists():
            raise forms.ValidationError(
                "This is in the library. Open it and propose a new version."
            )
        return record_id

    def clean_version(self) -> str:
        version: str = self.cleaned_data["version"]
        if isinstance(self.current, Record) and version == self.current.value_of("version"):
            raise forms.ValidationError("Give the new version a number of its own.")
        return version

    def clean_wording(self) -> str:
        wording: str = self.cleaned_data["wording"]
        if problem := problem_with([Cell.typed("wording", wording)]):
            raise forms.ValidationError(problem)
        return wording

    def clean_paired_drawback(self) -> str:
        named: str = self.cleaned_data["paired_drawback"]
        known = Record.objects.current().filter(kind=Kind.WORDING), Proposal.objects.waiting()
        if named and not any(rows.filter(record_id=named).exists() for rows in known):
            raise forms.ValidationError("No wording has this id.")
        return named

    def clean(self) -> None:
        start, end = (self.cleaned_data.get(key) for key in ("effective_from", "effective_to"))
        if start and end and end < start:
            self.add_error("effective_to", "This is before it takes effect.")

    def cells(self) -> list[Cell]:
        """The cells keep the names that the last version gave them, which citations use."""
        names = {c.meaning: c.name for c in self.current.cells.values()} if self.current else {}
        return [
            replace(
                Cell.typed(meaning, str(value).replace("\r\n", "\n")),
                name=names.get(meaning, meaning),
            )
            for meaning in self.MEANINGS
            if (value := self.cleaned_data[meaning])
        ]


class DecisionForm(forms.Form):
    compared_with = forms.CharField(widget=forms.HiddenInput, max_length=50)
    comment = prose("If you return it, say why", required=False)

    def clean_comment(self) -> str:
        if "approve" not in self.data and not self.cleaned_data["comment"]:
            raise forms.ValidationError("Say what needs to change.")
        return str(self.cleaned_data["comment"])
