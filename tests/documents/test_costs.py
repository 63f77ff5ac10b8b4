from fractions import Fraction

from documents.rendering import printout
from tests.documents.helpers import entry, shown
from tests.factories import (
    COSTS,
    CUSTODIAN,
    days_ago,
    make_account,
    make_draft,
    make_period,
    record,
)


def pounds(pence):
    return f"£{pence // 100:,}.{pence % 100:02}"


def per_cent(pence, base):
    hundredths = int(Fraction(pence * 10_000, base) + Fraction(1, 2))
    return f"{hundredths // 100}.{hundredths % 100:02}%"


def test_the_statement_matches_figures_worked_out_in_whole_pence(adviser, customer):
    first, second = (
        [0, 156_250, 4_995, 1_200, 0, 109_375, 21_875, 313],
        [50_000, 12_345, 0, 0, 999, 8_641, 1_111, 0],
    )
    bases = [31_250_050, 2_469_000]
    for account, pence, base in zip(
        [customer.accounts.get(), make_account("PF-2", customer)],
        [first, second],
        bases,
        strict=True,
    ):
        make_period(
            account,
            base=f"{base / 100:.2f}",
            costs={k: f"{p / 100:.2f}" for k, p in zip(COSTS, pence, strict=True)},
        )

    contents = make_draft(adviser, customer, "costs-statement").contents()
    copy = printout(contents)["client"]

    assert not contents.required_blank
    for pence, base in zip([first, second], bases, strict=True):
        for line in pence:
            assert f"| Actual | {pounds(line)} | {per_cent(line, base)} |" in copy
        for name, part in (("Service", sum(pence[:4])), ("Product", sum(pence[4:]))):
            assert (
                f"| **{name} costs** | | **{pounds(part)}** | **{per_cent(part, base)}** |" in copy
            )
    total = sum(first + second)
    assert f"You paid **{pounds(total)}** in all, which is {per_cent(total, sum(bases))} of" in copy
    assert copy.count("third parties | Actual | £0.00 | 0.00% |") == 2


def test_a_zero_base_gives_a_blank_percentage_and_says_why(adviser, customer):
    make_period(customer.accounts.get(), base="0")
    share = entry(make_draft(adviser, customer, "costs-statement"), "total_cost_share@PF-1")
    assert share.display == "—"
    assert "divided by zero" in share.why_blank


def test_an_unknown_line_is_not_zero_and_not_last_years(adviser, customer, me):
    account = customer.accounts.get()
    make_period(account, as_of=days_ago(375))
    make_period(account, costs={k: v for k, v in COSTS.items() if k != "product_ongoing"})
    draft = make_draft(adviser, customer, "costs-statement")
    assert shown(draft, "product_ongoing@PF-1") == "—"
    draft.attest_absence("product_ongoing@PF-1", "not_available", by=me)
    assert [
        shown(draft, f"{key}@PF-1") for key in ("product_ongoing", "service_total", "total_cost")
    ] == ["Not available", "£625.50", "—"]


def test_each_line_says_whether_it_is_actual_or_estimated(adviser, customer):
    shared = {"account": customer.accounts.get(), "base_value": "1000"}
    record(CUSTODIAN, "C-1", "cost", service_ongoing="5", cost_basis="Actual", **shared)
    record(CUSTODIAN, "C-2", "cost", product_ongoing="2", cost_basis="Estimated", **shared)
    markdown = make_draft(adviser, customer, "costs-statement").render_markdown()
    assert "| Ongoing | Actual | £5.00 | 0.50% |" in markdown
    assert "| Ongoing | Estimated | £2.00 | 0.20% |" in markdown
