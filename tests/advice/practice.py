"""The invented firm of `tests.truth`, set up to give new advice through its pages."""

import io
import subprocess

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from documents.blueprints import SAMPLE_WORDING
from documents.rendering import printout
from sources.importing import import_file
from tests.factories import FACT_FIND, days_ago
from tests.plumbing.programs import needs
from tests.truth.office import Desk, Office, answers, person

FIRM = "firm-records"
RATES = ("platform_charge", "product_charge", "fund_charge", "advice_fee")
FACTS = {
    "age": 57,
    "occupation": "Engineer",
    "dependants": "None",
    "yearly_income": "68000",
    "yearly_spending": "34000",
    "tax_band": "Higher rate",
    "cash_reserve": "28000",
}
WHITFIELDS = {"household": "HH-1", "household_name": "David and Susan Whitfield"}
BONUS = "A guaranteed bonus"


def charges(platform, product, funds, advice, fixed="0"):
    rates = zip(RATES, (platform, product, funds, advice), strict=True)
    return {f"{name}_pct": rate for name, rate in rates} | {"fixed_fee_gbp": fixed}


def plan(account, value, *rates, penalty="0", guarantees="None"):
    about = {"account": account}
    return {
        "valuations": [about | {"total_value_gbp": value}],
        "positions": [about | {"holding": "Shares", "asset_class": "Equities", "value_gbp": value}],
        "plan_terms": [
            about | charges(*rates) | {"exit_penalty_gbp": penalty, "guarantees": guarantees}
        ],
    }


def owner(reference, name, account, provider, wrapper, **more):
    named = {"provider": provider, "wrapper": wrapper, "account_label": f"{provider} {wrapper}"}
    return person(reference, name, account, **named, **more)


def illustration(client, name, amount, *rates):
    row = {"client_id": client, "product_name": name, "illustrated_amount_gbp": amount}
    return {"illustrations": [row | charges(*rates)]}


def picture(colour="navy"):
    Image.new("RGB", (300, 120), colour).save(png := io.BytesIO(), "PNG")
    return SimpleUploadedFile("chart.png", png.getvalue())


def poppler(program, pdf, *arguments):
    command = [needs(program), *arguments, "-", *["-"] * (program == "pdftotext")]
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def text_of(document):
    """The client copy as it stands."""
    document.refresh_from_db()
    return printout(document.contents())["client"]


def messages(document):
    return {finding.check: finding.message for finding in document.findings()}


class Practice(Office):
    def __init__(self, adviser, reviewer, admin):
        self.adviser, self.reviewer, self.admin = map(Desk, (adviser, reviewer, admin))
        mixes = {"Cautious": (30, "0.28"), "Balanced": (60, "0.32"), "Adventurous": (90, "1")}
        models = "".join(
            f"{risk} model,{risk},{charge},{fund},{fund},{weight},{days_ago(30)}\n"
            for risk, (shares, charge) in mixes.items()
            for fund, weight in (("Equities", shares), ("Bonds", 100 - shares))
        )
        head = "Model,Risk level,Fund charge (%),Fund,Asset class,Weight (%),Approved\n"
        for name, data in (
            ("a.json", SAMPLE_WORDING.read_bytes()),
            ("m.csv", (head + models).encode()),
        ):
            result = import_file(data, name, by=admin, trust_approval=True)
            assert result.ok, result.problems
        fees = {"Full": ("2", "0.75"), "Review": ("0", "0.75"), "Income": ("0", "0.5")}
        year = {"effective_from": days_ago(100), "effective_to": days_ago(-264)}
        self.store(
            {
                "firm_fees": [
                    {"service_name": name, "initial_fee_pct": first, "advice_fee_pct": yearly}
                    | {"service_description": "We meet once a year."}
                    for name, (first, yearly) in fees.items()
                ],
                "allowances": [{"wrapper": "ISA", "allowance_gbp": "20000", **year}],
            },
            source=FIRM,
            day=days_ago(30),
        )

    # Clients

    def facts(self, reference, **given):
        self.store({"responses": answers(reference, **FACTS | given)}, source=FACT_FIND)

    def whitfields(self, **susan):
        self.store(
            {
                "clients": [
                    owner(
                        "CL-D", "David Whitfield", "ALDER", "Alder Life", "pension", **WHITFIELDS
                    ),
                    owner("CL-D", "David Whitfield", "BIRCH", "Birchwood", "pension", **WHITFIELDS),
                    owner("CL-S", "Susan Whitfield", "ISA", "Harbour", "ISA", **WHITFIELDS),
                ]
            },
            plan("ALDER", "112400.00", "0", "1.00", "0.25", "0", "48.00"),
            plan("BIRCH", "74800.00", "0", "0.875", "0", "0", penalty="3740.00", guarantees=BONUS),
            plan("ISA", "31500.00", "0.25", "0", "0.22", "0.75"),
            illustration("CL-D", "Harbour SIPP", "183460.00", "0.25", "0", "0.32", "0.75"),
            illustration("CL-S", "Harbour ISA", "51500.00", "0.25", "0", "0.28", "0.75"),
        )
        self.facts(
            "CL-D", risk_profile="5 - Balanced", objective_2="One plan.", objective_3="Flexibility."
        )
        usual = {"vulnerability": "Failing sight", "large_print": "Yes"}
        self.facts("CL-S", risk_profile="Cautious", objective="No shocks.", **usual | susan)

    def single(self, value="176582.41", *rates, wrapper="SIPP", **terms):
        """CL-1, who holds one plan, A-1."""
        self.store(
            {"clients": [owner("CL-1", "Ruth Ellery", "A-1", "Harbour", wrapper)]},
            plan("A-1", value, *(rates or ("0.25", "0", "0.22", "0.5")), **terms),
        )
        self.facts("CL-1")
        result = {"cash_flow_tool": "Longview", "cash_flow_result": "It lasts to 87."}
        flows = [{"client_id": "CL-1", "income_modelled_gbp": "9000", **result}]
        self.store({"cash_flows": flows}, source=FIRM)
        return self.report("CL-1")

    # A report's pages

    def report(self, client):
        document = self.start("advice-report", client)
        words = {"scope": "Your plans.", "next_steps": "Sign the form."}
        self.save(document, "meeting_date", meeting_date=days_ago(1), **words)
        return document

    def section(self, document, key):
        document.refresh_from_db()
        blocks = enumerate(document.contents().blocks)
        [number] = [n for n, block in blocks if any(entry.key == key for entry in block.entries)]
        return self.adviser.open(document, f"write/{number}/")

    def save(self, document, key, **values):
        """Save the section that holds this field. A choice is named by the start of its label."""
        page = self.section(document, key)
        for name, value in values.items():
            boxes = page.html.xpath("//label[input[@name = $name]]", name=name)
            labels = {
                box.text_content().strip(): box.xpath("input/@value") or ["on"] for box in boxes
            }
            if boxes:
                wanted = value if isinstance(value, list) else [value]
                values[name] = [
                    next(
                        v[0] for label, v in labels.items() if v == [each] or label.startswith(each)
                    )
                    for each in wanted
                ]
        return page.press("Attest and save", **values)

    def scope(self, document, button, nth=0, **values):
        return self.adviser.open(document, "scope/").press(button, nth, **values)

    def advise(self, document, action, where, amounts=None, reference="R1", **why):
        """The four steps of one recommendation. It serves all of its owner's objectives."""
        self.save(document, f"action@{reference}", action=action)
        self.save(document, f"fee@{reference}", **where)
        if amounts:
            self.save(document, f"frequency@{reference}", **amounts)
        page = self.section(document, f"reason@{reference}")
        words = {
            name: f"The {name} for {document.client.reference} in case {reference[1]}, as I see it."
            for name in page.html.xpath("//form//textarea/@name")
        }
        goals = page.html.xpath("//input[@name = 'goal']/@value")
        return self.save(document, f"reason@{reference}", **words | {"goal": goals} | why)

    def switch(self, document):
        self.scope(document, "Change whose it is", person="CL-D")
        where = {"from_plans": ["ALDER", "BIRCH"], "illustration": "Harbour SIPP"}
        where |= {"model": "Balanced", "fee": "Full"}
        self.advise(document, "switch", where, {"fee_paid": "separately"})

    def top_up(self, document, **amounts):
        self.scope(document, "Add a recommendation", subject="CL-S")
        where = {"plan": "ISA", "illustration": "Harbour ISA", "model": "Cautious", "fee": "Review"}
        self.advise(document, "top_up", where, amounts or {"lump_sum": "20000"}, "R2")

    def drawdown(self, document, **amounts):
        usual = {
            "cash_share": "25",
            "income": "750",
            "frequency": "monthly",
            "cash_flow": "Longview",
        }
        self.advise(document, "drawdown", {"plan": "A-1", "fee": "Income"}, usual | amounts)

    def firm_form(self, kind, desk=None, **query):
        return (desk or self.admin).get(reverse("sources:enter_firm", args=[kind], query=query))

    def approve_proposals(self):
        page = self.reviewer.get(reverse("sources:wording"))
        ticks = page.html.xpath("//input[@name = 'approve']/@value")
        return page.press("Approve those ticked", approve=ticks)
