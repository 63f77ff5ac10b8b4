"""Each of the importer's stages gives a value, and those before the last need no database."""

from datetime import date

from sources.importing.columns import understand
from sources.importing.dialogue import Dialogue, Options
from sources.importing.formats import open_file
from sources.importing.known import KnownAccount
from sources.importing.records import draft_records

FILE = b"Account,Holding,Value\nA-1,Alder World Index,1175.00\nA-1,Cash,25.00\n"


class OneAccount:
    def sources(self):
        return {"custodian-extract": ["valuation", "position"]}

    def facts(self):
        return []

    def layouts(self):
        return []

    def clients(self, references):
        return {}

    def accounts(self, references):
        return {"A-1": KnownAccount(1, "GBP", [])}

    def valuations(self, wanted):
        return {}

    def longest(self, party, detail):
        return 60


def test_a_file_becomes_draft_records_with_no_database():
    known, given = OneAccount(), Dialogue(Options(as_of=date(2025, 6, 30)))
    understood = understand(open_file(FILE, "holdings.csv", given), known)
    drafted = draft_records(understood, known)
    position, valuation = drafted.drafts
    assert valuation.record_id == "VAL-2025-06-30-A-1"
    assert (position.cells["Value"].value, valuation.cells["total_value"].value) == (
        "1175.00",
        "1200.00",
    )
    # What a stage has to say stays out of the values that it was given.
    assert (given.roles, understood.dialogue.roles) == ({}, {"header": 1})
    assert drafted.dialogue.roles == {"header": 1, "position": 1, "cash": 1}
