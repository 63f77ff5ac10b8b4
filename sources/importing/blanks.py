"""An empty spreadsheet for each kind of table, with headers that need no questions."""

from io import BytesIO

from xlsxwriter import Workbook

from sources.importing.costs import LINES
from sources.importing.rows import ANSWERS
from sources.vocabulary import label_of, type_of

PERIOD = ["account", "period_start", "period_end", "currency"]
BLANKS = {
    "client": [
        "client",
        "name",
        "address",
        "household",
        "household_name",
        "adviser",
        "account",
        "account_label",
        "provider",
        "wrapper",
        "currency",
    ],
    "position": [
        "account",
        "as_of",
        "holding",
        "code",
        "asset_class",
        "quantity",
        "price",
        "value",
        "currency",
    ],
    "valuation": ["account", "valuation_date", "total_value", "cash", "currency"],
    "charge": ["account", "as_of", "ongoing_charge", "advice_fee", "charge_basis"],
    "cost": [
        *PERIOD,
        "base_value",
        "base_method",
        *LINES,
        "third_party",
        "total_cost",
        "cost_basis",
    ],
    "movement": [*PERIOD, "money_in", "money_out", "return", "gross_return"],
    "response": ["client", "as_of", *ANSWERS],
    "instrument": ["code", "holding", "asset_class"],
    "wording": [
        "record_id",
        "version",
        "wording",
        "effective_from",
        "effective_to",
        "topic",
        "conditions",
        "paired_drawback",
    ],
}
# Text columns are formatted as text, or Excel would drop a reference's leading zeros.
FORMATS = {"text": "@", "date": "yyyy-mm-dd", "money": "#,##0.00"}
SUFFIXES = {"percent": " (%)", "years": " (years)"}


def blank_workbook(kind: str) -> bytes:
    stream = BytesIO()
    with Workbook(stream, {"in_memory": True}) as workbook:
        sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for index, meaning in enumerate(BLANKS[kind]):
            header = label_of(meaning) + SUFFIXES.get(type_of(meaning), "")
            style = workbook.add_format({"num_format": FORMATS.get(type_of(meaning), "General")})
            sheet.set_column(index, index, max(len(header) + 3, 14), style)
            sheet.write_string(0, index, header, bold)
    return stream.getvalue()
