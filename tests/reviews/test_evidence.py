"""The evidence pack, checking a file, and the spreadsheets."""

import hashlib
import json
import subprocess
import zipfile
from io import BytesIO

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from documents.actors import Actor
from documents.output import pdf
from sources.importing import Options, import_file
from sources.models import AuditEvent, Client
from tests.factories import days_ago, find, make_client, make_draft, make_person, restate
from tests.plumbing.programs import needs
from tests.reviews.factories import approve, issue, submit


@pytest.fixture
def quick_pdfs(monkeypatch):
    """These tests are about which bytes go where, and test_pdf is about what is in them."""
    monkeypatch.setattr(pdf, "typeset", lambda review, copy: (f"%PDF {review} {copy}".encode(), ""))


@pytest.fixture
def get_pack(client, reviewer, quick_pdfs):
    def get(document):
        client.force_login(reviewer)
        response = client.get(reverse("documents:evidence", args=[document.reference]))
        return zipfile.ZipFile(BytesIO(response.content))

    return get


def everything_in(pack):
    return b"".join(map(pack.read, pack.namelist())).decode()


def test_a_pack_holds_each_issued_version_as_it_stood(get_pack, adviser, reviewer, me, tmp_path):
    document = make_draft(adviser, make_client(adviser, as_of=days_ago(120)))
    first, sent = issue(document, reviewer), document.export(by=me)
    restate("CHG-PF-1", ongoing_charge="0.45")
    document.reopen(by=me)
    document.take_new_values(by=me)
    issue(document, reviewer)
    document.reopen(by=me)
    approve(document, reviewer)

    get_pack(document).extractall(tmp_path)
    folder = tmp_path / document.reference
    subprocess.run([needs("sha256sum"), "--strict", "-c", "SHA256SUMS"], cwd=folder, check=True)
    assert sorted(each.name for each in folder.glob("version-*")) == ["version-1", "version-2"]
    assert (folder / "version-1" / sent.name).read_bytes() == sent.content
    frozen = (folder / "version-1/frozen.json").read_bytes()
    assert hashlib.sha256(frozen).hexdigest() == first.digest
    for version, charge in [(1, "0.35"), (2, "0.45")]:
        records = json.loads((folder / f"version-{version}/records.json").read_text())
        [cells] = [each["cells"] for each in records if each["record_id"] == "CHG-PF-1"]
        assert cells[0]["value"] == charge
    index = (folder / "index.html").read_text()
    for words in ("Version 1: superseded", "Rhea Stone", "Checked against the source."):
        assert words in index
    assert AuditEvent.objects.filter(action="evidence_downloaded", user=reviewer).count() == 1


def test_a_pack_holds_no_other_client_from_a_shared_file(get_pack, adviser, reviewer, customer):
    answers = [
        {"record_id": f"FF-{who}", "client_id": who, "objective": objective}
        for who, objective in [("CL-1", "Buy a boat."), ("CL-2", "Leave it all to the cats.")]
    ]
    make_person("CL-2", "Owen Pryce")
    extract = {"_source_id": "advice-factfind", "_as_of": str(days_ago(1)), "responses": answers}
    assert import_file(json.dumps(extract).encode(), "all.json", Options(), by=None).ok
    text = everything_in(get_pack(issue(make_draft(adviser, customer), reviewer).document))
    assert "Buy a boat." in text
    assert [words for words in ("cats", "CL-2", "Pryce") if words in text] == []


def test_a_record_that_became_another_clients_is_withheld(get_pack, draft, reviewer, client):
    review = issue(draft, reviewer)
    answer = find("FF-CL-1-objective")
    answer.client = make_person("CL-2", "Owen Pryce")
    answer.save_version("record_restated", by=None)
    records = get_pack(draft).read(f"{draft.reference}/version-1/records.json").decode()
    for text in (records, client.get(review.get_absolute_url()).text):
        assert "withheld" in text
        assert "Retire at 62" not in text


def test_a_pack_is_for_compliance_and_is_no_way_around_the_gate(client, draft, reviewer, adviser):
    approve(draft, reviewer)
    for user, status in [(adviser, 403), (reviewer, 409)]:
        client.force_login(user)
        assert client.get(f"/documents/{draft.reference}/evidence.zip").status_code == status


def test_checking_a_file_says_whether_it_is_ours_and_current(
    client, draft, me, reviewer, colleague, quick_pdfs
):
    def check(content, user=reviewer):
        client.force_login(user)
        upload = {"file": SimpleUploadedFile("sent.pdf", content)}
        return client.post(reverse("documents:check_file"), upload).text

    issue(draft, reviewer)
    sent = draft.export(by=me).content
    assert "it is current" in check(sent)
    assert "not a file that we exported" in check(sent + b" ")
    assert "empty" in check(b"")
    assert "Prosser" not in check(sent, colleague)
    restate("CHG-PF-1", ongoing_charge="0.45")
    assert "out of date.</strong> A record that it cites" in check(sent)
    draft.reopen(by=me)
    draft.take_new_values(by=me)
    issue(draft, reviewer)
    assert "Version 2 has been issued in its place" in check(sent)


def test_a_users_text_stays_text_in_both_spreadsheets(client, draft, reviewer):
    Client.objects.update(name="=1+1")
    reviewer.first_name, reviewer.last_name = "=SUM(A1)", ""
    reviewer.save()
    review = submit(draft)
    review.return_to_adviser(review.digest, "{=2+2}", by=Actor(reviewer))
    client.force_login(reviewer)
    for url, typed in [("/queue.xlsx?view=all", {"=1+1", "{=2+2}"}), ("/log.xlsx", {"=SUM(A1)"})]:
        sheet = openpyxl.load_workbook(BytesIO(client.get(url).content)).active
        cells = [cell for row in sheet for cell in row]
        assert typed <= {cell.value for cell in cells}
        assert "f" not in {cell.data_type for cell in cells}
