"""Every main page and tool call, for a large firm and for one ten times its size, on PostgreSQL."""

import gc
import json
import os
import statistics
import time
from collections import defaultdict
from decimal import Decimal
from functools import cache
from itertools import cycle, product

import django
import psycopg

from tests.plumbing.services import postgres

SIZES = {"small": 1_000, "large": 10_000}  # Copies of 2 clients, 100 records and 5 documents.
ROUNDS = 61
SPREAD_IN_TIME = """
    UPDATE documents_document SET changed_at = changed_at - id * interval '1 ms';
    UPDATE documents_review SET submitted_at = submitted_at - id * interval '1 ms'
    WHERE status = 'open';
    UPDATE documents_service SET due_on = due_on + (client_id / 10000 * 7 % 365)::int;
    UPDATE documents_mark SET day = day - (client_id / 10000 * 7 % 330)::int;
    DELETE FROM documents_tally;
    INSERT INTO documents_tally (day, measure, key, count, amount)
    SELECT day, measure, key, sum(count), sum(amount) FROM documents_mark GROUP BY 1, 2, 3
"""


def build(copies):
    from django.core.management import call_command
    from django.db import connection

    from documents.actors import Actor
    from documents.models import Document, Service
    from documents.rules.register import Fee
    from sources.models import Client, Record
    from sources.roles import Role
    from tests import factories as make
    from tests.benchmarks.copies import multiply
    from tests.benchmarks.exports import stock_admin
    from tests.conftest import person
    from tests.reviews.factories import issue, submit

    call_command("migrate", verbosity=0)
    adviser, reviewer = (
        person("adviser", "Ada Voss"),
        person("reviewer", "Rhea Stone", Role.COMPLIANCE),
    )
    admin = person("admin", "Sam Okoro", Role.ADMIN)
    person("paraplanner", "Pat Quill", Role.PARAPLANNER).set_advisers([adviser], by=admin)
    stock_admin()
    one, two = make.make_client(adviser), make.make_client(adviser, "CL-2", "Owen Blake", "PF-2")
    for client in (one, two):
        holdings = {f"Class {n}": "1000.00" for n in range(36)}
        make.make_valuation(client.accounts.get(), as_of=make.days_ago(40), holdings=holdings)
    for client in (one, one, two):
        issue(make.make_draft(adviser, client), reviewer)
    submit(make.make_draft(adviser, two))
    make.make_draft(adviser, one)
    for client, days in ((one, 440), (two, 380)):
        terms = {"last_review_on": make.days_ago(days), "by": Actor(adviser)}
        Service.objects.set_terms(client, 12, Fee(Decimal("0.5"), "%"), **terms)
    multiply(copies)
    print(
        f"{Client.objects.count():,} clients, {Record.objects.count():,} records, "
        f"{Document.objects.count():,} documents"
    )

    household = make.make_household(adviser)
    for number in range(4):
        make.make_period(make.make_account(f"MORE-{number}", household.members.first()))
    long = make.advise(make.make_draft(adviser, household, "annual-review"), adviser)
    print(f"The long document shows {len(long.contents().shown)} fields.")
    with connection.cursor() as cursor:
        cursor.execute(SPREAD_IN_TIME)
        cursor.execute("VACUUM ANALYZE")


def actions():
    from django.test import Client as Browser
    from django.urls import reverse

    from agent.tools import dispatch
    from docsite.models import User
    from documents.models import Document
    from sources.models import Record

    users = {
        user.username: user
        for user in User.objects.filter(
            username__in=["adviser", "paraplanner", "reviewer", "admin", "root"]
        )
    }
    browsers = {name: Browser() for name in users}
    for name, browser in browsers.items():
        browser.force_login(users[name])
    draft = Document.objects.get(reference="DOC-SUIT-00005")
    record = Record.objects.get(record_id="CHG-PF-1")

    def page(who, name, *args, query=""):
        def get():
            assert browsers[who].get(reverse(name, args=args) + query).status_code == 200, name

        return get

    def tool(name, *arguments):
        each = cycle(arguments or [{}])

        def call():
            assert dispatch(draft, users["adviser"], name, json.dumps(next(each)))["ok"], name

        return call

    choices = [
        {"field_key": "addressed_to", "option": each, "reason": "adviser_request"}
        for each in ("client", "adviser")
    ]
    return {
        "Django's admin page for a user": page(
            "root", "stock:docsite_user_change", users["adviser"].pk
        ),
        "The long document": page("adviser", "documents:document", "DOC-REVW-00001"),
        "The long document's fields": page("adviser", "documents:fields", "DOC-REVW-00001"),
        "A suitability record": page("adviser", "documents:document", draft.reference),
        "One field": page("adviser", "documents:field", draft.reference, "total_value"),
        "My documents": page("adviser", "documents:list"),
        "My documents, searched": page("adviser", "documents:list", query="?q=prosser"),
        "Start a document": page("adviser", "documents:start"),
        "All documents": page("reviewer", "documents:list"),
        "All documents, by client": page("reviewer", "documents:list", query="?sort=client"),
        "All documents, searched": page("reviewer", "documents:list", query="?q=prosser-100777"),
        "All documents, half of them found": page("reviewer", "documents:list", query="?q=prosser"),
        "Review queue": page("reviewer", "documents:queue"),
        "Review queue, searched": page("reviewer", "documents:queue", query="?q=blake-100777"),
        "Today, an adviser's": page("adviser", "home"),
        "Today, a paraplanner's": page("paraplanner", "home"),
        "Today, Compliance's": page("reviewer", "home"),
        "Today, an admin's": page("admin", "home"),
        "Register, an adviser's": page("adviser", "documents:register"),
        "Register, the firm's": page("reviewer", "documents:register"),
        "Register, all that are overdue": page(
            "reviewer", "documents:register", query="?show=overdue"
        ),
        "Reports, the firm's": page("reviewer", "documents:reports"),
        "Reports, one adviser's": page(
            "reviewer", "documents:reports", query=f"?adviser={users['adviser'].pk}"
        ),
        "Reports, behind a figure": page(
            "reviewer", "documents:behind", query="?measure=first&key=approved"
        ),
        "Review page": page("reviewer", "documents:review", "DOC-SUIT-00004"),
        "Download": page("adviser", "documents:export", "DOC-SUIT-00001", "md"),
        "Clients": page("admin", "sources:clients"),
        "Clients, searched": page("admin", "sources:clients", query="?q=prosser-100777"),
        "One client": page("adviser", "sources:client", "CL-1"),
        "Records": page("admin", "sources:records"),
        "Records, searched": page("admin", "sources:records", query="?q=CHG-PF-1-100777"),
        "One record": page("admin", "sources:record", record.pk),
        "Documents that cite it": page("admin", "documents:affected", query=f"?record={record.pk}"),
        "Tool: list_document_fields": tool("list_document_fields"),
        "Tool: list_source_records": tool("list_source_records"),
        "Tool: choose_option": tool("choose_option", *choices),
        "Tool: fill_from_sources": tool("fill_from_sources"),
        "Tool: render_document": tool("render_document"),
    }


def use(size):
    from django.db import connections

    connections["default"] = connection_to(size)


@cache
def connection_to(size):
    from django.db import connections

    connection = connections.create_connection("default")
    connection.settings_dict = connection.settings_dict | {"NAME": size}
    return connection


def measure():
    """The sizes take turns at each request, so that a busy moment on the machine falls on both."""
    steps, times = {}, defaultdict(lambda: defaultdict(list))
    for size in SIZES:
        use(size)
        steps[size] = actions()
    gc.freeze()  # As the server does. A full collection would fall on the same request each round.
    for _, name, size in product(range(ROUNDS), steps["small"], SIZES):
        use(size)
        started = time.perf_counter()
        steps[size][name]()
        times[name][size].append((time.perf_counter() - started) * 1000)
    medians = {
        name: [statistics.median(each[size]) for size in SIZES] for name, each in times.items()
    }
    print(f"{'':36}{'small':>10}{'large':>10}  ratio (target: 1.3)")
    for name, (small, large) in medians.items():
        print(f"{name:36}{small:7.1f} ms{large:7.1f} ms  {large / small:.2f}")
    admin, long = (medians[name][1] for name in list(medians)[:2])
    print(f"The long document takes {long / admin:.2f} times Django's admin page (target: 1.5).")


if __name__ == "__main__":
    with postgres() as server:
        os.environ.update(DATABASE_URL=server.url, DJANGO_SETTINGS_MODULE="tests.settings")
        django.setup()
        for size, copies in SIZES.items():
            with psycopg.connect(server.url, autocommit=True) as admin:
                admin.execute(f"CREATE DATABASE {size}")
            use(size)
            build(copies)
        measure()
