"""A pension switch from an empty client to its PDF, in a real browser."""

import pytest
from playwright.sync_api import expect

from documents.models import Document
from tests.advice.practice import poppler
from tests.factories import days_ago
from tests.letter.hands import Mouse

DAVID = {
    "name": "David Whitfield",
    "age": "57",
    "occupation": "Operations manager",
    "dependants": "None",
    "yearly_income": "68,000",
    "yearly_spending": "34,000",
    "tax_band": "Higher rate",
    "cash_reserve": "28,000",
    "objective": "Retire at 65 on about half of my salary.",
    "time_horizon": "8",
    "capacity_for_loss": "I could sit out a fall of a fifth.",
    "knowledge_experience": "I have never chosen the funds myself.",
}
PLAN = (
    "provider",
    "wrapper",
    "reference",
    "total_value",
    "product_charge",
    "exit_penalty",
    "guarantees",
)
ALDER = dict(zip(PLAN, ("Alder Life", "pension", "AL-1", "112,400", "1", "0", "None"), strict=True))
ALDER |= {"fund_charge": "0.25", "fixed_fee": "48"}
BIRCHWOOD = (
    "Birchwood Mutual",
    "pension",
    "BM-1",
    "74,800",
    "0.875",
    "3,740",
    "A guaranteed bonus",
)
LETTER = {"name": "letter.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7"}


@pytest.mark.slow
def test_a_switch_takes_under_fifty_typed_boxes(browse, practice, adviser, reviewer, tmp_path):
    page, typed = browse(adviser, "/clients/"), []

    def type_in(values, prefix=""):
        for name, text in values.items():
            page.locator(f"[name='{prefix}{name}']").fill(text)
            typed.append(name)

    def press(name):
        Mouse(page).look()
        page.screenshot(path=tmp_path / f"{len(list(tmp_path.iterdir())):02}.png", full_page=True)
        Mouse(page).press(name)

    def tick(*labels):
        for label in labels:
            page.get_by_label(label).check()

    press("Take on new clients")
    type_in({"reference": "CL-7", "address": "18 Sample Lane\nExampleton"})
    type_in(DAVID, "person1-")
    page.locator("[name='person1-risk_profile']").select_option("Balanced")
    page.get_by_text("Plan 2").click()
    for prefix, plan in (("plan1-", ALDER), ("plan2-", dict(zip(PLAN, BIRCHWOOD, strict=True)))):
        type_in(plan, prefix)
        page.locator(f"[name='{prefix}no_other_charges']").check()
        page.locator(f"[name='{prefix}evidence']").set_input_files(LETTER)
    press("Save")
    press("Start a document")
    tick("Advice report")
    press("Start")
    press("Write your part")
    opening = {"scope": "You asked about your two old pensions.", "next_steps": "Sign the form."}
    type_in({"meeting_date": str(days_ago(0))} | opening)
    press("Attest and")
    tick("Move existing plans")
    press("Attest and")
    for account in ("AL-1", "BM-1"):
        page.locator(f"[name='from_plans'][value='{account}']").check()
    tick("Balanced model", "Full (")
    press("Enter an illustration")
    type_in({"product_name": "Harbour SIPP", "illustrated_amount": "183,460"})
    type_in({"platform_charge": "0.25", "fund_charge": "0.32", "advice_fee": "0.75"})
    tick("no other charges")
    page.get_by_label("Evidence").set_input_files(LETTER)
    press("Save")
    expect(page.get_by_label("Harbour SIPP")).to_be_checked()
    press("Attest and")
    tick("you pay separately")
    press("Attest and")
    tick("Retire at 65", "The mix of shares")
    type_in(
        {
            "reason": "Neither old pension can pay you a flexible income, and the new one can.",
            "drawback": "You lose {penalties} at once, and pay more each year from then on.",
            "alternatives": "Moving only Alder Life would leave too much where it is.",
            "workplace": "Your workplace scheme cannot pay a flexible income either.",
        }
    )
    press("Attest and")
    press("Submit for review")

    document = Document.objects.get()
    desk, page = page, browse(reviewer, f"{document.get_absolute_url()}review/")
    expect(page.get_by_role("button", name="Accept")).to_have_count(1)
    page.get_by_label("Reason", exact=True).select_option(index=1)
    press("Accept")
    page.locator("[name='confirm']").check()
    press("Approve")
    pdf = desk.request.get(f"{document.get_absolute_url()}export.pdf").body()
    (tmp_path / "report.pdf").write_bytes(pdf)
    text = poppler("pdftotext", pdf)
    assert [
        each for each in ("£183,460.00", "£2,107.50", "£314.17", "£3,669.20") if each not in text
    ] == []
    print(f"{len(typed)} boxes typed")
    assert len(typed) < 50
