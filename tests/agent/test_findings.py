import pytest

from tests.agent.server import Says, calls

WORDS = "This balanced mix remains well suited to Anna, who has many years before she retires."
OTHER = (
    "We spoke at length about her plans, and about the house that she hopes to buy one day. " * 3
)


def flagged(document):
    return [f.fields for f in document.findings() if f.check == "repeats_the_chat"]


@pytest.mark.parametrize(
    ("statement", "is_flagged"),
    [
        (WORDS, True),
        (WORDS.upper().replace("MANY", "SEVERAL"), True),
        (OTHER + WORDS, True),
        (
            "Anna has many years before her pension starts, so a fall would not change her plans.",
            False,
        ),
        ("Fine.", False),
    ],
)
def test_a_statement_that_is_copied_from_the_chat_reaches_the_reviewer(
    server, annual, ask, me, statement, is_flagged
):
    server.will(Says(f"You could say: {WORDS}"))
    ask(annual, "Write me a reason")
    annual.write_statements({"reason@ISA-A": statement}, by=me)
    assert flagged(annual) == [["reason@ISA-A"]] * is_flagged


def test_words_that_the_assistant_only_read_back_are_the_advisers(server, annual, ask, me):
    annual.write_statements({"reason@ISA-A": WORDS, "reason@ISA-B": OTHER}, by=me)
    server.will(Says(OTHER), calls("list_document_fields"), Says(WORDS))
    ask(annual, f"Is this clear? {OTHER}"), ask(annual, "What is my reason for Anna?")
    assert flagged(annual) == []
