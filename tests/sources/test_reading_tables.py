"""Finding the table, and accounting for each of its rows."""

from datetime import date

import pytest

from sources.models import Record
from tests.sources.conftest import DAY, SUMMARY, holdings, load, read, refusal, totals

pytestmark = pytest.mark.usefixtures("owner")


def test_a_platform_summary_gives_its_positions_and_the_totals_above_them():
    result = holdings(SUMMARY, as_of=None)
    assert read(result, "value") == ["1175.00", "475.50"]
    assert totals(result) == [["1650.50"], ["200.25"], ["1850.75"]]
    assert dict(result.dialogue.roles) == {
        "note": 5,
        "total": 3,
        "cash": 1,
        "header": 1,
        "position": 2,
    }
    position = Record.objects.get(record_id="POS-A-1-AAA")
    assert (position.as_of, position.row, position.cells["Price (pence)"].place) == (
        DAY,
        "11",
        "column D",
    )
    assert position.sheet.original.read() == SUMMARY.encode()
    assert position.valuation.cell_meaning("total_value").place == "row 8"


def test_a_total_that_no_file_states_says_that_it_is_a_sum():
    holdings("Holding,Value\nAlder,10.50\nCash,2.00")
    total = Record.objects.get(kind="valuation").cell_meaning("total_value")
    assert (total.value, total.note) == ("12.50", "the sum of its rows")


@pytest.mark.parametrize(
    "file",
    [
        "Holding,Units,Value\nCash,,50.00",
        "Total cash:,50.00\n\nHolding,Units,Value\n",
        "Holding,Units,Value\nCash (GBP),50.00,50.00\nTotal,,50.00",
    ],
)
def test_a_file_with_only_cash_is_a_valuation_with_no_positions(file):
    result = holdings(file)
    assert (read(result, "value"), totals(result)[1:]) == ([], [["50.00"], ["50.00"]])


@pytest.mark.parametrize(
    "name",
    ["Total SE", "TotalEnergies", "Total Return Bond Fund", "Cash Converters plc", "Sum Inc"],
)
def test_a_holding_may_be_named_like_a_total_or_like_cash(name):
    result = holdings(f"Holding,Units,Price,Value\nAlder,1,8.00,8.00\n{name},2,4.00,8.00")
    assert read(result, "holding") == ["Alder", name]


def test_sections_and_subtotals_are_no_positions():
    result = holdings(
        "Symbol,Description,Quantity,Value\nStocks,,,\nA,Alder,1,10.00\nB,Birch,1,5.00\n"
        "SubTotal of Stocks,,,15.00\nBonds,,,\nC,Cedar,1,7.00\n,Total bonds,,7.00\n,,,22.00\n"
        "Cash:,3.00,,\nGrand total,,,25.00\nValuation date:,21 June 2025",
        as_of=None,
    )
    assert read(result, "code") == ["A", "B", "C"]
    assert totals(result) == [["22.00"], ["3.00"], ["25.00"]]
    assert Record.objects.get(kind="valuation").as_of == date(2025, 6, 21)


def test_a_row_that_may_be_a_holding_or_a_total_is_a_question():
    assert "what is this row?" in refusal(holdings("Holding,Value\nAlder,8.00\nTotal Bond,3.00"))


def test_a_mismatch_is_stored_only_with_a_reason_and_is_not_asked_about_again(admin):
    file = "Holding,Value\nAlder,10.00\nAccount Total,99.00"
    assert "£99.00, but the rows add up to £10.00" in refusal(holdings(file))
    assert not holdings(file, accept_mismatch=" ").ok
    assert not Record.objects.exists()
    assert holdings(file, accept_mismatch="A trade is pending", by=admin).ok
    valuation = Record.objects.get(kind="valuation")
    assert (valuation.mismatch_reason, valuation.mismatch_accepted_by) == (
        "A trade is pending",
        admin,
    )
    assert holdings(file).ok
    assert not holdings(file.replace("10.00", "11.00")).ok
    assert holdings(file.replace("10.00", "99.00")).ok
    assert Record.objects.get(kind="valuation").mismatch_reason == ""


def test_a_row_that_is_one_column_out_is_a_question():
    file = "Symbol,Description,Quantity,Price,Value\nA,Alder,1,2.00,2.00\nCASH,15.50,1,15.50,N/A"
    assert "Row 3" in refusal(holdings(file))
    assert totals(holdings(file, answers={"row::3": "right"})) == [["2.00"], ["15.50"], ["17.50"]]


def test_an_unquoted_comma_does_not_shift_values_silently():
    file = "Holding,Units,Value\nAlder,1,2.00\nBirch, Inc,3,4.00\nCedar,1,2.00"
    assert "more cells than the header" in refusal(holdings(file))
    assert read(holdings(file, answers={"row::3": "left"}), "value") == ["2.00", "4.00", "2.00"]


def test_a_trailing_comma_leaves_values_under_their_own_columns():
    assert read(holdings("Holding,Units,Value\nAlder,1,2.00,\nBirch,3,4.00,"), "value") == [
        "2.00",
        "4.00",
    ]


def test_a_table_of_transactions_gives_no_positions():
    result = holdings(
        "Name,Shares,Total Value\nAlder,1,2.00\n\n"
        "Trade Date,Transaction Type,Name,Shares,Amount\n09/23/2024,Buy,Birch,4,5.00"
    )
    assert read(result, "holding") == ["Alder"]


@pytest.mark.parametrize(
    "file",
    [
        "Account,Holding,Value\nA-1,Alder,1.00\nA-2,Alder,2.00\nA-1,Birch,3.00\nTotal,,6.00",
        "Account,Holding,Value\nA-1,Alder,1.00\n,Birch,3.00\n,Total,4.00\nA-2,Alder,2.00\n,Total,2.00",
        "Account: A-1\nHolding,Units,Value\nAlder,1,4.00\n\n"
        "Account: A-2\nHolding,Units,Value\nAlder,1,2.00",
    ],
)
def test_one_file_may_hold_several_accounts(file):
    result = load(file, client="CL-1", as_of=DAY, currency="GBP")
    assert read(result, "total_value", "valuation") == ["4.00", "2.00"]


def test_a_grand_total_over_several_accounts_is_checked():
    file = "Account,Holding,Value\nA-1,Alder,1.00\nA-2,Alder,2.00\nTotal,,6.00"
    assert "add up to £3.00" in refusal(load(file, client="CL-1", as_of=DAY, currency="GBP"))


def test_german_headers_need_no_layout():
    result = holdings(
        "Stichtag;30.06.2025\n\nBezeichnung;WKN;Stück;Kurs;Wert in EUR\n"
        "Erle AG;A0B1C2;1.000;1,25;1.250,00\nSumme;;;;1.250,00".encode("cp1252"),
        as_of=None,
    )
    assert (read(result, "quantity"), totals(result)[2]) == (["1000"], ["1250.00"])


def test_two_columns_that_could_be_the_value_are_a_question():
    file = "Holding,Value,Market value\nAlder,1.00,2.00"
    assert "which column holds “Value”" in refusal(holdings(file))
    assert read(holdings(file, answers={"meaning:value": "Market value"}), "value") == ["2.00"]


@pytest.mark.parametrize(
    "file",
    [
        "Client ID,Date,Attitude to risk,Time horizon\nCL-1,2025-06-30,Balanced,12 years",
        "Client,Question,Answer\nCL-1,Risk profile,Balanced\nCL-1,Time horizon (years),12",
    ],
)
def test_a_fact_find_has_a_row_for_each_client_or_each_answer(file):
    assert load(file, as_of=DAY).ok
    records = Record.objects.filter(source="advice-factfind", client__reference="CL-1")
    assert sorted(
        r.value_of("risk_profile") or r.cell_meaning("time_horizon").display for r in records
    ) == ["12 years", "Balanced"]


def test_a_cost_line_takes_the_meaning_of_its_category():
    file = (
        "Account,Period end,Category,Amount,Basis\n"
        "A-1,2025-06-30,Ongoing service costs,120.50,Actual\nA-1,2025-06-30,Custody,9.00,Estimated"
    )
    assert "which kind of cost is “Custody”" in refusal(load(file))
    assert load(file, answers={"category:Custody": "service_ancillary"}).ok
    line = Record.objects.get(record_id="COST-A-1-CUSTODY")
    assert (line.cell_meaning("service_ancillary").display, line.value_of("cost_basis")) == (
        "£9.00",
        "Estimated",
    )


def test_money_in_is_not_mistaken_for_a_unit():
    result = load("Account,Period end,Money in (£),Money out (£)\nA-1,2025-06-30,5.00,1.00")
    assert read(result, "money_in", "movement") == ["5.00"]


def test_holdings_are_checked_against_a_total_that_came_in_its_own_file():
    assert load("Account,Valuation date,Total value\nA-1,2025-06-30,50.00").ok
    assert "do not match" in refusal(holdings("Holding,Value\nAlder,40.00"))
    assert holdings("Holding,Value\nAlder,50.00").counts["restated"] == 0
    assert load("Account,Valuation date,Total value\nA-1,2025-06-30,51.00").counts["withdrawn"] == 0


def test_units_on_a_line_of_their_own_belong_to_the_header():
    result = holdings("Holding,Units,Price,Value\n,,(pence),£\nAlder,2,470.00,9.40")
    assert read(result, "price") == ["4.70"]


def test_a_total_row_may_add_up_every_column():
    file = "Holding,Units,Price,Value,Currency\nAlder,1,2,2,EUR\nBirch,3,4,12,EUR\nTotal,4,6,14,"
    assert totals(holdings(file))[2] == ["14"]


def test_a_total_of_the_units_alone_is_no_total_value():
    assert totals(holdings("Holding,Units,Value\nAlder,7,2.00\nTotal,7,"))[2] == ["2.00"]


def test_each_section_may_call_its_subtotal_a_total():
    file = "Holding,Units,Value\nAlder,1,2.00\nTotal,,2.00\nBirch,1,5.00\nTotal,,5.00"
    assert totals(holdings(file))[2] == ["7.00"]
    assert "do not match" in refusal(holdings(file + "\nGain,,1.00"))


def test_an_unfamiliar_name_for_the_total_is_not_counted_as_a_position():
    file = "Holding,Units,Value\nAlder,1,2.00\nBirch,1,5.00\nEverything,,7.00"
    assert "what is this row?" in refusal(holdings(file))


def test_a_label_may_follow_its_value():
    assert totals(holdings("3.00,Total cash:\nHolding,Units,Value\nAlder,1,2.00"))[1] == ["3.00"]


def test_a_column_that_repeats_the_wrapper_is_not_the_holdings_name():
    file = "Product,Name,Value\nISA,Alder,1.00\nISA,Birch,2.00"
    assert read(holdings(file), "holding") == ["Alder", "Birch"]


def test_a_file_of_transactions_alone_is_not_read_as_holdings():
    file = "Trade date,Description,Quantity,Value (£)\n2025-01-02,Alder,1,2.00"
    assert "looks like transactions" in refusal(holdings(file))


def test_a_footnote_mark_is_no_part_of_a_name():
    assert read(holdings("Holding,Value\nAlder Inc *R *1,1.00"), "holding") == ["Alder Inc"]


def test_only_a_position_with_no_class_of_its_own_waits_to_be_classified():
    holdings("Holding,Asset class,Value\nAlder,Bonds,1.00\nBirch,,2.00")
    assert Record.objects.exclude(instrument="").get().value_of("holding") == "Birch"


def test_a_new_household_takes_the_address_that_its_members_share():
    load("Client ID,Name,Household,Address\nC1,Ann Roe,H1,1 Elm Row\nC2,Bo Roe,H1,1 Elm Row")
    assert Record.objects.get(client__reference="H1").value_of("address") == "1 Elm Row"
