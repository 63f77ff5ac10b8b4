"""An invented firm, worked through its files and its pages."""

import json
from decimal import Decimal

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client as Browser
from django.urls import reverse

from documents.jobs.restatements import follow_changes
from documents.models import Document
from sources.importing import Options, import_file
from sources.importing.jobs import advance
from sources.models import Record
from tests.factories import COSTS, CUSTODIAN, FACT_FIND, days_ago, make_wording

OLD_ADDRESS = "1 Mill Lane\nBath"


class Page:
    def __init__(self, desk, response):
        self.desk, self.status, self.content = desk, response.status_code, response.content
        self.path = response.wsgi_request.get_full_path()

    @property
    def html(self):
        return lxml.html.document_fromstring(self.content.decode())

    @property
    def text(self):
        return " ".join(self.html.text_content().split())

    @property
    def links(self):
        return self.html.xpath("//a/@href")

    def forms(self, button):
        query = "//form[@method='post'][.//button[starts-with(., $button)]]"
        return self.html.xpath(query, button=button)

    def values_for(self, button, nth=0):
        assert self.forms(button), f"There is no “{button}” on {self.path}: {self.text}"
        form, data = self.forms(button)[nth], {}
        for name, value in form.form_values():
            data.setdefault(name, []).append(value.removeprefix("\n"))
        # lxml sends "on" for a radio button whose value is empty.
        data |= dict.fromkeys(form.xpath(".//input[@type='radio'][@checked][@value='']/@name"), "")
        [pressed, *_] = form.xpath(".//button[starts-with(., $button)]", button=button)
        return data | (
            {pressed.get("name"): pressed.get("value", "")} if pressed.get("name") else {}
        )

    def press(self, button, nth=0, **values):
        """Send the button's form as the page showed it, but for these values."""
        data, form = self.values_for(button, nth), self.forms(button)[nth]
        return self.desk.post(form.get("action", "").partition("#")[0] or self.path, data | values)

    def confirm(self, button):
        """Send the form again, with its doubts ticked."""
        [tick] = self.html.xpath("//input[@name = 'checked']/@value")
        return self.press(button, checked=tick)


class Desk:
    """One person's browser."""

    def __init__(self, user):
        self.user, self.browser = user, Browser()

    def signed_in(self):
        if "_auth_user_id" not in self.browser.session:  # A session ends when the clock moves on.
            self.browser.force_login(self.user)
        return self.browser

    def get(self, path):
        return Page(self, self.signed_in().get(path, follow=True))

    def post(self, path, data):
        response = self.signed_in().post(path, data, follow=True)
        follow_changes()  # As the worker would.
        return Page(self, response)

    def open(self, document, page=""):
        return self.get(f"{document.get_absolute_url()}{page}")


def person(reference, name, account, **more):
    row = {"client_id": reference, "name": name, "address": OLD_ADDRESS, "adviser": "adviser"}
    plan = {"account": account, "provider": "Harbour", "wrapper": "ISA"}
    return row | plan | {"account_label": "Harbour ISA"} | more


def figures(account, holdings, cash="1000.00", total=None):
    """An account's rows in an extract. `holdings` gives each asset class its value."""
    day, invested = days_ago(5), sum(map(Decimal, holdings.values()))
    about = {"account": account}
    period = about | {"period_start": days_ago(369), "period_end": day}
    return {
        "valuations": [
            about | {"total_value_gbp": total or invested + Decimal(cash), "cash_gbp": cash}
        ],
        "positions": [
            about
            | {"holding": f"{name} fund", "asset_class": name, "value_gbp": value}
            | {"weight_pct": round(Decimal(value) * 100 / invested, 2)}
            for name, value in holdings.items()
        ],
        "charges": [about | {"ongoing_charge_pct": "0.35", "advice_fee_pct": "0.5"}],
        "costs": [
            period
            | {f"{line}_gbp": amount for line, amount in (COSTS | {"third_party": "0"}).items()}
            | {"base_value_gbp": "100000", "base_method": "an average", "cost_basis": "Actual"}
        ],
        "movements": [period | {"contributions_gbp": "0", "withdrawals_gbp": "0"}],
    }


def answers(reference, **given):
    usual = {
        "circumstances": "Employed.",
        "objective": "To retire at 62.",
        "time_horizon_years": 15,
        "risk_profile": "Balanced",
        "capacity_for_loss": "A fall of a fifth.",
        "knowledge_and_experience": "Funds.",
    }
    return [{"client_id": reference, "field": k, "value": v} for k, v in (usual | given).items()]


MIX = {"Global equities": "60000.00", "Sterling corporate bonds": "39000.00"}
HALES = {"household": "HH-1", "household_name": "Anna and Ben Hale"}


class Office:
    def __init__(self, adviser, reviewer, admin):
        self.adviser, self.reviewer, self.admin = map(Desk, (adviser, reviewer, admin))
        make_wording()

    # Files

    def load(self, *tables, source=CUSTODIAN, day=None, by=None, **options):
        """Import a JSON file, or a CSV given as text."""
        if isinstance(tables[0], str):
            data, name, options = tables[0], "file.csv", {"as_of": day or days_ago(5), **options}
        else:
            content = {"_source_id": source, "_as_of": day or days_ago(5)}
            for key, rows in (item for table in tables for item in table.items()):
                content[key] = content.get(key, []) + rows
            data, name = (
                json.dumps({k: v for k, v in content.items() if v}, default=str),
                "file.json",
            )
        result = import_file(data.encode(), name, Options(**options), by=by or self.admin.user)
        follow_changes()
        return result

    def store(self, *tables, **options):
        result = self.load(*tables, **options)
        assert result.ok, result.problems
        return result.import_

    def undo(self, import_):
        self.admin.get(reverse("sources:undo", args=[import_.pk])).press(
            "Undo", reason="Wrong file"
        )
        advance(import_.pk)
        follow_changes()

    def one_client(self, *tables, name="Nia Prosser", **given):
        """CL-1, with account A-1, worth £100,000.00 unless the tables say otherwise."""
        self.store({"clients": [person("CL-1", name, "A-1")]}, *(tables or [figures("A-1", MIX)]))
        self.store({"responses": answers("CL-1", **given)}, source=FACT_FIND)

    def couple(self):
        """HH-1: Anna (CL-A) has ISA-A, Ben (CL-B) has ISA-B, and they share JOINT."""
        people = {"CL-A": ("Anna Hale", "ISA-A"), "CL-B": ("Ben Hale", "ISA-B")}
        rows = [
            person(reference, name, account, **HALES)
            for reference, (name, own) in people.items()
            for account in (own, "JOINT")
        ]
        cash = {"ISA-A": "1000.00", "ISA-B": "2222.22", "JOINT": "3000.00"}
        self.store({"clients": rows}, *(figures(each, MIX, cash[each]) for each in cash))
        self.store({"responses": answers("CL-A") + answers("CL-B")}, source=FACT_FIND)

    # Forms

    def edit_client(self, reference, desk=None, **values):
        page = (desk or self.admin).get(reverse("sources:edit_client", args=[reference]))
        return page.press("Save", **values)

    def edit_account(self, client, account, desk=None, **values):
        path = reverse("sources:edit_account", args=[client], query={"account": account})
        return (desk or self.admin).get(path).press("Save", **values)

    def entry_form(self, kind, client="CL-1"):
        return self.adviser.get(reverse("sources:enter", args=[client, kind]))

    def correct(self, meaning, value, desk=None, **filters):
        """Restate the one record that these filters find and that has this meaning."""
        [record] = [r for r in Record.objects.current().filter(**filters) if r.value_of(meaning)]
        index = [cell.meaning for cell in record.cells.values()].index(meaning)
        page = (desk or self.admin).get(reverse("sources:correct", args=[record.pk]))
        page.press("Save", why="restatement", reason="Misread", **{f"cell_{index}": value})
        record.refresh_from_db()
        assert record.value_of(meaning) == value

    # A document's life

    def start(self, blueprint="annual-review", client="CL-1", **values):
        page = self.adviser.get(f"/documents/start/?client={client}")
        page = page.press("Start", blueprint=blueprint, client=client, **values)
        assert "Started" in page.text, page.text
        return Document.objects.latest("pk")

    def write(self, document, **given):
        """Save each section that waits for the adviser, with these values or usual ones."""
        usual = {"next_review": days_ago(-365), "meeting_date": days_ago(1), "amount": "20000"}
        usual |= {"first_cost": "100", "yearly_rate": "0.97", "verdict": "still_suitable"}
        usual |= {"action": "invest", "reviews": "yearly"}
        page, done = self.adviser.open(document), set()
        while links := page.html.xpath("//a[. = 'Write your part']/@href"):
            page = self.adviser.get(links[0].partition("#")[0])
            while forms := page.forms("Attest and save"):
                names = set(forms[0].xpath(".//*[self::input or self::textarea]/@name"))
                if (mark := (page.path, len(names))) in done:
                    return page
                done.add(mark)
                words = dict.fromkeys(forms[0].xpath(".//textarea/@name"), "In my own words.")
                values = {k: v for k, v in (words | usual | given).items() if k in names}
                page = page.press("Attest and save", **values)
        return page

    def draft(self, *args, **options):
        document = self.start(*args, **options)
        self.write(document)
        return document

    def field(self, document, key, choice):
        return self.adviser.open(document, f"fields/{key}/").press("Use this", choice=choice)

    def submit(self, document):
        page = self.adviser.open(document).press("Submit for review")
        document.refresh_from_db()
        return page

    def approve(self, document):
        document.refresh_from_db()
        if document.state == "draft":
            page = self.submit(document)
            assert document.state == "in_review", page.text
        page = self.reviewer.open(document, "review/")
        while page.forms("Accept"):
            page = page.press("Accept", reason="Checked.")
        page = page.press("Approve", confirm="on")
        document.refresh_from_db()
        assert document.state == "approved", page.text

    def letter(self, document, query=""):
        page = self.adviser.open(document, f"export.md{query}")
        assert page.status == 200, page.text
        document.refresh_from_db()
        return page.content.decode()

    def issue(self, document):
        self.approve(document)
        return self.letter(document)

    def reopen(self, document):
        document.refresh_from_db()
        self.adviser.open(document, "reopen/").press(
            "Start the next" if document.state == "issued" else "Reopen"
        )
        document.refresh_from_db()

    def take_new_values(self, document):
        return self.adviser.open(document).press("Take the new values")

    def standing(self, letter):
        """What Check a file says of it."""
        upload = SimpleUploadedFile("letter.md", letter.encode())
        text = self.reviewer.post("/check/", {"file": upload}).text
        return text.partition("is ours, and it is ")[2].partition(".")[0]

    def open_flags(self):
        return self.reviewer.get("/restatements/").html.xpath("//section[.//form]")


def checks(document):
    return {finding.check: finding.blocks for finding in document.findings()}
