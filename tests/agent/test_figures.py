import pytest

from agent.figures import figures_in, marked

RESULT = {"fields": [{"value": "£486,210.44"}, {"value": "11.90%"}, "15 years", "2026-08-29"]}


@pytest.mark.parametrize(
    ("words", "unverified"),
    [
        ("The total is £486,210.44, or 486210.44.", []),
        ("Property is 11.9% (11.9 per cent) at 29 August 2026.", []),
        ("1. One thing\n2. Another", []),
        ("The total is £900,000.", ["£900,000"]),
        ("It is about 12% and £486,210.", ["12%", "£486,210"]),
        ("She pays £15 and 15% over 15 years.", ["£15", "15%"]),
        ("It is $486,210.44 or -£486,210.44.", ["$486,210.44", "-£486,210.44"]),
        ("That is £15k, or 15 million.", ["£15k", "15 million"]),
        ("It is now nine hundred thousand pounds.", ["nine hundred thousand pounds"]),
        ("About half a million, up twelve per cent.", ["half a million", "twelve per cent"]),
        ("It is ９００.", ["９００"]),
    ],
)
def test_a_figure_that_no_result_holds_is_marked(words, unverified):
    pieces = marked(words, set(figures_in(RESULT)))
    assert [text for text, is_unverified in pieces if is_unverified] == unverified
    assert "".join(text for text, _ in pieces) == words
