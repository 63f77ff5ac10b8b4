"""What the tax rules of each kind of plan allow: transfers, tax-free cash and allowances."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain

from documents.contents import Contents, Entry
from documents.contents.clauses import in_effect
from documents.contents.negotiated import is_of_kind
from documents.findings import Doubt
from documents.findings.advice import Recommendation, about_advice, number, recommendations
from documents.findings.printed import figure
from documents.findings.thresholds import threshold
from sources.cells import money
from sources.kinds import Kind
from sources.models import Record

DEFINED_BENEFIT = re.compile(r"defined.benefit|final.salary|career.average|\bDB\b", re.IGNORECASE)


@about_advice
def not_a_transfer(contents: Contents) -> Iterator[Doubt]:
    """A switch takes money out of its tax wrapper, or leaves a defined-benefit pension."""
    library = contents.library
    for advice in recommendations(contents):
        into, entries = destination(advice), advice.all("from_plans", "plan", "illustration")
        for plan in advice.plans("from_plans"):
            name, wrapper = advice.name_of(plan), library.wrapper_of(plan)
            if DEFINED_BENEFIT.search(f"{name} {wrapper}"):
                message = f"{name} is a defined-benefit pension, which this report cannot move."
                yield Doubt(entries, message, blocks=True, facts=[plan.reference])
            for kind in ("pension", "ISA"):
                if into and is_of_kind(wrapper, kind) and not is_of_kind(into, kind):
                    yield Doubt(
                        entries,
                        f"{advice} moves {name} to “{into}”, which is no {kind}. That is a "
                        "withdrawal, and the money is taxed differently. Check the wrapper that "
                        "its illustration or account gives.",
                        blocks=kind == "pension",
                        facts=[plan.reference, into],
                    )


@about_advice
def tax_free_cash_doubtful(contents: Contents) -> Iterator[Doubt]:
    """The tax-free cash is above the usual share, or comes from a plan that is no pension."""
    limit = threshold(contents, "CITEBOUND_TAX_FREE_CASH_MAX_PERCENT")
    for advice in recommendations(contents):
        if not (share := advice.one("cash_share")):
            continue
        if number(share) > Decimal(str(limit)):
            message = (
                f"{advice} takes {share.display} as tax-free cash. The usual most is {limit:g}%."
            )
            yield Doubt([share], message, facts=[limit])
        if (plan := advice.one("plan")) and not contents.meets("plan = pension", advice.subject):
            message = f"{advice} is for drawdown, and {plan.display} is not recorded as a pension."
            yield Doubt([plan], message, facts=[])


@about_advice
def too_young(contents: Contents) -> Iterator[Doubt]:
    """Money is taken from a pension before the usual age."""
    least = threshold(contents, "CITEBOUND_PENSION_MIN_AGE")
    for advice in recommendations(contents):
        draws = contents.meets("action = withdraw | drawdown; plan = pension", advice.subject)
        for age in advice.all("age") if draws else ():
            if number(age) < least:
                message = (
                    f"{age.title} is {age.display}, and a pension is seldom open before {least}."
                )
                yield Doubt([age], message, facts=[advice.subject.reference, least])


@about_advice
def over_allowance(contents: Contents) -> Iterator[Doubt]:
    """What one person is to pay in is over the year's allowance for that kind of plan."""
    paid: dict[tuple[int | None, Record], list[Entry]] = defaultdict(list)
    for advice in recommendations(contents):
        if allowance := allowance_for(contents, destination(advice)):
            for person in advice.owners:
                paid[person, allowance] += new_money(advice, allowance)
    for (person, allowance), entries in paid.items():
        total, cell = sum(map(number, entries), Decimal(0)), allowance.cell_meaning("allowance")
        if cell and total > (figure(allowance, "allowance") or 0):
            yield Doubt(
                entries,
                f"{contents.library.people.get(person or 0, 'The client')} is to pay in "
                f"{money(total, entries[0].unit)} in a year, over the "
                f"{allowance.value_of('wrapper')} allowance of {cell.display}.",
                facts=[person, allowance, cell.value],
            )


def destination(advice: Recommendation) -> str:
    """The kind of plan that will hold the money."""
    held = map(advice.contents.library.wrapper_of, advice.plans("plan"))
    new = (
        e.record.value_of("wrapper") or e.display for e in advice.all("illustration") if e.record
    )
    return next(chain(held, new), "")


def new_money(advice: Recommendation, allowance: Record) -> list[Entry]:
    """A transfer uses no allowance, unless it comes from another kind of plan."""
    contents, left = advice.contents, advice.plans("from_plans")
    others = [
        p for p in left if allowance_for(contents, contents.library.wrapper_of(p)) != allowance
    ]
    if len(others) == len(left):
        return advice.all("paid_in", "transferred")
    return [each for each in advice.all("from_plans.transfer_value") if each.subject in others]


def allowance_for(contents: Contents, wrapper: str) -> Record | None:
    """The one that fits most closely: "Junior ISA" before "ISA"."""
    fitting = [
        (len(name), record.as_of, record)
        for record in contents.library.of_kind(Kind.ALLOWANCE)
        if in_effect(record, contents.document.as_at)
        for name in re.split(r"\s*[,;/]\s*", record.value_of("wrapper") or "")
        if name and is_of_kind(wrapper, name)
    ]
    return max(fitting, key=lambda each: each[:2])[2] if fitting else None
