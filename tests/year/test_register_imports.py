"""The register read from a file. Today is 15 March 2027."""

import pytest

from documents.evidence.verify import Verification
from documents.models import Contact, ServiceTerms

FILE = """Our ongoing clients

Client ref;Name;Frequency;Annual fee;Last review;Invited;Declined;Notes
CL-1;Nia Prosser;Yearly;0,75%;20/02/2026;01/02/2027;;Rings on Fridays
CL-2;Owen Blake;6 months;£1.200,50;01/08/2026;;05/02/2027;
"""


def test_a_file_is_shown_first_and_entered_once(firm):
    firm.one_client()
    firm.take_on("CL-2", "Owen Blake")
    page = firm.upload(FILE.encode("cp1252"))
    assert "for £1,200.50 a year: 1 August 2026" in page.text
    assert "not read: Notes" in page.text
    assert not ServiceTerms.objects.exists()
    for _ in range(2):
        page.press("Enter these for 2 clients")
    assert (ServiceTerms.objects.count(), Contact.objects.count()) == (2, 4)
    assert "0.75% a year" in (rows := firm.register())["CL-1"]
    assert "20 Feb 2027 | OverdueInvited on 1 Feb 2027" in rows["CL-1"].replace(
        "Overdue ", "Overdue"
    )
    assert firm.owed("CL-2") == [("1 Feb 2027", "Declined"), ("1 Aug 2027", "Still to come")]
    assert "already holds all" in firm.upload(FILE).text
    assert (
        "already holds all" in firm.upload(firm.adviser.get("/register/services.xlsx").content).text
    )
    assert not list(Verification().problems())


def test_a_file_invents_no_missed_year_before_the_last_review(firm):
    firm.one_client()
    head = "Client,Interval,Fee,Service began,Last review,Invited\n"
    assert "No review was owed" in firm.upload(f"{head}CL-1,12,1%,,2026-06-01,2023-06-01").text
    firm.upload(f"{head}CL-1,12,1%,2015-01-01,2026-06-01,2026-05-01").press("Enter these")
    assert firm.owed() == [("1 Jun 2026", "Held"), ("1 Jun 2027", "Still to come")]


def test_a_file_says_which_terms_it_would_replace(due):
    page = due.upload("Client,Interval,Fee (%)\nCL-1,6,1\n")
    assert "In place of: A review every year, for 0.50% a year" in page.text
    assert "1 missed" in page.text
    page = due.upload("Client,Name,Interval,Fee\nCL-1,Owen Blake,6,1%\n")
    assert "CL-1 is Nia Prosser, and not “Owen Blake”" in page.text


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("CL-3,12,0.5%,", "none of your clients has the reference “CL-3”"),
        ("CL-404,12,0.5%,", "none of your clients has the reference “CL-404”"),
        ("CL-2,12,0.5,", "with its unit"),
        ("CL-2,0,0%,2026-06-01", "from 1 to 36 months"),
        ("CL-2,often,0.5%,", "interval in months"),
        ("CL-2,12,0.5%,31/02/2026", "“31/02/2026” is not a date in the calendar"),
        ("CL-2,12,0.5%,2030-01-01", "no later than today"),
        ("CL-1,6,0.5%,", "another interval or fee"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_stored(firm, colleague, row, said):
    firm.store(
        {
            "clients": [
                {"client_id": f"CL-{n}", "name": f"Client {n}", "adviser": adviser}
                for n, adviser in enumerate(["adviser", "adviser", "colleague"], 1)
            ]
        }
    )
    page = firm.upload(f"Client,Interval,Fee,Last review\nCL-1,12,0.5%,2026-05-01\n{row}\n")
    assert said in page.text
    assert "Row 3" in page.text
    assert not page.forms("Enter these")
