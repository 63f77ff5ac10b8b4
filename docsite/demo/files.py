"""The invented firm's source files, as its platforms and its CRM might export them."""

import json
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from importlib.resources import files
from typing import Any

from django.utils import timezone

from docsite.models import User
from sources.importing import Options, import_file

FIRM = tomllib.loads(files("docsite.demo").joinpath("firm.toml").read_text("utf-8"))
COST_RATES = {
    "service_one_off": "0",
    "service_ongoing": "0.75",
    "service_transaction": "0.01",
    "service_ancillary": "0",
    "product_one_off": "0",
    "product_ongoing": "0.22",
    "product_transaction": "0.05",
    "product_incidental": "0",
    "third_party": "0",
}

Rows = dict[str, list[dict[str, Any]]]


def days_ago(days: int) -> date:
    return timezone.localdate() - timedelta(days=days)


def per_cent(amount: Decimal, rate: str | int) -> Decimal:
    return round(amount * Decimal(rate) / 100, 2)


def as_file(name: str, source: str, day: date, rows: Rows) -> tuple[str, bytes]:
    content = {"_source_id": source, "_as_of": day, **rows}
    return f"{name}-{day}.json", json.dumps(content, default=str, indent=1).encode()


def year_of_files(years_ago: int) -> Iterator[tuple[str, bytes]]:
    for provider, platform in FIRM["platforms"].items():
        day = days_ago(platform["valued_days_ago"] + 365 * years_ago)
        rows: Rows = defaultdict(list)
        for reference, account in FIRM["accounts"].items():
            if account["provider"] == provider:
                for name, row in account_rows(reference, account, FIRM["clients"], day, years_ago):
                    rows[name].append({"account": reference} | row)
        yield as_file(provider.lower(), platform["source"], day, rows)
    yield as_file(
        "fact-finds",
        "advice-factfind",
        days_ago(20 + 365 * years_ago),
        {"responses": list(answers(FIRM["clients"], years_ago))},
    )


def account_rows(
    reference: str, account: dict[str, Any], clients: dict[str, Any], day: date, years_ago: int
) -> Iterator[tuple[str, dict[str, Any]]]:
    for owner in account["owners"]:
        client = clients[owner]
        household = client.get("household", "")
        yield (
            "clients",
            {
                "record_id": f"{owner}-{reference}",
                "client_id": owner,
                "name": client["name"],
                "adviser": client.get("adviser", "adviser"),
                "household": household,
                "household_name": FIRM["households"].get(household, ""),
                "provider": account["provider"],
                "wrapper": account["wrapper"],
                "account_label": f"{account['provider']} {account['wrapper']}",
            },
        )

    total = per_cent(Decimal(account["total"]), 92 if years_ago else 100)
    cash = per_cent(total, 3)
    invested = total - cash
    yield (
        "valuations",
        {
            "record_id": f"VAL-{day}-{reference}",
            "as_of": day,
            "total_value_gbp": total,
            "cash_gbp": cash,
            "invested_gbp": invested,
        },
    )

    weights = FIRM["mixes"][clients[account["owners"][-1]]["risk"]]
    values = [per_cent(invested, weight) for weight in weights]
    values[0] += invested - sum(values)
    for number, (fund, value, weight) in enumerate(
        zip(FIRM["funds"], values, weights, strict=True), 1
    ):
        yield (
            "positions",
            {
                "record_id": f"POS-{reference}-{number}",
                "holding": fund,
                "asset_class": FIRM["funds"][fund],
                "value_gbp": value,
                "weight_pct": weight,
            },
        )

    yield (
        "charges",
        {
            "record_id": f"CHG-{reference}",
            "ongoing_charge_pct": "0.47",
            "advice_fee_pct": "0.5",
            "basis": "Yearly rates, taken each month.",
        },
    )

    period = {"period_start": day - timedelta(days=364), "period_end": day}
    base = per_cent(total, 96)
    costs = {f"{line}_gbp": per_cent(base, rate) for line, rate in COST_RATES.items()}
    yield (
        "costs",
        {
            "record_id": f"COST-{reference}",
            **period,
            **costs,
            "adviser_cost_gbp": per_cent(base, "0.5"),
            "base_value_gbp": base,
            "base_method": "the average of the month-end values",
            "cost_basis": "Actual",
        },
    )
    yield (
        "movements",
        {
            "record_id": f"MOV-{reference}",
            **period,
            "contributions_gbp": round(per_cent(total, 3), -2).quantize(cash),
            "withdrawals_gbp": "0",
            "return_pct": "5.3",
            "gross_return_pct": "6.4",
        },
    )


def answers(clients: dict[str, Any], years_ago: int) -> Iterator[dict[str, Any]]:
    for reference, client in clients.items():
        risk = client.get("risk_last_year", client["risk"]) if years_ago else client["risk"]
        given = {
            "circumstances": client["circumstances"],
            "objective": client["objective"],
            "time_horizon_years": client["years"] + years_ago,
            "risk_profile": risk,
            "capacity_for_loss": FIRM["capacity"][risk],
            "knowledge_and_experience": "I have held funds for years, but never single shares.",
        }
        for number, (question, value) in enumerate(given.items(), 1):
            yield {
                "record_id": f"FF-{reference}-{number}",
                "client_id": reference,
                "field": question,
                "value": value,
            }


def store(name: str, content: bytes, admin: User) -> None:
    result = import_file(content, name, Options(), by=admin, trust_approval=True)
    if not result.ok:
        raise ValueError(f"The demo’s {name} did not import: {' '.join(result.problems)}")
