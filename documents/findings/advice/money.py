"""Whether the money is there, is theirs, and can be costed."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from django.utils.text import get_text_list

from documents.contents import Contents, Entry
from documents.findings import Doubt
from documents.findings.advice import Recommendation, about_advice, number, recommendations
from documents.findings.thresholds import threshold
from sources.cells import money

AMOUNTS = ("part_moved", "lump_sum", "regular_payment", "withdrawal", "income")


@about_advice
def more_than_held(contents: Contents) -> Iterator[Doubt]:
    """More is moved or withdrawn than the plans hold."""
    for advice in recommendations(contents):
        if contents.blueprint.advice:
            pairs = [
                (advice.all("part_moved"), advice.all("from_plans.plan_value")),
                (advice.all("penalties"), advice.all("from_plans.plan_value")),
                (advice.all("withdrawal"), advice.all("plan.transfer_value")),
                (
                    advice.all(
                        "withdrawal", "tax_free_cash", "yearly_withdrawals", "fee_from_plan"
                    ),
                    advice.all("plan.plan_value", "transferred", "paid_in"),
                ),
            ]
        else:
            takes = advice.action in ("switch", "withdraw")
            pairs = [(advice.all("amount") * takes, advice.all("plan_value"))]
        for out, there in pairs:
            taken, held = (sum(map(number, each), Decimal(0)) for each in (out, there))
            if out and there and taken > held and len({e.unit for e in out + there}) == 1:
                yield Doubt(
                    out + there,
                    f"{advice} takes {money(taken, out[0].unit)} out of plans that hold "
                    f"{money(held, out[0].unit)}.",
                    blocks=True,
                    facts=[],
                )
                break


@about_advice
def money_not_theirs(contents: Contents) -> Iterator[Doubt]:
    """A plan belongs to someone other than those whom the recommendation is for."""
    library = contents.library
    for advice in recommendations(contents):
        for entry in advice.all("from_plans", "plan"):
            for plan in entry.selected:
                if (account := library.account_of(plan)) is None:
                    continue
                owners, name = advice.persons(contents.people_of(plan)), advice.name_of(plan)
                if owners != advice.owners:
                    whose, to_whom = (
                        get_text_list(
                            [str(p) for pk, p in library.people.items() if pk in each], "and"
                        )
                        for each in (owners, advice.owners)
                    )
                    yield Doubt(
                        [entry],
                        f"{name} belongs to {whose}, and recommendation "
                        f"{advice.subject.reference} is for {to_whom}. Change whose it is, or "
                        "choose another plan.",
                        blocks=True,
                        facts=[account],
                    )
                elif library.circle.is_shared(account):
                    message = f"{name} is held with someone whom this report does not advise."
                    yield Doubt([entry], message, facts=[account])


@about_advice
def cannot_be_costed(contents: Contents) -> Iterator[Doubt]:
    """The recommendations fit together in a way for which the letter's figures would be wrong."""
    uses = defaultdict(list)
    for advice in recommendations(contents):
        for entry in advice.all("from_plans", "plan"):
            for plan in entry.selected:
                uses[advice.name_of(plan)].append(entry)
        for entries, why in obstacles(advice):
            yield Doubt(entries, f"{advice} cannot be costed. {why}", blocks=True, facts=[why])
    for name, entries in uses.items():
        if len(entries) > 1:
            yield Doubt(
                entries,
                f"{name} is chosen more than once, so each figure for it would leave out the "
                "other change. Give all the advice on a plan in one recommendation.",
                blocks=True,
                facts=[name],
            )


def obstacles(advice: Recommendation) -> Iterator[tuple[list[Entry], str]]:
    for entry in advice.all(*AMOUNTS):
        if not number(entry):
            yield [entry], f"{entry.spec.label} is nothing. Give an amount, or leave it blank."
    if (share := advice.one("cash_share")) and not (number(share) or advice.one("income")):
        yield [share], "It takes neither tax-free cash nor an income."
    if part := advice.all("part_moved"):
        if len(advice.plans("from_plans")) > 1:
            yield part, "It moves part of several plans, and does not say how much of each."
        elif any(map(number, penalties := advice.all("penalties"))):
            yield part + penalties, "It moves part of a plan, whose penalty is for leaving in full."
    for entry in advice.blank(
        "transferred", "value_after", "new_cost", "cost_today", "initial_fee"
    ):
        if entry.result and (units := list(entry.result.currencies)):
            yield [entry], f"{entry.spec.label} would mix {get_text_list(list(units), 'and')}."


@about_advice
def income_high(contents: Contents) -> Iterator[Doubt]:
    """The income is above the rate that the firm takes to be sustainable."""
    limit = threshold(contents, "CITEBOUND_INCOME_MAX_PERCENT")
    for advice in recommendations(contents):
        if (rate := advice.one("income_rate")) and number(rate) > Decimal(str(limit)):
            yield Doubt(
                [rate],
                f"{advice} draws {rate.display} a year. The firm’s limit is {limit:g}%.",
                facts=[limit],
            )
