"""The editor in Chromium, with a real worker to run the checks."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from documents.models import BlueprintProposal, Document, Shelf
from tests.advice.practice import poppler
from tests.authoring.word_files import fund_switch_letter
from tests.conftest import PASSWORD
from tests.letter.hands import Mouse
from tests.plumbing.browser import assert_accessible

CHECKS = 300_000
MATCHES = {
    "Client name": "The client’s name",
    "First name": "The greeting",
    "Plan value": "The account’s value",
    "Switch fee": "The account’s switch fee",
    "Reason for the switch": "The adviser’s reason",
    "Risk warning": "The risk warning",
    "Adviser name": "The adviser’s name",
}


def button(page, name):
    return page.get_by_role("button", name=name).first


def approve(reviewer, title):
    reviewer.press(reviewer.page.get_by_role("link", name="Blueprints").first)
    reviewer.press(reviewer.page.get_by_role("link", name=title).first)
    expect(reviewer.page.get_by_text("found no gap")).to_be_visible(timeout=CHECKS)
    reviewer.look()
    reviewer.press("Approve")
    expect(reviewer.page.get_by_text("is approved as version 1")).to_be_visible()


def begin(browse, admin):
    page = browse(admin, "/blueprints/new/")
    page.get_by_label("Title").fill("Note")
    button(page, "Start").click()
    page.locator("#part-2 .ProseMirror p").click()
    return page


@pytest.mark.slow
def test_a_word_letter_with_the_firms_own_fact_is_approved_and_issued(
    browse, office, start_worker, admin, reviewer, adviser
):
    office.one_client()
    start_worker(queues="bulk")
    page = browse(admin, "/blueprints/facts/")
    page.get_by_label("Name").fill("Switch fee")
    page.get_by_label("An amount of money").check()
    page.get_by_label("An account").check()
    button(page, "Add the fact").click()
    expect(page.get_by_text("is added")).to_be_visible()
    page.goto("/blueprints/new/")
    file = {"name": "switch.docx", "mimeType": "application/msword", "buffer": fund_switch_letter()}
    page.get_by_label("Your own letter").set_input_files(file)
    button(page, "Start").click()
    expect(page.locator(".chip[data-blank]")).to_have_count(len(MATCHES))
    for blank, value in MATCHES.items():
        (note := page.locator(".notice", has_text=f"“{blank}”")).get_by_role("button").click()
        expect(first := page.locator("#found button").first).to_contain_text(value)
        first.click()
        expect(note).to_have_count(0)
    page.locator("#part-3").get_by_label("Regulated").check()
    expect(page.locator("#preview")).to_contain_text("£180,000.00, for a one-off fee of £1,250.00")
    assert_accessible(page)
    button(page, "Send for approval").click()
    expect(page.get_by_text("Sent.")).to_be_visible()
    approve(checker := Mouse(browse(reviewer, "/")), "Fund switch")

    me = Mouse(browse(adviser, "/documents/start/"))
    me.tick("Fund switch")
    me.press("Start")
    me.press(me.page.locator("#field-switch_fee"))
    me.press("Enter other facts")
    me.write("Switch fee (GBP) (optional)", "75")
    me.press("Save")
    me.next()
    me.write("Why, in your own words", "The new funds cost less.")
    me.press("Attest and save")
    me.press("Submit for review")
    document = Document.objects.get()
    checker.page.goto(f"{document.get_absolute_url()}review/")
    expect(checker.page.get_by_text("version 1, approved by Rhea Stone")).to_be_visible()
    # The fee was typed, and no provider's file gave it, so there is a finding.
    checker.write("Or your own words", "It is in our fee agreement.")
    checker.press("Accept")
    checker.tick("I have read the Provenance")
    checker.press("Approve")
    expect(checker.page.locator("main")).to_contain_text("is approved")
    pdf = me.page.request.get(f"{document.get_absolute_url()}export.pdf").body()
    said = " ".join(poppler("pdftotext", pdf).split())
    assert "Dear Nia," in said
    assert "worth £100,000.00, for a one-off fee of £75.00. The new funds cost less." in said
    document.refresh_from_db()
    assert (document.state, document.blueprint.spec.sections[2].regulated) == ("issued", True)


@pytest.mark.slow
def test_changing_a_sentence_of_the_annual_review_takes_under_ten_actions(
    browse, office, start_worker, admin, reviewer
):
    start_worker(queues="bulk")
    author = Mouse(browse(admin, "/"))
    author.press("Blueprints")
    author.press("Change Annual review")
    sentence = author.page.locator(".ProseMirror p", has_text="Please tell us if anything")
    sentence.click(click_count=3)
    author.page.keyboard.type("Do call us if anything is wrong.")
    author.actions += 2
    button(author.page, "Send for approval").click()
    author.actions += 1
    expect(author.page.locator("ins").first).to_contain_text("Do call")
    approve(checker := Mouse(browse(reviewer, "/")), "A change to Annual review")
    assert author.actions + checker.actions == 8
    changed = set(Shelf().named("annual-review").text.splitlines())
    assert changed - set(Shelf().supplied["annual-review"].text.splitlines()) == {
        "Do call us if anything is wrong."
    }


@pytest.mark.slow
def test_a_table_a_total_and_a_condition_are_made_with_the_toolbar(browse, office, admin):
    page = begin(browse, admin)

    def insert(asked):
        button(page, "Insert a value").click()
        page.get_by_label("Search in your own words").fill(asked)
        expect(page.locator("#found")).to_have_attribute("data-q", asked)
        page.keyboard.press("Enter")
        expect(page.locator("dialog")).to_be_hidden()

    page.keyboard.type("The fee is 2% a year.")
    button(page, "Make it a value").click()
    button(page, "A place for the adviser’s words").click()
    page.get_by_label("What to call it").fill("Agreed fee")
    page.get_by_label("What they give").select_option("A rate")
    assert_accessible(page)
    button(page, "Save").click()
    expect(page.locator("#preview")).to_contain_text("The fee is 0.50% a year.")

    button(page, "Line only if").click()
    page.get_by_label("Print it only if").select_option("Agreed fee")
    page.get_by_label("Is at least").check()
    page.get_by_label("Figure", exact=False).last.fill("1")
    button(page, "Save").click()
    expect(page.locator("#preview")).not_to_contain_text("The fee is")

    page.keyboard.press("End")
    page.keyboard.press("Enter")
    button(page, "Table").click()
    for heading in ("Plan", "Worth"):
        page.keyboard.type(heading)
        page.keyboard.press("Tab")
    insert("each account’s name")
    page.keyboard.press("Tab")
    insert("each account’s value")
    expect(page.locator("#preview tbody tr")).to_have_count(2)
    expect(page.locator("#preview td.figure").last).to_have_text("£62,500.00")


@pytest.mark.slow
def test_pasted_markup_becomes_words_and_typing_outlives_a_session(browse, office, admin):
    page = begin(browse, admin)
    page.evaluate(
        """() => {
            const clipboardData = new DataTransfer();
            const html = '<p><a href="/x">See</a> <s>that</s><b>this</b><img src="data:,"></p>';
            clipboardData.setData("text/html", html);
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }"""
    )
    expect(page.locator("#preview strong", has_text="this")).to_be_visible()
    Session.objects.all().delete()
    page.keyboard.press("Enter")
    page.keyboard.type("Late words.")
    expect(page.locator("#trouble")).to_contain_text("signed out")
    page.reload()
    page.locator("[name=login]").fill("admin")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#part-2")).to_contain_text("Late words.")
    assert (
        BlueprintProposal.objects.get().work.parts[1].section["text"].startswith("See **this**\n\n")
    )
