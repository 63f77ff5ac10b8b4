"""What an import changes: restatement, succession, owners, layouts, staging and undo."""

import json
from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from sources import tasks
from sources.cells import Cell
from sources.importing import Options, import_file
from sources.importing.jobs import advance
from sources.importing.store import queueing
from sources.models import Account, AuditEvent, Client, Import, Layout, Record
from sources.models.audit import vouch
from sources.models.imports import Turn
from tests.sources.conftest import DAY, extract, holdings, load, read, refusal

pytestmark = pytest.mark.django_db
ANSWERS = {
    "_source_id": "advice-factfind",
    "responses": [
        {
            "record_id": "F-1",
            "client_id": "CL-9",
            "field": "time_horizon_years",
            "value": 9,
            "captured": "2025-05-01",
        }
    ],
}


def changes(result):
    assert result.ok, result.problems
    return {name: count for name, count in result.counts.items() if count}


def value(record_id):
    return Record.objects.current().get(record_id=record_id).value_of("value")


def undo(batch, admin):
    batch.ask_to_undo(batch.revision, "Wrong file", by=admin)
    advance(batch.pk)
    batch.refresh_from_db()


@pytest.mark.parametrize("files", [(extract(), ANSWERS), (ANSWERS, extract())])
def test_json_files_create_the_clients_and_accounts_that_they_name_in_any_order(files):
    assert all(load(file).ok for file in files)
    client = Client.objects.get()
    assert (client.name, client.accounts.get().reference) == ("Tove Aran", "PF-9")
    answer = client.records.get(kind="response").cells["value"]
    assert (answer.meaning, answer.display) == ("time_horizon", "9 years")
    assert Record.objects.get(record_id="V-9").positions.count() == 2


def test_json_figures_keep_their_digits():
    file = json.dumps(extract()).replace("600", "599.90").replace("400", "400.10")
    assert read(load(file), "value") == ["599.90", "400.10"]


def test_positions_nested_in_an_account_belong_to_it(owner):
    account = {
        "accountId": "A-1",
        "holdings": [{"name": "Alder", "value": {"amount": 5, "currency": "EUR"}}],
    }
    assert load({"asOf": "2025-06-30", "data": {"accounts": [account]}}).ok
    assert (
        Record.objects.get(kind="position", account__reference="A-1").cell_meaning("value").display
        == "€5.00"
    )


def test_the_same_content_again_changes_nothing():
    load(extract())
    assert changes(load(extract())) == {"unchanged": 4}
    assert (Record.history.count(), Import.objects.count()) == (4, 1)


def test_a_later_date_succeeds_and_the_same_date_restates():
    load(extract())
    assert changes(load(extract("2025-07-31", 600, (500,)))) == {"new": 3}
    assert changes(load(extract(total=800, values=(700,)))) == {
        "unchanged": 1,
        "restated": 2,
        "withdrawn": 1,
    }
    versions = Record.objects.get(record_id="P-1", as_of=DAY).history.order_by("version")
    assert [(v.history_type, v.value_of("value")) for v in versions] == [("+", "600"), ("~", "700")]
    assert Record.objects.get(record_id="P-2").withdrawn


def test_the_audit_log_vouches_for_each_version_as_it_was_written(admin):
    load(extract(), by=admin)
    undo(load(extract(total=800, values=(700,)), by=admin).import_, admin)
    vouchers = [
        v for e in AuditEvent.objects.all() for v in e.vouchers if "Historical" in v["table"]
    ]
    vouched = []
    for voucher in vouchers:
        pks = [pk for first, last in voucher["ids"] for pk in range(first, last + 1)]
        assert vouch(Record.history.filter(pk__in=pks)) == voucher
        vouched += pks
    assert sorted(vouched) == sorted(Record.history.values_list("pk", flat=True))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f["positions"][1].update(record_id="P-1"), "positions[1]: duplicate record id"),
        (lambda f: f["positions"][1].update(value_gbp="lots"), "positions[1], “value_gbp”"),
        (lambda f: f["positions"][1].update(portfolio_id="PF-0"), "positions[1]: unknown account"),
        (lambda f: f.update(_source_id="rumour"), "Unknown source “rumour”"),
        (lambda f: f.update(_source_id="advice-factfind"), "not authoritative for position"),
        (lambda f: f.update(_source_id="adviser-statements"), "Statements cannot be imported"),
        (lambda f: f.update(statements=[{"statement": "Buy"}]), "Statements cannot be imported"),
        (lambda f: f.update(_as_of="soon"), "_as_of: “soon” is not a date"),
    ],
)
def test_one_fault_stores_nothing_and_names_its_place(change, message):
    change(file := extract())
    assert message in refusal(load(file))
    assert not any(model.with_staged.exists() for model in (Record, Client, Account))


def test_ids_survive_sorting_even_with_two_rows_of_one_ticker(owner):
    rows = ["AAA,Alder,1.00", "AAA,Alder,2.00", ",Birch fund,3.00"]
    assert changes(holdings("\n".join(["Ticker,Name,Value", *rows]))) == {"new": 4}
    assert changes(holdings("\n".join(["Ticker,Name,Value", *rows[::-1]]))) == {"unchanged": 4}


def test_an_import_asks_before_it_undoes_a_correction(admin):
    load(extract())
    Record.objects.get(record_id="P-1").restate(
        [Cell("value_gbp", "601", "601", "value", "GBP")], "Typo", by=admin
    )
    assert "would undo that" in refusal(load(extract()))
    assert load(extract(), answers={"corrections": "keep"}).ok
    assert value("P-1") == "601"
    assert load(extract(), answers={"corrections": "overwrite"}).ok
    assert value("P-1") == "600"


def test_an_account_that_is_someone_elses_is_a_question(owner):
    Client.objects.create(reference="CL-2")
    file = "Holding,Value\nAlder,1.00"
    assert "A-1 belongs to CL-1, not CL-2" in refusal(holdings(file, client="CL-2"))
    assert holdings(file, client="CL-2", answers={"owners": "add"}).ok
    assert Account.objects.get().owners.count() == 2


def test_a_file_cannot_be_filed_under_another_known_account_or_client(owner):
    load(extract())
    assert "about PF-9" in refusal(holdings("Account,Holding,Value\nPF-9,Alder,1.00"))
    assert "about CL-9" in refusal(load("Client,Risk profile\nCL-9,Bold", client="CL-1", as_of=DAY))
    assert "Unknown client" in refusal(holdings("Holding,Value\nAlder,1.00", client="CL-0"))


def test_unknown_clients_and_accounts_are_confirmed_together():
    file = "Client ID,Name,Account,Fund,Value (€)\nC1,Ann Roe,X1,Alder,1\nC2,Bo Lin,X2,Alder,2"
    assert "account X2 of C2" in refusal(load(file, as_of=DAY))
    assert load(file, as_of=DAY, answers={"unknown": "create"}).ok
    client = Client.objects.get(accounts__reference="X2", accounts__currency="EUR")
    assert client.records.get(kind="client").value_of("name") == "Bo Lin"


CLIENTS = (
    "Client ID,First name,Surname,Household,Account,Wrapper,Adviser\n"
    "C1,Ann,Roe,H1,J1,GIA,adviser@example.test\nC2,Bo,Roe,H1,J1,GIA,{}"
)


def test_a_list_of_clients_makes_households_joint_accounts_and_assignments(adviser):
    assert load(CLIENTS.format("Ada Voss")).ok
    assert {str(c) for c in Account.objects.get().owners.all()} == {"Ann Roe", "Bo Roe"}
    assert set(adviser.clients.values_list("reference", flat=True)) >= {"C1", "C2"}
    assert Client.objects.get(is_household=True).records.get().value_of("name") == "H1"
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert changes(load(CLIENTS.format("Ada Voss"))) == {"unchanged": 2}


def test_a_column_assigns_advisers_to_known_clients_until_it_is_undone(owner, adviser, admin):
    result = load("Account,Client,Adviser,Holding,Value\nA-1,Nia Prosser,adviser,Oak,1", as_of=DAY)
    assert owner.advisers.get() == adviser
    undo(result.import_, admin)
    assert not owner.advisers.exists()


def test_a_file_makes_nobody_an_adviser(adviser, reviewer):
    assert "“reviewer”" in refusal(load(CLIENTS.format("reviewer")))
    assert load(CLIENTS.format("reviewer"), answers={"advisers": "skip"}).ok
    assert {client.reference for client in Client.objects.advised_by(adviser)} == {"C1"}
    assert not reviewer.clients.exists()


@pytest.fixture
def layout(owner):
    answers = {
        "column:Thing": "holding",
        "column:Net": "value",
        "column:Value": "none",
        "decimal": "comma",
    }
    headers = ["Thing", "Net", "Value", "Memo", "Desk"]
    Layout.objects.create(
        name="Acme",
        source_id="custodian-extract",
        kind="position",
        headers=headers,
        answers=answers,
    )


def test_a_layout_follows_its_columns_by_name(layout):
    file = "Value;Memo;Extra;Net;Desk;Thing\n9;x;y;1.250;z;Alder"
    assert read(holdings(file), "value") == ["1250"]


@pytest.mark.parametrize("name", ["", "Acme"])
def test_a_layouts_renamed_column_is_a_question(layout, name):
    file = "Thing;Clean;Value;Memo;Desk\nAlder;5;9;x;z"
    assert "“Net” is not in this file" in refusal(holdings(file, layout=name))
    assert read(holdings(file, layout=name, answers={"meaning:value": "Clean"}), "value") == ["5"]


def test_undo_puts_back_what_changed_and_withdraws_what_was_added(admin):
    first = load(extract()).import_
    second = load(extract(total=106, values=(1, 2, 3))).import_
    undo(first, admin)
    assert (first.state, value("P-1")) == ("stored", "1")
    assert f"import {second.pk}" in first.report["notice"]
    undo(second, admin)
    assert (value("P-1"), Record.objects.get(record_id="P-3").withdrawn) == ("600", True)
    undo(first, admin)
    assert not Record.objects.current().exists()
    assert changes(load(extract())) == {"restated": 4}


def test_undo_gives_an_account_back_to_its_owner(owner, admin):
    result = load("Client ID,Name,Account\nCL-2,Bo Lin,A-1", answers={"owners": "replace"})
    assert Account.objects.get().owners.get().name == "Bo Lin"
    undo(result.import_, admin)
    assert Account.objects.get().owners.get() == owner


def with_progress(file, progress):
    return import_file(json.dumps(file).encode(), "file.json", Options(), progress=progress)


def test_staged_rows_are_invisible_until_they_are_all_published():
    seen = []

    def look(done, total):
        seen.append(
            [m.objects.count() for m in (Record, Client, Account)] + [Record.with_staged.count()]
        )

    with_progress(extract(), look)
    assert seen == [[0, 0, 0, 2], [0, 0, 0, 4]]
    assert Record.objects.count() == 4


def test_a_correction_made_during_an_import_is_not_overwritten(admin):
    load(extract())

    def correct(done, total):
        Record.objects.get(record_id="P-1").restate(
            [Cell.typed("holding", "Oak")], "Named", by=admin
        )

    assert "Someone changed P-1" in refusal(with_progress(extract(values=(1, 2, 997)), correct))
    assert (value("P-1"), Record.with_staged.count()) == ("600", 4)


def test_the_sweep_clears_what_a_killed_import_had_staged(monkeypatch):
    def die(done, total):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(queueing.WritingTurn, "give_up", lambda turn: None)
        with_progress(extract(), die)
    tasks.sweep()
    assert Record.with_staged.exists()
    Turn.objects.update(touched=timezone.now() - tasks.STALLED)
    tasks.sweep()
    assert not any(
        rows.exists() for rows in (Record.with_staged, Client.with_staged, Record.history)
    )
    assert load(extract()).ok


def test_the_command_prints_the_same_records_on_a_dry_run_and_stores_none(tmp_path, capsys):
    (path := tmp_path / "extract.json").write_text(json.dumps(extract()))
    call_command("import_records", path, "--json", "--dry-run")
    dry = json.loads(capsys.readouterr().out)
    assert not Record.objects.exists()
    call_command("import_records", path, "--json")
    assert json.loads(capsys.readouterr().out) == dry
    cell = {"name": "value_gbp", "meaning": "value", "value": "400", "unit": "GBP"}
    assert (dry["ok"], dry["records"][-1]["cells"][-1], Record.objects.count()) == (True, cell, 4)


@pytest.mark.parametrize("arguments", [["absent.csv"], [__file__], [__file__, "--as-of", "soon"]])
def test_the_command_exits_with_one_and_its_problems(arguments, capsys):
    with pytest.raises(SystemExit, match="1"):
        call_command("import_records", *arguments, "--json")
    printed = json.loads(capsys.readouterr().out)
    assert (printed["ok"], bool(printed["problems"])) == (False, True)
