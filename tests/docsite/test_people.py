import socket
from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import PermissionDenied, ValidationError
from django.test import Client
from django.utils import timezone

from docsite.installation import first_run
from docsite.models import Invitation, Token, User
from sources.models import AuditEvent
from sources.roles import Role, roles_of
from tests.conftest import person

PASSWORD = "seven quiet herons"
JOINER = {"first_name": "Noor", "last_name": "Hale", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def as_admin(client, admin):
    client.force_login(admin)
    return client


def invite(client, email="Noor@example.test"):
    return client.post("/people/invite/", {"email": email, "roles": [Role.COMPLIANCE]})


def test_an_invitation_works_once_by_a_copied_link(as_admin, mailoutbox):
    page = invite(as_admin)
    link = page.context["link"]
    assert "No email was sent" in page.text
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())

    noor = Client()
    assert noor.post(link, JOINER).url == "/"
    assert "Noor Hale" in noor.get("/accounts/").text
    assert roles_of(User.objects.get(email="noor@example.test")) == {Role.COMPLIANCE}
    assert Client().post(link, JOINER).status_code == 404
    assert not mailoutbox


def test_an_invitation_is_mailed_when_there_is_mail(as_admin, settings, mailoutbox):
    settings.CITEBOUND_MAIL = True
    assert invite(as_admin).context["link"] in mailoutbox[0].body


def test_the_link_is_still_shown_when_the_mail_server_is_down(as_admin, settings):
    settings.CITEBOUND_MAIL = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        assert "No email was sent" in invite(as_admin).text


@pytest.mark.parametrize("ending", ["replaced", "withdrawn", "expired", "sender demoted"])
def test_an_invitation_ends(as_admin, admin, ending):
    link = invite(as_admin).context["link"]
    with time_machine.travel(timezone.now()) as clock:
        if ending == "replaced":
            invite(as_admin)
        elif ending == "withdrawn":
            as_admin.post(f"/people/invitations/{Invitation.objects.get().pk}/withdraw/")
        elif ending == "expired":
            clock.shift(timedelta(days=8))
        else:
            admin.groups.clear()
        assert Client().post(link, JOINER).status_code == 404


def test_a_weak_password_does_not_use_up_the_invitation(as_admin):
    link = invite(as_admin).context["link"]
    assert "too short" in Client().post(link, JOINER | {"password1": "a", "password2": "a"}).text
    assert Client().post(link, JOINER).status_code == 302


def test_someone_with_an_account_cannot_be_invited_over_it(as_admin, reviewer):
    assert "already has an account" in invite(as_admin, reviewer.email.upper()).text


def test_a_change_of_roles_is_audited(as_admin, admin, adviser):
    as_admin.post(f"/people/{adviser.pk}/", {"roles": [Role.COMPLIANCE], "seen": [Role.ADVISER]})
    assert roles_of(adviser) == {Role.COMPLIANCE}
    event = AuditEvent.objects.get(subject=f"user:{adviser.pk}")
    assert (event.user, event.data) == (admin, {"before": ["Advisers"], "after": ["Compliance"]})
    assert "Advisers → Compliance" in as_admin.get(f"/people/{adviser.pk}/").text


def test_a_stale_roles_page_says_what_changed_and_undoes_nothing(as_admin, admin, adviser):
    adviser.set_roles([Role.COMPLIANCE], seen=[Role.ADVISER], by=admin)
    stale = {"roles": [Role.ADVISER, Role.ADMIN], "seen": [Role.ADVISER]}
    page = as_admin.post(f"/people/{adviser.pk}/", stale, follow=True)
    assert "They are now: Compliance." in page.text
    assert roles_of(adviser) == {Role.COMPLIANCE}


def test_the_last_admin_cannot_be_removed(admin):
    with pytest.raises(ValidationError, match="only admin"):
        admin.set_roles([], seen=[Role.ADMIN], by=admin)
    with pytest.raises(ValidationError, match="only admin"):
        admin.set_active(False, by=admin)
    assert roles_of(admin) == {Role.ADMIN}

    person("second", "Sol Brandt", Role.ADMIN)
    admin.set_roles([], seen=[Role.ADMIN], by=admin)
    assert not roles_of(admin)


def test_only_an_admin_manages_people_whatever_the_caller(adviser, reviewer):
    with pytest.raises(PermissionDenied):
        adviser.set_roles(list(Role), seen=adviser.roles, by=adviser)
    with pytest.raises(PermissionDenied):
        reviewer.set_active(False, by=adviser)
    with pytest.raises(PermissionDenied):
        Invitation.objects.invite("twin@example.test", [Role.COMPLIANCE], by=adviser)


def test_a_leaver_is_signed_out_and_their_tokens_stay_dead(as_admin, adviser):
    leaver = Client()
    leaver.force_login(adviser)
    secret = Token.objects.issue("CRM", "documents", by=adviser)

    as_admin.post(f"/people/{adviser.pk}/deactivate/")
    assert leaver.get("/accounts/").status_code == 302
    assert (
        "already deactivated"
        in as_admin.post(f"/people/{adviser.pk}/deactivate/", follow=True).text
    )

    as_admin.post(f"/people/{adviser.pk}/reactivate/")
    assert roles_of(adviser) == {Role.ADVISER}
    assert Token.objects.authenticate(secret) is None


def test_people_are_listed_in_a_fixed_number_of_queries(as_admin, django_assert_max_num_queries):
    for number in range(30):
        person(f"person{number}", f"Invented Person{number}", Role.ADVISER)
    with django_assert_max_num_queries(14):
        assert len(as_admin.get("/people/").context["page"]) == 25
    assert len(as_admin.get("/people/?q=invented person17").context["page"]) == 1


def test_only_the_printed_link_sets_up_a_firm(client, db):
    assert "Nobody has an account yet" in client.get("/accounts/login/").text
    assert client.get("/set-up/guess/").status_code == 404
    link = first_run.path()
    assert client.get(link).status_code == 200
    person("first", "Fay Lund")
    assert client.get(link).status_code == 404
