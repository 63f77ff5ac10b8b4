"""Derived fields: worked out from other fields each time, unrounded, and never stored."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from documents.blueprints.schema import Derived
from documents.contents import groups, holdings
from documents.contents.entries import Entry
from documents.contents.greetings import greeting
from documents.contents.memory import remembered
from documents.contents.outline import Outline
from documents.contents.values import Calculation, Operand, mixed
from sources.kinds import Kind
from sources.models import Record
from sources.vocabulary import label_of

SIGNS = {"sum": " + ", "difference": " − ", "product": " × ", "ratio": " ÷ "}
NAMES = {"charges": "Charges on", "first": "The same as", "greeting": "Greeting from"}
METHODS = {
    "charges": "Worked out as each rate on the first amount, plus any fixed fee:",
    "first": "The same as:",
    "mix": "Worked out as each group’s share of these, beside the last one’s weights:",
    "greeting": "Taken from:",
}
FIRST_THAT_APPLIES = ("first", "greeting")
LONG_WEEKEND = 4  # Days by which a valuation may miss the start or the end of a period.


class DerivedEntry(Entry):
    spec: Derived

    def shown_for(self, key: str) -> list[Entry]:
        return [each for each in self.contents.resolve(key, self.subject) if each.shown]

    def applies(self) -> bool:
        spec, shown = self.spec, [bool(self.shown_for(key)) for key in self.spec.inputs]
        if spec.operation == "mix":
            return shown[-1]
        if spec.operation == "charges" and spec.any_input:
            return shown[0] and any(shown[1:])
        return any(shown) if spec.any_input or spec.operation in FIRST_THAT_APPLIES else all(shown)

    @remembered
    def added(self) -> list[Entry]:
        resolved = [entries for key in self.spec.inputs if (entries := self.shown_for(key))]
        resolved = resolved[:1] if self.spec.operation in FIRST_THAT_APPLIES else resolved
        return [each for entries in resolved for each in entries]

    @remembered
    def taken_away(self) -> list[Entry]:
        return [each for key in self.spec.less for each in self.shown_for(key)]

    @remembered
    def inputs(self) -> list[Entry]:
        return [*self.added, *self.taken_away]

    @remembered
    def result(self) -> Calculation | None:
        spec, inputs = self.spec, self.inputs
        for each in inputs:
            if not each.is_known:
                why = f"{each.title} is {'not available' if each.absence else 'blank'}."
                return Calculation(why_blank=why)
        if spec.over_one_period and not spans_one_period(list(records_under(self))):
            return Calculation(why_blank="The valuations do not open and close the same period.")
        match spec.operation:
            case "group":
                return groups.group(spec, inputs)
            case "mix":
                return groups.mix(spec, inputs)
            case "greeting" if inputs:
                names = [each.value or "" for each in inputs]
                return Calculation(
                    greeting(names) if inputs[0].stored.meaning == "name" else names[0]
                )
            case "first" if len(inputs) == 1 and inputs[0].value:
                [one] = inputs
                return Calculation(one.value, one.type, one.unit, text=one.display)
        return compute(spec, self.added, self.taken_away)

    @remembered
    def grid(self) -> holdings.Grid | None:
        return self.result.grid if self.result and not self.withheld else None

    @property
    def method(self) -> str:
        """What introduces the list of its inputs, on its page."""
        return METHODS.get(self.spec.operation, f"Worked out as the {self.spec.operation} of:")

    @property
    def formula(self) -> str:
        def told(entries: list[Entry]) -> list[str]:
            return [f"{each.title} {each.display}" for each in entries]

        spec = self.spec
        added = SIGNS.get(spec.operation, "; ").join(told(self.added))
        name = NAMES.get(spec.operation, spec.operation.capitalize())
        name = f"Grouped by {label_of(spec.by).lower()}" if spec.by else name
        return f"{name}: {' − '.join([added, *told(self.taken_away)])}"


def unknown_charges(contents: Outline[Entry]) -> list[Entry]:
    """The rates and fees for want of which a total of charges is blank."""

    def blanks_under(entry: Entry) -> Iterator[Entry]:
        if entry.spec.kind == "derived" and entry.spec.operation == "first":
            yield from (blank for each in entry.inputs for blank in blanks_under(each))
        elif entry.spec.kinds and not entry.filled and not entry.required:
            yield entry

    totals = [
        entry
        for entry in contents.entries.values()
        if entry.spec.kind == "derived" and entry.spec.operation == "charges" and entry.shown
    ]
    return list(
        dict.fromkeys(b for t in totals for each in t.inputs[1:] for b in blanks_under(each))
    )


def compute(spec: Derived, added: list[Entry], taken_away: list[Entry]) -> Calculation:
    # An attested "none held" is a known nothing, so a sum can pass over it.
    plus, minus = ([o for e in each if (o := e.operand)] for each in (added, taken_away))
    needed = {"sum": len(plus), "charges": len(added), "first": 1}.get(spec.operation, 2)
    if not plus or len(plus) != needed:
        return Calculation(why_blank="An input has no figure.")
    if len(currencies := sorted({o.unit for o in (*plus, *minus) if o.type == "money"})) > 1:
        return mixed(currencies)
    first, last = plus[0], plus[-1]
    match spec.operation:
        case "difference":
            value = first.figure - last.figure
        case "product":
            value = first.figure * last.figure / (100 if last.type == "percent" else 1)
        case "ratio":
            if not last.figure:
                return Calculation(
                    why_blank=f"{added[-1].title} is zero, and nothing can be divided by zero."
                )
            return Calculation(f"{first.figure * 100 / last.figure:f}", "percent", "%")
        case "charges":
            rates, fixed = (total(o for o in plus[1:] if o.type == t) for t in ("percent", "money"))
            value = first.figure * rates / 100 + fixed
        case _:
            value = total(plus) - total(minus)
    return Calculation(f"{value:f}", first.type, first.unit)


def total(operands: Iterable[Operand]) -> Decimal:
    return sum((each.figure for each in operands), Decimal(0))


def records_under(entry: Entry) -> Iterator[Record]:
    yield from filter(None, [entry.record])
    for each in entry.inputs:
        yield from records_under(each)


def spans_one_period(records: list[Record]) -> bool:
    """Money in and out explains a change in value only between the same two days."""
    valued = sorted(each.as_of for each in records if each.kind == Kind.VALUATION)
    periods = [(r.value_of("period_start"), r.as_of) for r in records if r.kind != Kind.VALUATION]
    return len(set(valued)) == 2 and all(
        start
        and abs(date.fromisoformat(start) - valued[0]).days <= LONG_WEEKEND
        and abs(end - valued[-1]).days <= LONG_WEEKEND
        for start, end in periods
    )
