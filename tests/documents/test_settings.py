"""The firm's settings, from their page to what obeys them."""

from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from docsite.settings import findings
from documents.evidence.verify import Verification
from sources.models import AuditEvent, Setting
from sources.settable import LEAST_CHARGE, MOST_CHARGE, SETTABLE, TWO_FACTOR
from tests.factories import days_ago
from tests.plumbing.programs import ROOT
from tests.truth.office import Desk, Office, checks

AGE, LEEWAY = "CITEBOUND_VALUATION_MAX_DAYS", "CITEBOUND_DATE_TOLERANCE_DAYS"
MOVE = "CITEBOUND_VALUE_MOVE_MAX_PERCENT"


@pytest.fixture
def office(adviser, reviewer, admin):
    office = Office(adviser, reviewer, admin)
    office.one_client()
    return office


def page_of(user):
    return Desk(user).get("/settings/")


def save(user, values):
    return page_of(user).press("Save", **values)


def logged():
    events = AuditEvent.objects.filter(subject="settings").order_by("sequence")
    return [(each.data["setting"], each.data["before"], each.data["after"]) for each in events]


def reads_of_settings(action):
    with CaptureQueriesContext(connection) as captured:
        action()
    return sum("sources_setting" in each["sql"] for each in captured)


def test_every_threshold_can_be_set_and_its_default_is_within_its_bounds():
    numbers = {name for name, value in vars(findings).items() if isinstance(value, int | float)}
    assert numbers <= SETTABLE.keys()
    assert all(each.clean(each.default) == each.default for each in SETTABLE.values())


def test_the_manual_gives_each_setting_and_its_default():
    manual = (ROOT / "docs/settings.md").read_text()
    for each in SETTABLE.values():
        assert f"| {each.label} | `{each.name}` | {each.in_words(each.default)} |" in manual


def test_a_threshold_raises_a_finding_at_once_until_it_goes_back_to_its_default(office, reviewer):
    document = office.start()
    assert "valuation_old" not in checks(document)
    page = save(reviewer, {AGE: "3", LEEWAY: "0"})
    assert "“Oldest valuation” is now 3 days." in page.text
    assert "The firm’s limit is 3 days." in office.adviser.open(document).text
    assert reads_of_settings(document.findings) == 1

    page.press("Go back to the default")
    assert "valuation_old" not in checks(document)
    assert logged() == [(AGE, 90, 3), (LEEWAY, 7, 0), (AGE, 3, 90)]
    assert (
        "Leeway on dates · Before: 7 days · After: 0 days"
        in office.reviewer.get("/log/?q=settings").text
    )
    assert list(Verification().problems()) == []


def test_a_finding_keeps_its_id_while_its_thresholds_are_the_same(office, reviewer, settings):
    def ids():
        return [each.id for each in document.findings() if each.check == "charge_implausible"]

    document = office.start("suitability-record")
    save(reviewer, {LEAST_CHARGE: "1"})
    assert (first := ids())
    save(reviewer, {MOST_CHARGE: "4"})
    assert ids() != first
    save(reviewer, {MOST_CHARGE: "5.0"})
    assert ids() == first

    Setting.objects.all().delete()
    settings.CITEBOUND_CHARGE_MIN_PERCENT = 1.0  # As the environment gives it.
    assert ids() == first


def test_an_import_and_a_form_obey_the_page(office, reviewer):
    save(reviewer, {MOVE: "1", MOST_CHARGE: "0.4"})
    rows = f"Account,Date,Total value\nA-1,{days_ago(1)},103000.00\n"
    upload = SimpleUploadedFile("totals.csv", rows.encode())
    assert "far from the last one" in office.admin.post("/imports/", {"file": upload}).text
    page = office.entry_form("charge").press("Save", advice_fee="0.5")
    assert "above the usual 0.4% a year" in page.text

    def load():
        office.load({"charges": [{"account": "A-1", "advice_fee_pct": "1", "ocf_pct": "1"}]})

    assert reads_of_settings(load) == 1


def test_saving_what_is_already_so_logs_nothing(reviewer):
    page = page_of(reviewer)
    assert "nothing was changed" in page.press("Save", **{MOVE: "20.0"}).text
    for _ in range(2):
        assert "There is a problem" not in page.press("Save", **{MOVE: "12.5"}).text
    assert logged() == [(MOVE, 20, 12.5)]


def test_a_stale_page_undoes_nobodys_change(reviewer):
    stale = page_of(reviewer)
    save(reviewer, {AGE: "60", "CITEBOUND_REQUIRE_FILE_CHECK": "on"})
    page = stale.press("Save", **{AGE: "30", LEEWAY: "1"})
    assert "Someone changed “Oldest valuation” to 60 days" in page.text
    assert Setting.objects.value(LEEWAY) == 7
    stale.press("Save", **{LEEWAY: "1"})
    assert Setting.objects.in_force().stored == {
        AGE: 60,
        LEEWAY: 1,
        "CITEBOUND_REQUIRE_FILE_CHECK": True,
    }


@pytest.mark.parametrize("typed", ["", "soon", "0", "2.5", "1e9", "nan", "9" * 400])
def test_a_value_that_will_not_do_saves_nothing(reviewer, typed):
    page = save(reviewer, {AGE: typed, LEEWAY: "1"})
    assert "Give a whole number from 1 to 730." in page.text
    assert page.values_for("Save")[LEEWAY] == ["1"]
    assert logged() == []


def test_the_lowest_charge_stays_below_the_highest(reviewer):
    assert "must be below the highest, 5%" in save(reviewer, {LEAST_CHARGE: "6"}).text
    assert "Saved." in save(reviewer, {LEAST_CHARGE: "6", MOST_CHARGE: "7"}).text


def test_the_environment_wins_and_the_page_says_so(reviewer, monkeypatch, settings):
    before = save(reviewer, {AGE: "60"})
    monkeypatch.setenv(AGE, "45")
    setattr(settings, AGE, 45)
    assert Setting.objects.value(AGE) == 45
    page = page_of(reviewer)
    assert "45 daysThe server’s environment fixes this" in page.text
    assert AGE not in page.values_for("Save")
    assert "environment fixes “Oldest valuation”" in before.press("Save", **{AGE: "30"}).text


def test_each_role_sets_its_own_and_reads_the_others(admin, reviewer, adviser):
    assert page_of(adviser).status == 403
    assert "90 daysOnly Compliance can change this." in page_of(admin).text
    assert "OffOnly a source admin can change this." in page_of(reviewer).text
    assert save(admin, {AGE: "30", "seen": f'{{"{AGE}": 90}}'}).status == 403
    assert "nothing was saved" in save(reviewer, {"seen": "[1"}).text
    with pytest.raises(PermissionDenied):
        Setting.objects.change({TWO_FACTOR: True}, by=reviewer)
    with pytest.raises(ValidationError):
        Setting.objects.change({"CITEBOUND_DEBUG": True}, by=admin)
    assert logged() == []


def test_an_admin_requires_two_factor_only_once_they_have_it(admin, adviser):
    desk = Desk(adviser)
    assert "Set up two-factor sign-in for yourself" in save(admin, {TWO_FACTOR: "on"}).text
    assert desk.get("/clients/").path == "/clients/"
    Authenticator.objects.create(user=admin, type=Authenticator.Type.TOTP, data={})
    assert "1 person has not set it up" in save(admin, {TWO_FACTOR: "on"}).text
    assert "Your firm requires two-factor sign-in" in desk.get("/clients/").text
    page_of(admin).press("Go back to the default")
    assert desk.get("/clients/").path == "/clients/"


@pytest.mark.slow
def test_the_audit_gets_its_files_in_a_firm_that_requires_two_factor(db):
    Setting.objects.create(name=TWO_FACTOR, value=True)
    out = StringIO()
    call_command("audit_agent", "--blueprint=suitability-record", "--check=6", stdout=out)
    assert "No gap" in out.getvalue()
