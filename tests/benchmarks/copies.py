"""A large invented firm, made by copying a small one that was built through the real rules.

The copies are there to fill tables and indexes. Their audit chains and citations do not verify.
"""

from django.apps import apps
from django.contrib.auth.models import Group
from django.core.management.color import no_style
from django.db import connection, transaction

from docsite.models import User
from sources.models import Record
from sources.roles import Role

STRIDE = 10_000  # Above every id in the small firm.
COPIES_PER_ADVISER = 50
COPIED = """
    sources.Client sources.Client_advisers sources.Account sources.Account_owners sources.Record
    sources.HistoricalRecord sources.AuditEvent documents.Document documents.Subject documents.Field
    documents.HistoricalField documents.Review documents.Issue documents.ServiceTerms
    documents.Contact documents.Service documents.Mark
"""
NUMBERED = """
    Client.reference Client.name Account.reference Record.record_id HistoricalRecord.record_id
    AuditEvent.subject Document.reference Review.digest
"""


@transaction.atomic
def multiply(times):
    models = [
        each
        for each in apps.get_models(include_auto_created=True)
        if each._meta.label in COPIED.split()
    ]
    advisers = User.objects.bulk_create(
        User(username=f"adviser-{n}") for n in range(times // COPIES_PER_ADVISER)
    )
    Group.objects.get(name=Role.ADVISER).user_set.add(*advisers)
    wording = ", ".join(
        map(str, Record.objects.filter(kind="wording").values_list("pk", flat=True))
    )

    def expression(model, field):
        column, name = f'"{field.column}"', f"{model.__name__}.{field.name}"
        if name in NUMBERED.split():
            return f"substr({column}, 1, 30) || '-' || (100000 + n)"
        if name in ("Client_advisers.user", "Document.adviser", "Mark.adviser"):
            other = f"{advisers[0].pk} + n / {COPIES_PER_ADVISER}"
            return f"CASE WHEN n < {COPIES_PER_ADVISER} THEN {column} ELSE {other} END"
        if field.related_model is Record:
            return (
                f"CASE WHEN {column} IN ({wording}) THEN {column} ELSE {column} + n * {STRIDE} END"
            )
        is_id = field.primary_key or field.name == "id" or field.related_model in models
        return f"{column} + n * {STRIDE}" if is_id else column

    with connection.cursor() as cursor:
        for model in models:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            columns = ", ".join(f'"{field.column}"' for field in fields)
            values = ", ".join(expression(model, field) for field in fields)
            shared = "WHERE kind <> 'wording'" if model.__name__.endswith("Record") else ""
            cursor.execute(
                f"WITH RECURSIVE copies(n) AS "
                f"(SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {times - 1}) "
                f"INSERT INTO {table} ({columns}) "
                f"SELECT {values} FROM copies CROSS JOIN {table} {shared} ORDER BY n"
            )
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
