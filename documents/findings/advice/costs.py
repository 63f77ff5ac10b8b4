"""What the advice costs and gives up, and whether the papers behind that are the right ones."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from documents.contents import Contents, Entry
from documents.contents.derived import unknown_charges
from documents.findings import Doubt
from documents.findings.advice import about_advice, given, number, recommendations
from documents.findings.dates import age
from documents.findings.printed import by_record
from documents.findings.thresholds import beyond, threshold
from sources.cells import day, hundredths, is_something, plain_words
from sources.kinds import KINDS, Kind
from sources.sums import amount_in

BENEFITS = ("guarantees", "protected_cash")
FAR_OUT = Decimal("0.1")


@about_advice
def switch_unanswered(contents: Contents) -> Iterator[Doubt]:
    """A switch does not say whether there is a penalty, or whether anything is lost."""
    for advice in recommendations(contents):
        for entry in advice.blank(*(f"from_plans.{key}" for key in ("exit_penalty", *BENEFITS))):
            yield Doubt(
                [entry],
                f"{advice} leaves {advice.name_of(entry.subject)} with no answer on its "
                f"{entry.spec.label.lower()}. Enter its terms, or attest that there is none.",
                blocks=True,
                facts=[],
            )


@about_advice
def guarantee_given_up(contents: Contents) -> Iterator[Doubt]:
    """A plan that is left, or drawn on, has a guarantee or protected tax-free cash."""
    for advice in recommendations(contents):
        at_risk = advice.all(*(f"from_plans.{key}" for key in BENEFITS))
        if advice.action in ("withdraw", "drawdown"):
            at_risk += advice.all(*(f"plan.{key}" for key in BENEFITS))
        for entry in (each for each in at_risk if is_something(each.value)):
            verb = "gives up" if advice.action == "switch" else "may give up"
            yield Doubt(
                [entry],
                f"{advice} {verb} a benefit of {advice.name_of(entry.subject)}: “{entry.display}”",
                facts=[],
            )


@about_advice
def penalty_uncounted(contents: Contents) -> Iterator[Doubt]:
    """Money is taken from a plan that has an exit penalty, some of which may be charged."""
    for advice in recommendations(contents):
        for entry in advice.all("plan.exit_penalty"):
            if number(entry) and advice.action in ("withdraw", "drawdown"):
                yield Doubt(
                    [entry],
                    f"{advice} takes money from a plan with an exit penalty of {entry.display}, "
                    "which its figures leave out.",
                    facts=[],
                )


@about_advice
def costs_rise(contents: Contents) -> Iterator[Doubt]:
    """Yearly charges rise by more than the firm's margin. Rates, since a top-up adds money too."""
    margin = threshold(contents, "CITEBOUND_COST_RISE_MAX_POINTS")
    for advice in recommendations(contents):
        today, after = advice.one("rate_today"), advice.one("rate_after", "new_rate")
        if today and after and number(after) - number(today) > Decimal(str(margin)):
            yield Doubt(
                [today, after],
                f"{advice} raises yearly charges from {today.display} to {after.display}. The "
                f"firm’s margin is {margin:g} of a percentage point.",
                facts=[margin],
            )


@about_advice
def charge_unknown(contents: Contents) -> Iterator[Doubt]:
    """A charge is not known, so the letter gives no total and says why."""
    for entry in unknown_charges(contents):
        message = f"{entry.title} is not known, so the client is given no total to compare."
        yield Doubt([entry], message, facts=[])


@about_advice
def papers_differ(contents: Contents) -> Iterator[Doubt]:
    """An illustration, a cash-flow result or a transfer value is for other figures than ours."""
    for advice in recommendations(contents):
        pairs = [
            ("illustration", "illustrated_amount", advice.one("value_after")),
            ("illustration", "advice_fee", advice.one("ongoing_rate")),
            ("model", "fund_charge", advice.one("illustrated_fund_charge")),
            ("cash_flow", "income_modelled", advice.one("yearly_withdrawals")),
        ]
        for key, meaning, ours in pairs:
            if ours and (paper := advice.one(key)):
                yield from difference(contents, paper, meaning, ours)
        for ours in advice.all("from_plans.transfer_value"):
            for stated in given(contents, "stated_transfer_value", ours.subject):
                yield from difference(contents, stated, "transfer_value", ours)


@about_advice
def illustration_of_another_plan(contents: Contents) -> Iterator[Doubt]:
    """An existing plan is costed from an illustration that does not name its provider."""
    for advice in recommendations(contents):
        for paper, plan in product(advice.all("illustration"), advice.plans("plan")):
            account = contents.library.account_of(plan)
            provider = plain_words(account.provider if account else "").partition(" ")[0]
            if provider not in plain_words(paper.display).split():
                yield Doubt(
                    [paper, *advice.all("plan")],
                    f"{advice} costs {advice.name_of(plan)} from an illustration of "
                    f"{paper.display}, which may be another product.",
                    facts=[],
                )


def difference(contents: Contents, paper: Entry, meaning: str, ours: Entry) -> Iterator[Doubt]:
    """Values move from day to day, so an amount has a margin. A rate has none."""
    record = paper.record
    if not (record and (cell := record.cell_meaning(meaning))):
        return
    allowed = threshold(contents, "CITEBOUND_ILLUSTRATION_MARGIN_PERCENT")
    margin = Decimal(str(allowed)) * (cell.type == "money")
    gap = abs((amount_in(cell) or 0) - number(ours))
    gap = hundredths(gap) if cell.type == "money" else gap
    if cell.unit != ours.unit or gap > abs(number(ours)) * margin / 100:
        named = f" of {paper.display}" if record.kind == Kind.ILLUSTRATION else ""
        yield Doubt(
            [paper, ours],
            f"{ours.title} is {ours.display}, and the {KINDS[record.kind].label.lower()}{named} "
            f"({day(record.as_of)}) gives {cell.display}.",
            # The letter would give a projection of quite another sum.
            blocks=meaning == "illustrated_amount"
            and gap > abs(number(ours)) * FAR_OUT
            and bool(record.value_of("projected_value")),
            facts=[cell.value, cell.unit],
        )


@about_advice
def quote_old(contents: Contents) -> Iterator[Doubt]:
    """A plan's terms or an illustration is too old to rely on."""
    limit = threshold(contents, "CITEBOUND_QUOTE_MAX_DAYS")
    for record, entries in by_record(contents, Kind.PLAN_TERMS, Kind.ILLUSTRATION).items():
        if beyond(contents, days := age(contents, record.as_of), limit):
            yield Doubt(
                entries,
                f"{KINDS[record.kind].label} for {record.account or record.client}: it is {days} "
                f"days old ({day(record.as_of)}). The firm’s limit is {limit} days.",
                facts=[record, days, limit],
            )
