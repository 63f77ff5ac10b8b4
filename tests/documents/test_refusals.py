import re
from pathlib import Path

from documents.actors import Reason
from documents.refusals import Code

MANUAL = (Path(__file__).parents[2] / "docs" / "refusals.md").read_text()


def test_the_manual_lists_every_refusal_and_no_other():
    assert re.findall(r"^\| `(\w+)`", MANUAL, re.M) == list(Code)


def test_the_manual_lists_every_reason_and_no_other():
    assert re.findall(r"`(\w+)`", MANUAL.split("## Reasons")[1]) == Reason.values
