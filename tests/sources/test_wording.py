import pytest
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.html import escape

from sources.cells import Cell
from sources.models import Proposal, Record
from tests.sources.conftest import load

pytestmark = pytest.mark.django_db
LIBRARY = {
    "_source_id": "disclosure-library",
    "disclosures": [
        {"record_id": "W-1", "version": "1.0", "approved": "2025-01-09", "text": "Values can fall."}
    ],
}


def propose(text, by):
    cells = [Cell.typed("wording", text)]
    return Proposal.objects.propose(
        source_id="disclosure-library", record_id="W-1", cells=cells, by=by
    )


def test_only_the_command_line_trusts_a_files_own_approval_date(admin):
    assert load(LIBRARY, by=admin, trust=False).counts["proposed"] == 1
    assert load(LIBRARY, by=admin, trust=False).counts["unchanged"] == 1
    assert (Record.objects.exists(), Proposal.objects.get().value_of("approved")) == (False, None)
    load(LIBRARY)
    assert str(Record.objects.get().as_of) == "2025-01-09"


def test_wording_with_no_approval_date_waits_even_on_the_command_line():
    assert load("Record id,Text\nW-2,Values can fall.").counts["proposed"] == 1


def test_wording_is_approved_by_compliance_and_never_by_its_author(admin, reviewer):
    proposal = propose("Mine.", by=reviewer)
    for approver in (reviewer, admin):
        with pytest.raises(PermissionDenied):
            proposal.approve("none", by=approver)
    assert not Record.objects.exists()
    admin.groups.add(Group.objects.get(name="Compliance"))
    assert proposal.approve("none", by=admin).value_of("wording") == "Mine."
    with pytest.raises(ValidationError, match="already approved"):
        proposal.approve("none", by=admin)


def test_an_approver_must_have_seen_the_version_that_is_replaced(admin, reviewer):
    first, second = propose("One.", by=admin), propose("Two.", by=admin)
    first.approve("none", by=reviewer)
    with pytest.raises(ValidationError, match="Another version"):
        second.approve("none", by=reviewer)


def test_a_new_version_shows_its_difference_and_succeeds_the_old(client, admin, reviewer):
    load(LIBRARY)
    old = Record.objects.get()
    client.force_login(admin)
    typed = {"wording": "Values can <b>rise</b>.", "version": "1.1", "effective_from": "2030-01-01"}
    url = client.post(f"/wording/{old.pk}/propose/", typed).url
    assert client.get(f"/records/{old.pk}/change/").status_code == 404
    client.force_login(reviewer)
    page = client.get(url)
    assert "Values can<del> fall.</del><ins> &lt;b&gt;rise&lt;/b&gt;.</ins>" in page.text
    decision = {"compared_with": page.context["form"]["compared_with"].value()}
    assert "Say what needs to change" in client.post(url, decision).text
    assert (
        "In effect from 1 January 2030"
        in client.post(url, decision | {"approve": ""}, follow=True).text
    )
    assert [r.cells["text"].value for r in Record.objects.order_by("as_of")] == [
        "Values can fall.",
        typed["wording"],
    ]
    assert "Succeeded" in client.get(f"/wording/{old.pk}/").text


def test_returned_wording_goes_back_to_its_author_with_the_comment(client, admin, reviewer):
    proposal = propose("Vague.", by=admin)
    proposal.send_back("Say how far.", by=reviewer)
    client.force_login(admin)
    assert "Returned" in client.get("/wording/").text
    assert "Say how far." in client.get(f"/wording/proposals/{proposal.pk}/").text
    assert "Vague." in client.get(f"/wording/proposals/{proposal.pk}/again/").text


def test_the_samples_load_in_one_step_and_compliance_approves_those_ticked(client, admin, reviewer):
    client.force_login(admin)
    assert not client.post("/wording/sample/", follow=True).context["may_approve"]
    assert not Record.objects.exists()
    client.force_login(reviewer)
    first, second, *rest = Proposal.objects.order_by("pk")
    assert escape(first.value_of("wording")) in client.get("/wording/").text
    ticked = {"approve": [f"{first.pk}:none", f"{second.pk}:1.1"]}
    assert "Another version" in client.post("/wording/approve/", ticked, follow=True).text
    assert Record.objects.get().record_id == first.record_id
    assert Proposal.objects.waiting().count() == len(rest) + 1
