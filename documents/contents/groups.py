"""Tables of holdings, added up by one of their columns."""

from collections import defaultdict
from decimal import Decimal

from documents.blueprints.schema import Derived
from documents.contents import holdings
from documents.contents.entries import Entry
from documents.contents.values import Calculation, mixed
from sources.cells import display, hundredths, money, percent
from sources.vocabulary import label_of

Sums = dict[str, Decimal]


def add_up(by: str, tables: list[Entry], names: dict[str, str]) -> tuple[Sums, str] | Calculation:
    """Each group's sum and their one unit, or why there are none. `names` keeps one spelling."""
    sums: Sums = defaultdict(Decimal)
    units = set()
    for each in tables:
        assert each.spec.kind == "table", "A blueprint can group only tables."
        for row in each.stored.rows or []:
            if each.spec.total not in row["cells"]:
                return Calculation(why_blank=f"A row of {each.title} has no value.")
            value, unit = row["cells"][each.spec.total]
            name = holdings.text_of(row, by)
            sums[names.setdefault(name.casefold(), name)] += Decimal(value)
            units.add(unit)
    if len(units) > 1:
        return mixed(sorted(units))
    if not sum(sums.values()):
        return Calculation(why_blank="The holdings add up to nothing, so they have no shares.")
    return dict(sorted(sums.items(), key=lambda item: (-item[1], item[0]))), units.pop()


def shares_of(sums: Sums) -> Sums:
    total = sum(sums.values(), Decimal(0))
    return {name: amount * 100 / total for name, amount in sums.items()}


def rounding_note(shares: Sums, whose: str = "those shown") -> str:
    printed = sum(map(hundredths, shares.values()), Decimal(0))
    return (
        "" if printed == 100 else f"Each share is rounded, so {whose} add up to {percent(printed)}."
    )


def group(spec: Derived, inputs: list[Entry]) -> Calculation:
    if isinstance(found := add_up(spec.by, inputs, {}), Calculation):
        return found
    (sums, currency), shares = found, shares_of(found[0])
    total = sum(sums.values(), Decimal(0))
    grid = holdings.Grid(
        head=[label_of(spec.by), "Value", "Share"],
        figures=[False, True, True],
        rows=[[name, money(sums[name], currency), percent(shares[name])] for name in sums],
        total=["Total", money(total, currency), percent(Decimal(100))],
        shares=tuple(shares.values()) if spec.chart else (),
        note=rounding_note(shares),
    )
    return Calculation(f"{total:f}", "money", currency, grid)


def mix(spec: Derived, inputs: list[Entry]) -> Calculation:
    """What is held, beside the target in the last input. It is left out where it is not known."""
    names: dict[str, str] = {}
    if isinstance(wanted := add_up(spec.by, inputs[-1:], names), Calculation):
        return wanted
    target, held = wanted[0], add_up(spec.by, inputs[:-1], names)
    today = {} if isinstance(held, Calculation) else shares_of(held[0])
    today = {} if today.keys() <= {holdings.NOT_BROKEN_DOWN} else today
    groups, nil = list(target | today), Decimal(0)
    columns = {
        "Today": [percent(today.get(name, nil)) for name in groups] if today else [],
        "Target": [display(f"{target.get(name, nil):f}", "percent", "%") for name in groups],
    }
    columns = {heading: column for heading, column in columns.items() if column}
    grid = holdings.Grid(
        head=[label_of(spec.by), *columns],
        figures=[False, *(True for _ in columns)],
        rows=[list(row) for row in zip(groups, *columns.values(), strict=True)],
        shares=tuple(target.get(name, nil) for name in groups if spec.chart),
        beside=tuple(today.get(name, nil) for name in groups if today),
        note=rounding_note(today, "today’s") if today else "",
    )
    text = "Today’s mix beside the target" if today else "The target mix"
    return Calculation(text, grid=grid)
