"""Values that are seldom right, and time horizons in words."""

import pytest

from sources.cells import Cell
from sources.doubts import doubts_about
from sources.importing import read_horizon
from sources.models import Setting
from tests.factories import days_ago

USUAL = {"CITEBOUND_CHARGE_MAX_PERCENT": 5}


def doubted(**values):
    cells = [Cell.typed(meaning, value, "GBP") for meaning, value in values.items()]
    return [(doubt.meaning, doubt.possible) for doubt in doubts_about(cells, USUAL)]


@pytest.mark.parametrize(
    ("meaning", "value", "possible"),
    [
        ("advice_fee", "5.01", True),
        ("advice_fee", "99.99", True),
        ("ongoing_charge", "100", False),
        ("ongoing_charge", "-0.1", True),
        ("total_value", "-0.01", True),
        ("money_out", "-1", True),
        ("third_party", "-1", True),
        ("return", "-100.1", False),
        ("time_horizon", "-1", False),
        ("time_horizon", "101", False),
        ("valuation_date", days_ago(-1), False),
        ("period_start", "2062-01-01", False),
    ],
)
def test_an_odd_value_is_doubted_and_only_some_can_be_true(meaning, value, possible):
    assert doubted(**{meaning: value}) == [(meaning, possible)]


@pytest.mark.parametrize(
    "values",
    [
        {"advice_fee": "5", "ongoing_charge": "0"},
        {"total_value": "0", "cash": "-20", "value": "-5"},
        {"total_value": "100.00", "cash": "100.01"},
        {"cash": "100"},
        {"return": "-100", "gross_return": "250"},
        {"time_horizon": "100", "as_of": days_ago(0), "effective_from": "2062-01-01"},
    ],
)
def test_an_ordinary_value_is_not_doubted(values):
    assert doubted(**values) == []


def test_cash_above_the_total_is_doubted_once_rounding_cannot_explain_it():
    assert doubted(total_value="100.00", cash="100.02") == [("cash", True)]


def test_a_missing_value_is_not_doubted():
    assert list(doubts_about([Cell("Fee", "n/a", None, "advice_fee")], USUAL)) == []


def test_the_firm_sets_the_usual_charge(db, settings):
    settings.CITEBOUND_CHARGE_MAX_PERCENT = 2.5
    [doubt] = doubts_about([Cell.typed("advice_fee", "3")], Setting.objects.in_force())
    assert doubt.text == "Advice fee is 3.00%, above the usual 2.5% a year."


@pytest.mark.parametrize(
    ("said", "years", "words"),
    [
        ("5-10", "5", "5-10 years"),
        ("5 – 10 yrs", "5", "5 – 10 yrs"),
        ("between 5 and 10 years", "5", "between 5 and 10 years"),
        ("  about   12 ", "12", "about 12 years"),
        ("about 1", "1", "about 1 year"),
        ("0.5 to 1", "0.5", "0.5 to 1 year"),
        ("10+", "10", "10+ years"),
        ("10 or more", "10", "10 years or more"),
        ("Long term (10+)", "10", "Long term (10+ years)"),
        ("under 5", "0", "under 5 years"),
        ("5 years or less", "0", "5 years or less"),
        ("18 months", "1.5", "18 months"),
        ("6-18 months", "0.5", "6-18 months"),
        ("7 mths", "0.58", "7 mths"),
        ("120 months", "10", "120 months"),
        ("18 months to 3 years", "1.5", "18 months to 3 years"),
        ("under 6 months", "0", "under 6 months"),
    ],
)
def test_a_horizon_in_words_gives_its_fewest_years_and_keeps_its_words(said, years, words):
    assert read_horizon(said) == (years, words)
    assert read_horizon(words) == (years, words)


@pytest.mark.parametrize(
    "said",
    [
        *("", "12", "12 years", "7.5", "-5", "10-5", "5-5", "18 months to 1 year", "2030-2035"),
        *("until I retire", "not 5-10", "5-10" + " years" * 12),
    ],
)
def test_a_plain_number_or_unclear_words_are_not_read_as_a_horizon_in_words(said):
    assert read_horizon(said) is None
