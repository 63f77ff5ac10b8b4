"""Figures, dates and units are read right, or asked about."""

from datetime import date

import pytest

from sources.models import Record
from tests.sources.conftest import holdings, load, read, refusal, totals

pytestmark = pytest.mark.usefixtures("owner")


def column(header, *cells, delimiter=";"):
    rows = [f"Fund {n}{delimiter}{cell}{delimiter}5" for n, cell in enumerate(cells)]
    return "\n".join([delimiter.join(["Holding", header, "Value"]), *rows])


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Price (pence)", ["470.00"], ["4.70"]),
        ("Price (GBp)", ["1,234.5"], ["12.345"]),
        ("Price", ["£22.62", "9,149.00p"], ["22.62", "91.49"]),
        ("Price", ["1.250", "3,5"], ["1250", "3.5"]),
        ("Price", ["(1,365.00)", "-$49.25", "£-5.52"], ["-1365.00", "-49.25", "-5.52"]),
        ("Price", ["1.98E-06", "12.50-", "−3.00"], ["0.00000198", "-12.50", "-3.00"]),
        ("Price", ["1'234.50", "1 234.50", "1,23,456.70"], ["1234.50", "1234.50", "123456.70"]),
        ("Price", ["£", "--", "N/A", ""], [None] * 4),
        ("Price (£000)", ["1.5"], ["1500.00"]),
        ("Kurs", ["1.234,56 €"], ["1234.56"]),
    ],
)
def test_figures_are_read_as_their_writer_meant(header, cells, expected):
    assert read(holdings(column(header, *cells)), "price") == expected


@pytest.mark.parametrize("cell", ["lots", "12x", "1.2.3", "5%5", "100²", "--5", "1e99", "#REF!"])
def test_text_in_a_money_cell_is_refused_by_row_and_column(cell):
    assert f"Row 2, “Price”: “{cell}”" in refusal(holdings(column("Price", cell)))
    assert not Record.objects.exists()


def test_a_figure_that_could_be_read_two_ways_is_a_question():
    file = column("Quantity", "1.250")
    assert "“1.250”" in refusal(holdings(file))
    assert read(holdings(file, answers={"decimal": "comma"}), "quantity") == ["1250"]


def test_a_column_may_not_mix_decimal_marks():
    assert "mixes decimal points" in refusal(holdings(column("Price", "1.5", "2,5")))


def test_a_bond_is_worth_its_stated_value():
    result = holdings('Name,Quantity,Price,Value\nGilt 2030,"10,000",98.901,"9,890.10"')
    assert [read(result, m) for m in ("quantity", "price", "value")] == [
        ["10000"],
        ["98.901"],
        ["9890.10"],
    ]


def test_a_missing_value_leaves_the_total_unknown():
    result = holdings("Holding,Value\nAlder,10.00\nBirch,\nCedar,N/A")
    assert read(result, "value") == ["10.00", None, None]
    assert totals(result) == [[], [], [None]]


def test_ids_stay_text():
    result = holdings(column("CUSIP", "03783310", "87612E10", '"=""0012"""'))
    assert read(result, "code") == ["03783310", "87612E10", "0012"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["02/09/2026", "21/09/2026"], ["2026-09-02", "2026-09-21"]),
        (["09/02/2026", "09/21/2026"], ["2026-09-02", "2026-09-21"]),
        (["21-Sep-26", "Sept 3, 2026", "1. März 2026"], ["2026-09-21", "2026-09-03", "2026-03-01"]),
        (["2026-09-21T23:00:00Z", "20260922"], ["2026-09-21", "2026-09-22"]),
    ],
)
def test_dates_are_read_by_what_their_column_proves(cells, expected):
    assert read(holdings(column("Date", *cells), as_of=None), "as_of") == expected


@pytest.mark.parametrize(
    ("order", "day"), [("day-first", "2026-09-02"), ("month-first", "2026-02-09")]
)
def test_an_ambiguous_date_takes_the_firms_order_and_says_so(settings, order, day):
    settings.CITEBOUND_DATE_ORDER = order
    result = holdings(column("Date", "02/09/2026"))
    assert read(result, "as_of") == [day]
    assert "02/09/2026" in result.report()["assumptions"][0]


def test_impossible_and_mixed_dates_are_refused():
    assert "calendar" in refusal(holdings(column("Date", "31/02/2026")))
    assert "mixes dates" in refusal(holdings(column("Date", "21/09/2026", "09/21/2026")))


@pytest.mark.parametrize(
    ("header", "cell"),
    [("OCF (fraction)", "0.0115"), ("OCF (bps)", "115"), ("OCF", "1.15%"), ("OCF % p.a.", "1.15")],
)
def test_a_charge_is_stored_as_a_percentage(header, cell):
    assert read(holdings(f"Account,{header}\nA-1,{cell}"), "ongoing_charge", "charge") == ["1.15"]


def test_a_charge_that_may_be_a_fraction_is_a_question():
    file = "Account,OCF\nA-1,0.0115"
    assert "percentage or a fraction" in refusal(holdings(file))
    answered = holdings(file, answers={"unit:OCF": "fraction"})
    assert read(answered, "ongoing_charge", "charge") == ["1.15"]


def test_the_value_in_the_accounts_currency_is_taken_over_the_local_one():
    result = holdings(
        "Product,ISIN,Amount,Closing,Local value,,Value in CHF\n"
        'CASH & CASH FUND (CHF),,,,CHF,"60,35","60,35"\n'
        'Alder Inc,US0000000001,2,"10,00",USD,"20,00","16,25"\n'
    )
    position = Record.objects.get(kind="position")
    assert [position.cell_meaning(m).display for m in ("quantity", "price", "value")] == [
        "2",
        "US$10.00",
        "CHF16.25",
    ]
    assert totals(result) == [["16.25"], ["60.35"], ["76.60"]]


@pytest.mark.parametrize(
    "file",
    [
        "Name,Price,Currency,Value,Currency\nAlder,2.00,USD,10.00,EUR",
        "Name,Currency,Price,Currency,Value\nAlder,USD,2.00,EUR,10.00",
    ],
)
def test_each_of_two_currency_columns_goes_with_its_own_amount(file):
    holdings(file)
    position = Record.objects.get(kind="position")
    assert [position.cell_meaning(m).unit for m in ("price", "value")] == ["USD", "EUR"]


def test_amounts_in_different_currencies_are_never_added():
    assert "cannot be added up" in refusal(holdings("Name,Value\nAlder,£1.00\nBirch,€2.00"))


def test_a_new_account_with_no_currency_or_date_is_asked_about_both():
    file = "Name,Value\nAlder,1.00"
    problems = refusal(load(file, client="CL-1", account="NEW"))
    assert "--currency" in problems
    assert "--as-of" in problems
    assert load(file, client="CL-1", account="NEW", currency="usd", as_of=date(2025, 1, 1)).ok
    assert Record.objects.get(kind="valuation").account.currency == "USD"
