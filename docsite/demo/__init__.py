"""An invented firm, loaded through the same imports and model methods as a real one."""

from django.contrib.auth.models import Group
from django.db import transaction
from django.test import override_settings

from agent.models import Switch
from docsite.demo import advice, files, history, papers, work
from docsite.demo.files import FIRM, store
from docsite.models import User
from documents.blueprints import SAMPLE_WORDING
from documents.models import Letterhead
from sources.installed import CUSTODIAN, kinds_held_by
from sources.models import Client, Source


@transaction.atomic
@override_settings(CITEBOUND_REQUIRE_FILE_CHECK=False)  # Some of its letters have no file check.
def load() -> list[User]:
    """Gives the people who can sign in. All or nothing, and a second run changes nothing."""
    people = {username: person(username, **details) for username, details in FIRM["people"].items()}
    if Client.objects.filter(reference="HH-1001").exists():
        return list(people.values())

    Letterhead(pk=1, name=FIRM["name"], address=FIRM["address"], footer=FIRM["footer"]).save()
    for platform in FIRM["platforms"].values():
        defaults = {
            "label": platform.get("label"),
            "client_label": platform.get("for_clients"),
            "kinds": kinds_held_by(CUSTODIAN),
        }
        Source.objects.get_or_create(id=platform["source"], defaults=defaults)
    store(SAMPLE_WORDING.name, SAMPLE_WORDING.read_bytes(), people["admin"])
    for years_ago, do_the_years_work in ((1, work.last_year), (0, work.this_year)):
        for name, content in files.year_of_files(years_ago):
            store(name, content, people["admin"])
        people["adviser"].clients.add(*Client.objects.filter(is_household=True))
        do_the_years_work(people)
    advice.add_sources()
    for name, content in advice.advice_files():
        store(name, content, people["admin"])
    people["adviser"].clients.add(*Client.objects.filter(is_household=True))
    advice.draft_reports()
    papers.add_papers(Client.objects.get(reference="HH-1003"), people["adviser"])
    people["paraplanner"].set_advisers([people["adviser"]], by=people["admin"])
    history.live_the_year(people)
    Switch.share(True, by=people["admin"])
    return list(people.values())


def person(username: str, name: str, role: str) -> User:
    first_name, last_name = name.split()
    details = {"first_name": first_name, "last_name": last_name, "email": f"{username}@example.com"}
    user, created = User.objects.get_or_create(username=username, defaults=details)
    if created:
        user.groups.add(Group.objects.get(name=role))
    return user
