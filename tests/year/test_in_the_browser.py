"""The firm's year in Chromium, with a real worker, checked against figures worked out by hand."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from documents.models import Document
from documents.rules.schedule import add_months
from tests.letter.hands import Mouse
from tests.truth.office import Office
from tests.year.firm import Firm, table

THIN = "The reasons are thin"


def short(day):
    return f"{day.day} {day:%b %Y}"


@pytest.mark.slow
def test_a_due_review_is_prepared_attested_returned_graded_and_counted(
    browse, start_worker, adviser, reviewer, admin, paraplanner
):
    firm, today = Firm(adviser, reviewer, admin, paraplanner, None), timezone.localdate()
    # Nia is 10 days overdue, Owen is due in 20, Cara declined hers, and Dev is due in 100.
    due = {"Nia Prosser": -10, "Owen Blake": 20, "Cara Dunn": -30, "Dev Anand": 100}
    for number, (name, days) in enumerate(due.items(), 1):
        firm.take_on(f"CL-{number}", name)
        firm.serve(f"CL-{number}", last_review_on=add_months(today + timedelta(days), -12))
    firm.record("declined", today - timedelta(25), "CL-3")
    start_worker()

    pat = Mouse(browse(paraplanner))
    expect(pat.page.get_by_role("region", name="Overdue reviews")).to_contain_text("Nia Prosser")
    pat.press("Register")
    pat.look()
    pat.press("Record for Nia Prosser")
    pat.tick("Invited")
    pat.press("Record")
    pat.press("Start all that are due")
    expect(pat.page.get_by_text("All done.")).to_be_visible()
    assert sorted(str(each.client) for each in Document.objects.all()) == [*due][:2]
    document = Document.objects.get(client__name="Nia Prosser")
    pat.press(document.reference)
    pat.next()
    pat.give_date("Date of the next review", add_months(today, 12))
    pat.press("Save and go on")
    pat.tick("Still suitable")
    pat.write("Why, in your own words", "It is fine.")
    pat.write("Drawbacks", "It can fall.")
    pat.press("Save the draft")
    pat.press("Hand to the adviser")
    pat.look()
    pat.press("Hand it on")

    ada = Mouse(browse(adviser))
    ada.look()
    ada.press(ada.page.get_by_role("region", name="Handed to me").get_by_role("link").first)
    ada.press("Read and attest")
    expect(ada.page.get_by_role("row", name="It is fine.")).to_contain_text("Pat Quill")
    ada.look()
    ada.tick("I have read this letter")
    ada.press("Attest, sign and submit")

    rhea = Mouse(browse(reviewer))

    def check(grade, no=""):
        rhea.page.goto("/")
        rhea.press("Nia Prosser")
        for question in rhea.page.locator("#file-check fieldset").all()[:-1]:
            answer = "No" if no and no in question.inner_text() else "Yes"
            question.get_by_label(answer, exact=True).check()
        rhea.page.get_by_label(grade, exact=True).check()

    check("Unclear: the file does not show it", no="reasons")
    rhea.tick(THIN)
    rhea.write("What should change", "Tie it to her retirement.")
    rhea.look()
    rhea.page.reload()  # Nothing that was ticked is lost.
    rhea.press("Return to the adviser")

    ada.press("Today")
    ada.press(ada.page.get_by_role("region", name="Returned").get_by_role("link").first)
    expect(ada.page.locator("#returned")).to_contain_text(THIN)
    ada.press("It is fine.")
    ada.write("Why, in your own words", "It is on course to let you retire when you planned.")
    ada.press("Attest and save")
    ada.press("Submit for review")

    check("Suitable")
    rhea.tick("I have read the Provenance")
    rhea.press("Approve")
    assert f"{short(today - timedelta(10))} | Overdue" in firm.register()["CL-1"]
    assert "written by Ada Voss and Pat Quill, and checked and adopted by Ada" in firm.letter(
        document
    )

    rhea.press("Register")
    row = rhea.page.get_by_role("row", name="Nia Prosser")
    expect(row).to_contain_text(f"{short(add_months(today, 12))} Up to date")
    expect(rhea.page.get_by_role("row", name="Owen Blake")).to_contain_text("Due soon")
    rhea.press("Reports")
    rhea.page.get_by_label("To", exact=True).fill(str(today + timedelta(60)))
    rhea.press("Show")
    rhea.look()
    page = firm.reviewer.get(rhea.page.url)
    assert table(page, "owed")["In all"] == ["3", "1", "1", "0", "0", "1"]
    assert table(page, "first")["In all"] == ["1", "0", "1"]
    assert table(page, "reason") == {f"{THIN}, or are not this client’s": ["1"]}
    assert [each[0] for each in table(page, "grade").values()] == ["1", "0", "1", "0", "0"]
    assert table(page, "time")["Under a day"] == ["2", "100%"]
    assert table(page, "finding") == {}
    # A date, a reason and a drawback were typed, and one verdict was chosen.
    origins = table(page, "origin")
    assert (origins["Typed: the adviser’s statements"][0], origins["Chosen from a list"][0]) == (
        "3",
        "1",
    )
    rhea.press(rhea.page.get_by_role("row", name=THIN).get_by_role("link"))
    rhea.press(document.reference)
    expect(rhea.page.locator("#file-check")).to_contain_text("Unclear")


@pytest.mark.slow
def test_two_tabs_of_a_file_check_each_keep_only_what_they_change(browse, adviser, reviewer, admin):
    office = Office(adviser, reviewer, admin)
    office.one_client()
    office.submit(document := office.draft())
    first, second = browse(reviewer), browse(reviewer)

    def answer(tab, label):
        with tab.expect_response("**/keep/"):
            tab.locator("#file-check").get_by_label(label, exact=True).first.check()

    for tab in (first, second):
        tab.goto(f"{document.get_absolute_url()}review/")
    answer(first, "Suitable")
    expect(first.locator("#file-check [data-kept]")).to_have_text("They are kept.")
    answer(second, "Unsuitable")
    answer(first, "No")
    first.reload()
    ticked = first.locator("#file-check :checked").all()
    assert [each.get_attribute("value") for each in ticked] == ["no", "unsuitable"]
