"""The office, with a paraplanner, a register and a calendar."""

from datetime import UTC, datetime
from io import BytesIO

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from documents import tasks
from documents.models import BatchItem
from tests.factories import FACT_FIND
from tests.truth.office import MIX, Desk, Office, answers, figures, person

WORDS = {"reason": "It is on course for what you want.", "drawback": "It can fall."}


def cells(row):
    return [" ".join(each.text_content().split()) for each in row.xpath("th|td")]


def table(page, section):
    """A report's table, as {first cell: the rest}, less a bar's own cell."""
    rows = page.html.xpath(f"//section[h2/@id='{section}']//tr[not(parent::thead)]")
    return {first: [each for each in rest if each] for first, *rest in map(cells, rows)}


def sheets(page):
    assert page.status == 200
    book = openpyxl.load_workbook(BytesIO(page.content))
    assert not [c for sheet in book for row in sheet.rows for c in row if c.data_type == "f"]
    return {sheet.title: [list(map(as_read, row)) for row in sheet.values] for sheet in book}


def as_read(value):
    return value.date() if isinstance(value, datetime) else value


class Firm(Office):
    def __init__(self, adviser, reviewer, admin, paraplanner, calendar):
        super().__init__(adviser, reviewer, admin)
        self.paraplanner, self.calendar = Desk(paraplanner), calendar

    def go_to(self, day):
        self.calendar.move_to(datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=UTC))
        tasks.sweep()

    def take_on(self, reference, name, **more):
        """With this month's figures, so that it can be done again for a later review."""
        self.store({"clients": [person(reference, name, f"A-{reference}", **more)]})
        self.store(figures(f"A-{reference}", MIX))
        self.store({"responses": answers(reference)}, source=FACT_FIND)

    def service_page(self, reference, desk=None):
        return (desk or self.adviser).get(f"/register/of/{reference}/")

    def serve(self, reference="CL-1", desk=None, **values):
        return self.service_page(reference, desk).press("Save the", **{"fee": "0.5"} | values)

    def record(self, step, on="", reference="CL-1", desk=None):
        page = self.service_page(reference, desk)
        return page.press("Record", step=step, on=on or timezone.localdate())

    def owed(self, reference="CL-1"):
        """Each review's due date and outcome, oldest first."""
        rows = self.service_page(reference).html.xpath("//section[h2='Reviews owed']//tbody/tr")
        return [tuple(cells(row)[:2]) for row in reversed(rows)]

    def register(self, desk=None, query=""):
        rows = (desk or self.adviser).get(f"/register/{query}").html.xpath("//tbody/tr")
        return {row.xpath("string(th/small)"): " | ".join(cells(row)[1:]) for row in rows}

    def start_due(self, desk=None):
        page = (desk or self.adviser).get("/register/").press("Start all that are due")
        for item in BatchItem.objects.filter(done=False):
            tasks.run_item(item.pk)
        return page

    def upload(self, text, desk=None, name="register.csv"):
        file = SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())
        return (desk or self.adviser).post("/register/import/", {"file": file})

    def piles(self, desk):
        sections = desk.get("/").html.xpath("//section")
        return {each.xpath("h2/text()")[0].strip(): each.xpath("ul//a/text()") for each in sections}

    def prepare(self, reference="CL-1", account="A-1"):
        """The paraplanner starts a review and writes all of it."""
        desk, self.adviser = self.adviser, self.paraplanner
        document = self.start("annual-review", reference)
        self.adviser = desk
        self.say(self.paraplanner, document, "next_review", next_review="2028-03-15")
        self.say(self.paraplanner, document, f"reason@{account}", verdict="still_suitable", **WORDS)
        return document

    def say(self, desk, document, key, **values):
        blocks = document.contents().blocks
        [number] = [n for n, b in enumerate(blocks) if key in [e.key for e in b.entries]]
        page = desk.open(document, f"write/{number}/")
        button = "Save the draft" if page.forms("Save the draft") else "Attest and save"
        return page.press(button, **values)

    def hand(self, document, desk, to, note=""):
        button = "Take it over" if to is desk else "Hand it on"
        return desk.open(document, "hand/").press(button, to=to.user.pk, note=note)

    def attest(self, document, desk=None, button="Attest, sign"):
        page = (desk or self.adviser).open(document, "attest/").press(button, confirm="on")
        document.refresh_from_db()
        return page

    def check(self, document, grade, no=(), note="", desk=None):
        """Answer Yes, but for the questions at these places."""
        page = (desk or self.reviewer).open(document, "review/")
        names = dict.fromkeys(page.html.xpath("//input[starts-with(@name, 'q-')]/@name"))
        said = {name: "no" if place in no else "yes" for place, name in enumerate(names)}
        return page.press("Keep my answers", **said, grade=grade, note=note)
