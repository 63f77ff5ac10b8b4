"""The one gate, by way of the export views."""

import subprocess

import pytest
from django.core.files.storage import default_storage

from documents.actors import Actor
from documents.models import Document, Export
from sources.models import AuditEvent
from tests.factories import (
    CUSTODIAN,
    LIBRARY,
    advise,
    days_ago,
    find,
    make_account,
    make_draft,
    make_period,
    make_person,
    make_valuation,
    record,
    restate,
)
from tests.plumbing.programs import needs
from tests.reviews.factories import advise_and_issue, approve, issue, refused, submit

VALUATION = f"VAL-PF-1-{days_ago(10)}"


@pytest.fixture
def get(client, adviser, draft):
    client.force_login(adviser)
    return lambda name="export.md": client.get(f"/documents/{draft.reference}/{name}")


def assert_refused(response, *words):
    assert response.status_code == 409
    assert [word for word in words if word not in response.text] == []


def test_no_file_leaves_before_approval(get, draft):
    assert_refused(get(), "approval_required")
    submit(draft)
    assert_refused(get("export.pdf?copy=file"), "approval_required")
    assert not Export.objects.exists()
    assert AuditEvent.objects.filter(action="refused").count() == 2


def test_the_file_that_leaves_is_the_text_that_was_approved(get, draft, reviewer):
    text = draft.render_markdown()
    approve(draft, reviewer)
    assert get("export.md?copy=file").text == text
    assert "## Provenance" in get().text
    assert "## Revision history" not in get().text


def test_the_first_client_copy_issues_the_document_and_each_download_is_logged(
    get, draft, reviewer
):
    approve(draft, reviewer)
    get("export.md?copy=file")
    assert Document.objects.get().state == "approved"
    get(), get()
    assert Document.objects.get().state == "issued"
    actions = list(AuditEvent.objects.values_list("action", flat=True))
    assert (actions.count("issued"), actions.count("exported")) == (1, 3)


def test_with_no_worker_the_view_makes_the_pdf_once(get, draft, reviewer):
    review = approve(draft, reviewer)
    first = get("export.pdf")
    assert first["Content-Disposition"].endswith('-v1-client-copy.pdf"')
    assert get("export.pdf").content == first.content
    assert Export.objects.filter(format="pdf").count() == 1
    command = [needs("pdftotext"), "-layout", "-", "-"]
    text = subprocess.run(command, input=first.content, capture_output=True).stdout.decode()
    for words in ("£312,500.50", "Rhea Stone", review.digest, "Page 1 of"):
        assert words in text


def test_a_restated_total_closes_the_gate_and_names_both_figures(get, draft, reviewer):
    issue(draft, reviewer)
    restate(VALUATION, total_value="911000.00")
    for name in ("export.md", "export.pdf", "export.md?copy=file"):
        assert_refused(get(name), "provenance_broken", "total_value", "£312,500.50", "£911,000.00")


def test_an_approved_copy_is_not_previewed_once_its_account_is_anothers(
    get, client, draft, reviewer, customer
):
    issue(draft, reviewer)
    preview = f"{draft.get_absolute_url()}preview/"
    assert "312,500.50" in client.get(preview).text
    customer.accounts.get().owners.set([make_person("CL-2", "Owen Pryce")])
    assert "312,500.50" not in client.get(preview).text


def test_a_file_copy_whose_history_holds_anothers_figure_stays_in(
    get, client, draft, reviewer, customer, me
):
    other = make_account("PF-9", customer, cash="477000.00")
    for account in ("PF-9", "PF-1"):
        draft.use_valuation(CUSTODIAN, f"VAL-{account}-{days_ago(10)}", "wrong_record", by=me)
    approve(draft, reviewer)
    url = draft.get_absolute_url()
    assert "777,000.00" in client.get(f"{url}export.md?copy=file").text
    other.owners.set([make_person("CL-2", "Owen Pryce")])
    assert_refused(client.get(f"{url}export.md?copy=file"), "provenance_broken")
    assert "777,000.00" not in client.get(f"{url}preview/?copy=file").text
    with refused("provenance_broken"):
        draft.render_markdown()
    assert client.get(f"{url}export.md").status_code == 200
    draft.reopen(by=me)
    approve(draft, reviewer)
    assert b"777,000.00" not in draft.export("file", "md", by=me).content


def test_citations_are_checked_before_the_approval(get):
    restate(VALUATION, total_value="911000.00")
    assert_refused(get(), "provenance_broken")


def test_a_succession_does_not_stop_what_was_issued(get, draft, reviewer, customer):
    issue(draft, reviewer)
    make_valuation(customer.accounts.get(), as_of=days_ago(1), cash="1.00")
    record(LIBRARY, "DISC-RISK-001", "wording", as_of=days_ago(1), wording="New words.")
    assert get().status_code == 200


def test_a_finding_that_is_new_since_approval_is_accepted_without_reopening(
    get, draft, reviewer, customer
):
    review = approve(draft, reviewer)
    make_valuation(customer.accounts.get(), as_of=days_ago(1))
    assert_refused(get(), "findings_unresolved")
    [finding] = draft.findings()
    review.accept(review.digest, finding.id, "The values are the same.", by=Actor(reviewer))
    assert get().status_code == 200


def test_a_new_finding_holds_back_the_client_copy_and_not_the_file_copy(
    draft, reviewer, customer, me
):
    approve(draft, reviewer)
    make_valuation(customer.accounts.get(), as_of=days_ago(1), cash="1.00")
    with refused("findings_unresolved"):
        draft.export("client", "md", by=me)
    assert b"Revision history" in draft.export("file", "md", by=me).content


def test_wording_succeeded_before_issue_blocks_it(get, draft, reviewer):
    approve(draft, reviewer)
    record(LIBRARY, "DISC-RISK-001", "wording", as_of=days_ago(1), wording="New words.")
    assert_refused(get(), "findings_unresolved", "newer wording")


def test_altered_or_missing_bytes_are_refused_and_never_made_again(get, draft, reviewer):
    export = Export.objects.make(approve(draft, reviewer), "client", "md")
    with default_storage.open(export.path, "ab") as file:
        file.write(b" ")
    assert_refused(get(), "stored_copy_altered")
    default_storage.delete(export.path)
    assert_refused(get(), "stored_copy_altered", "is missing")
    assert Document.objects.get().state == "approved"


def test_another_adviser_finds_no_such_document(get, client, draft, reviewer, colleague, admin):
    approve(draft, reviewer)
    for stranger in (colleague, admin):
        client.force_login(stranger)
        assert get().status_code == 404


def test_a_head_request_or_an_unknown_copy_issues_nothing(get, client, draft, reviewer):
    approve(draft, reviewer)
    assert client.head(f"/documents/{draft.reference}/export.md").status_code == 405
    assert get("export.md?copy=other").status_code == 404
    assert Document.objects.get().state == "approved"


def test_withdrawing_last_years_record_stops_a_review_that_prints_it(
    adviser, customer, reviewer, me
):
    account = customer.accounts.get()
    make_period(account)
    advise_and_issue(make_draft(adviser, customer, "annual-review", as_at=days_ago(9)), reviewer)
    make_valuation(account, as_of=days_ago(1))
    make_period(account, as_of=days_ago(1))
    this_year = advise(make_draft(adviser, customer, "annual-review"), adviser)
    approve(this_year, reviewer)
    find(VALUATION).withdraw("It was another account’s.", by=None)
    with refused("provenance_broken") as caught:
        this_year.export("client", "md", by=me)
    assert "opening_value@PF-1" in caught.value.fields
