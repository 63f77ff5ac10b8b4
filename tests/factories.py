"""Invented clients and their records, built through the real rules."""

from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from documents.actors import Actor
from documents.models import Document
from sources.cells import Cell
from sources.models import Account, Client, Record

CUSTODIAN, FACT_FIND, LIBRARY = "custodian-extract", "advice-factfind", "disclosure-library"
RISK_WARNING = "Investments can lose value, so you might receive less than you paid in."
HOLDINGS = {
    "Global equities": "180000.00",
    "Sterling corporate bonds": "90000.00",
    "Property funds": "30000.00",
}


def days_ago(days):
    return timezone.localdate() - timedelta(days=days)


def record(
    source,
    record_id,
    kind,
    *,
    as_of=None,
    client=None,
    account=None,
    valuation=None,
    instrument="",
    by=None,
    **values,
):
    """A record whose cells are named after their meanings."""
    currency = account.currency if account else "GBP"
    return Record.objects.enter(
        source_id=source,
        record_id=record_id,
        kind=kind,
        as_of=as_of or days_ago(10),
        client=client,
        account=account,
        valuation=valuation,
        instrument=instrument,
        by=by,
        cells=[Cell.typed(meaning, value, currency) for meaning, value in values.items()],
    )


def find(record_id):
    return Record.objects.filter(record_id=record_id).latest("as_of")


def restate(record_id, by=None, **values):
    found = find(record_id)
    currency = found.account.currency if found.account else "GBP"
    found.restate(
        [Cell.typed(m, value, currency) for m, value in values.items()], "It was wrong", by=by
    )


def make_wording():
    texts = {
        "DISC-RISK-001": RISK_WARNING,
        "DISC-CHARGE-002": "Charges come out of your investments and lower what they earn.",
        "DISC-SCOPE-004": "We have looked only at the accounts that are named here.",
    }
    for record_id, text in texts.items():
        if not Record.objects.filter(record_id=record_id).exists():
            record(LIBRARY, record_id, "wording", as_of=days_ago(200), wording=text, version="1.0")


def make_valuation(account, *, as_of=None, holdings=HOLDINGS, cash="12500.50"):
    """Its id is VAL-<account>-<date>, and its positions' are POS-<account>-1, -2 and so on."""
    as_of = as_of or days_ago(10)
    invested = sum(map(Decimal, holdings.values()), Decimal(0))
    valuation = record(
        CUSTODIAN,
        f"VAL-{account.reference}-{as_of}",
        "valuation",
        as_of=as_of,
        account=account,
        valuation_date=as_of,
        total_value=invested + Decimal(cash),
        cash=cash,
        invested=invested,
    )
    for number, (name, value) in enumerate(holdings.items(), 1):
        record(
            CUSTODIAN,
            f"POS-{account.reference}-{number}",
            "position",
            as_of=as_of,
            account=account,
            valuation=valuation,
            holding=f"{name} fund",
            asset_class=name,
            value=value,
            weight=round(Decimal(value) * 100 / invested, 2),
        )
    return valuation


def make_account(reference, *owners, currency="GBP", **valuation):
    account = Account.objects.create(
        reference=reference, provider="Harbour", wrapper="ISA", currency=currency
    )
    account.owners.set(owners)
    make_valuation(account, **valuation)
    record(
        CUSTODIAN,
        f"CHG-{reference}",
        "charge",
        account=account,
        ongoing_charge="0.35",
        advice_fee="0.5",
        charge_basis="Taken monthly.",
    )
    return account


def make_person(reference, name, *, risk="Balanced", household=None):
    """Their answers have the ids FF-<reference>-<meaning>."""
    person = Client.objects.create(reference=reference, name=name, household=household)
    record(CUSTODIAN, reference, "client", client=person, name=name)
    answers = {
        "circumstances": "Employed, with no debts.",
        "objective": f"Retire at 62, says {name}.",
        "time_horizon": 15,
        "risk_profile": risk,
        "capacity_for_loss": "Could bear a fall of a fifth.",
        "knowledge_experience": "Has held funds for ten years.",
    }
    for meaning, value in answers.items():
        record(
            FACT_FIND, f"FF-{reference}-{meaning}", "response", client=person, **{meaning: value}
        )
    return person


def make_client(adviser, reference="CL-1", name="Nia Prosser", account="PF-1", **valuation):
    """One person with all that a suitability record needs. The total is £312,500.50."""
    client = make_person(reference, name)
    client.advisers.add(adviser)
    held = make_account(account, client, **valuation)
    record(
        CUSTODIAN,
        f"{reference}-{account}",
        "client",
        client=client,
        account=held,
        name=name,
        account_label=f"{name}’s growth plan",
    )
    make_wording()
    return client


def make_draft(adviser, client, blueprint="suitability-record", **options):
    document = Document.objects.start(blueprint, client, by=Actor(adviser), **options)
    document.fill_from_sources(by=Actor(adviser))
    return document


COSTS = {
    "service_one_off": "0",
    "service_ongoing": "600.00",
    "service_transaction": "25.50",
    "service_ancillary": "0",
    "product_one_off": "0",
    "product_ongoing": "264.10",
    "product_transaction": "48.00",
    "product_incidental": "12.40",
}


def make_period(account, *, as_of=None, base="100000.00", costs=COSTS):
    """A year's costs, and money in and out."""
    as_of = as_of or days_ago(10)
    period = {
        "as_of": as_of,
        "account": account,
        "period_start": as_of - timedelta(days=364),
        "period_end": as_of,
    }
    record(
        CUSTODIAN,
        f"COST-{account.reference}",
        "cost",
        **period,
        **costs,
        third_party="0",
        total_cost=sum(map(Decimal, costs.values())),
        base_value=base,
        base_method="the average of month-end values",
        cost_basis="Actual",
    )
    record(
        CUSTODIAN,
        f"MOV-{account.reference}",
        "movement",
        **period,
        money_in="2000",
        money_out="0",
        **{"return": "4.2"},
    )


def make_clauses():
    clause = {"source": LIBRARY, "kind": "wording", "as_of": days_ago(200), "version": "1"}
    record(
        record_id="WHY-BALANCED",
        wording="The mix suits your {risk_profile} attitude.",
        topic="reason",
        conditions="risk_profile = Balanced",
        paired_drawback="BUT-MIXED",
        **clause,
    )
    record(
        record_id="WHY-LONG",
        wording="You have time to recover.",
        topic="reason",
        conditions="time_horizon >= 10",
        **clause,
    )
    record(
        record_id="BUT-MIXED",
        wording="Shares and bonds can fall together.",
        topic="drawback",
        **clause,
    )


def make_household(adviser):
    """HH-1: Anna (CL-A, Balanced) and Ben (CL-B, Cautious), with £725,000 in five accounts."""
    household = Client.objects.create(reference="HH-1", name="Anna and Ben Hale", is_household=True)
    household.advisers.add(adviser)
    record(CUSTODIAN, "HH-1", "client", client=household, name=household.name)
    anna = make_person("CL-A", "Anna Hale", household=household)
    ben = make_person("CL-B", "Ben Hale", household=household, risk="Cautious")
    for reference, owners, total in (
        ("ISA-A", [anna], 120_000),
        ("ISA-B", [ben], 95_000),
        ("JOINT", [anna, ben], 60_000),
        ("SIPP-A", [anna], 310_000),
        ("SIPP-B", [ben], 140_000),
    ):
        holdings = {
            "Global equities": f"{total // 2}.00",
            "Sterling corporate bonds": f"{total // 2 - 1000}.00",
        }
        make_period(
            make_account(reference, *owners, holdings=holdings, cash="1000.00"), base=str(total)
        )
    make_wording()
    make_clauses()
    return household


def advise(document, adviser):
    """Supply what only the adviser can: each required choice and statement."""
    by, samples = (
        Actor(adviser),
        {
            "stated_date": days_ago(-365),
            "stated_amount": Decimal(20000),
            "stated_percent": Decimal("1.15"),
        },
    )
    for entry in document.contents().required_blank:
        if entry.spec.kind == "negotiated":
            document.choose_option(
                entry.key, next(iter(entry.spec.options)), "adviser_request", by=by
            )
    written = {
        entry.key: days_ago(3)
        if entry.spec.topic == "meeting_date"
        else samples.get(entry.spec.meanings[0], f"The adviser’s words on {entry.spec.key}.")
        for entry in document.contents().required_blank
        if entry.takes_statement
    }
    document.write_statements(written, by=by)
    return document
