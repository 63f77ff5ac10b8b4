"""The invented firm's new advice: a switch with a top-up, and a first income from a pension."""

import io
import tomllib
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from importlib.resources import files
from typing import Any

from PIL import Image, ImageDraw

from docsite.demo.files import FIRM, Rows, as_file, days_ago
from docsite.demo.work import start
from documents.actors import Actor
from documents.contents import Contents
from documents.contents.rows import Choice
from documents.models import Document
from documents.rules.changes import Pick
from documents.rules.statements import Words
from sources.installed import CUSTODIAN, FIRM_RECORDS, kinds_held_by
from sources.models import Source

ADVICE = tomllib.loads(files("docsite.demo").joinpath("advice.toml").read_text("utf-8"))
WORDS = ("reason", "drawback", "alternatives", "workplace")


def add_sources() -> None:
    for source, name in ADVICE["sources"].items():
        label = name.removesuffix("’s letter")
        Source.objects.create(
            id=source, label=label, client_label=name, kinds=kinds_held_by(CUSTODIAN)
        )


def advice_files() -> Iterator[tuple[str, bytes]]:
    yield as_file("the-firm", FIRM_RECORDS, days_ago(30), firms_own())
    for source, rows in ADVICE["files"].items():
        yield as_file(f"new-clients-{source}", source, days_ago(7), rows)


def firms_own() -> Rows:
    today = days_ago(0)
    year = today.year - (today < date(today.year, 4, 6))
    tax_year = {"effective_from": date(year, 4, 6), "effective_to": date(year + 1, 4, 5)}
    ended = FIRM["platforms"]["Harbour"]["valued_days_ago"]
    period = {"period_start": days_ago(ended + 364), "period_end": days_ago(ended)}
    return {
        "models": [
            {"model_name": model["name"], "risk_profile": risk, "fund_charge_pct": model["charge"]}
            | {"holding": fund, "asset_class": FIRM["funds"][fund], "weight_pct": weight}
            | {"approved": days_ago(30)}
            for risk, model in ADVICE["models"].items()
            for fund, weight in zip(FIRM["funds"], FIRM["mixes"][risk], strict=True)
        ],
        "allowances": [
            {"wrapper": wrapper, "allowance_gbp": amount, **tax_year}
            for wrapper, amount in ADVICE["allowances"].items()
        ],
        "benchmarks": [
            {"benchmark_name": "Sample Mixed Index", "benchmark_return_pct": "5.8", **period}
        ],
    }


def draft_reports() -> None:
    for reference, report in ADVICE["reports"].items():
        document = start("advice-report", reference)
        by, opening = Actor(document.adviser), {key: report[key] for key in ("scope", "next_steps")}
        document.write_statements(opening | {"meeting_date": days_ago(7)}, by=by)
        for number, advice in enumerate(report["recommendations"], 1):
            if number == 1:
                document.reassign_recommendation("R1", advice["person"], by=by)
            else:
                document.add_recommendation(advice["person"], by=by)
            recommend(document, f"R{number}", advice)


def recommend(document: Document, reference: str, advice: dict[str, Any]) -> None:
    """Step by step, as the pages take an adviser through it."""

    def save(words: dict[str, Words], picks: dict[str, Pick]) -> Contents:
        document.write_section(
            {f"{key}@{reference}": each for key, each in words.items()},
            {f"{key}@{reference}": each for key, each in picks.items()},
            by=Actor(document.adviser),
        )
        return document.contents()

    def offered(contents: Contents, key: str) -> list[Choice]:
        return contents.entries[f"{key}@{reference}"].candidates()

    def several(key: str, choices: list[Choice]) -> dict[str, Pick]:
        return {f"{key}_{n}" if n > 1 else key: each for n, each in enumerate(choices, 1)}

    contents = save({}, advice["chooses"])
    picks: dict[str, Pick] = {
        key: next(each for each in offered(contents, key) if each.cell and each.cell.value == name)
        for key, name in advice["cites"].items()
    }
    amounts: dict[str, Words] = {k: Decimal(each) for k, each in advice.get("amounts", {}).items()}
    amounts |= {"cash_flow_chart": cash_flow_chart()} if "cash_flow" in picks else {}
    contents = save(amounts, picks | {key: advice[key] for key in advice.keys() & {"fee_paid"}})
    clauses = [c for c in offered(contents, "clause") if c.record.record_id in advice["clauses"]]
    save(
        {key: advice[key] for key in WORDS if key in advice},
        several("goal", offered(contents, "goal")) | several("clause", clauses),
    )


def cash_flow_chart() -> bytes:
    """As the invented tool might draw it: the pension's value at each age."""
    picture, value = Image.new("RGB", (1200, 480), "white"), 132_437
    draw = ImageDraw.Draw(picture)
    draw.text(
        (40, 10),
        "Value of the pension at each age (Longview Planner, invented)",
        "black",
        font_size=26,
    )
    for step, age in enumerate(range(66, 88)):
        left = 40 + step * 51
        draw.rectangle((left, 420 - max(value, 0) // 380, left + 40, 420), "#7d8896")
        draw.text((left + 6, 430), str(age), "black", font_size=24)
        value = round(value * 1.037) - 9_000
    picture.save(png := io.BytesIO(), "PNG")
    return png.getvalue()
