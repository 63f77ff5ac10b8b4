"""Database triggers that keep the evidence append-only, whatever code or client connects."""

from collections.abc import Iterator
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from documents.models import (
    Acceptance,
    Attestation,
    Checklist,
    Contact,
    Export,
    Field,
    FileCheck,
    Flag,
    Issue,
    Review,
    SendBack,
    Sending,
    ServiceTerms,
)
from documents.models.blueprints import BlueprintVersion, StoredBlueprint
from sources.models import AuditEvent, Clipping, DetailChange, PaperPage, Record, StoredPassage

PREFIX = "append_only_"
DECIDED = "OLD.status <> 'open'"
# An import that is abandoned removes the rows that it staged, which nobody has seen.
PUBLISHED = f"NOT EXISTS (SELECT 1 FROM {Record._meta.db_table} r WHERE r.id = OLD.id AND r.staged)"
REFROZEN = "CAST(NEW.frozen AS text) <> CAST(OLD.frozen AS text) OR NEW.digest <> OLD.digest"

# When an update or a delete is refused, where that is not always.
GUARDED: dict[Any, dict[str, str]] = {
    AuditEvent: {},
    DetailChange: {},
    Record.history.model: {"DELETE": PUBLISHED},
    PaperPage: {},
    StoredPassage: {},
    Clipping: dict.fromkeys(("UPDATE", "DELETE"), "OLD.record_id IS NOT NULL"),
    Field.history.model: {},
    StoredBlueprint: {},
    BlueprintVersion: {},
    Review: {"UPDATE": f"{DECIDED} OR {REFROZEN}"},
    Acceptance: {},
    Attestation: {},
    Export: {},
    Checklist: {},
    FileCheck: {},
    ServiceTerms: {},
    Contact: {},
    Issue: {},
    SendBack: {},
    Sending: {},
    Flag: {"UPDATE": DECIDED},
}


def wanted(using: str) -> Iterator[tuple[str, list[str]]]:
    """Each trigger's name, and the statements that create it."""
    connection = connections[using]
    tables = connection.introspection.table_names()
    is_sqlite = connection.vendor == "sqlite"
    for model, conditions in GUARDED.items():
        if (table := model._meta.db_table) not in tables:
            continue
        for event in ("UPDATE", "DELETE") if is_sqlite else ("UPDATE", "DELETE", "TRUNCATE"):
            name, when = f"{PREFIX}{table}_{event.lower()}", conditions.get(event, "TRUE")
            create = f"CREATE TRIGGER {name} BEFORE {event} ON {table}"
            message = f"'{table} is append-only'"
            if is_sqlite:
                yield name, [f"{create} WHEN {when} BEGIN SELECT RAISE(ABORT, {message}); END"]
                continue
            function = (
                f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                f"IF {when} THEN RAISE integrity_constraint_violation USING MESSAGE = {message}; "
                f"END IF; RETURN {'NEW' if event == 'UPDATE' else 'OLD'}; END $$"
            )
            each = "STATEMENT" if event == "TRUNCATE" else "ROW"
            yield name, [function, f"{create} FOR EACH {each} EXECUTE FUNCTION {name}()"]


def names(using: str, query: str) -> set[str]:
    with connections[using].cursor() as cursor:
        cursor.execute(query)
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}


def installed(using: str) -> set[str]:
    if connections[using].vendor == "sqlite":
        return names(using, "SELECT name FROM sqlite_master WHERE type = 'trigger'")
    return names(using, "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')")


def missing(using: str = DEFAULT_DB_ALIAS) -> list[str]:
    return sorted({name for name, _ in wanted(using)} - installed(using))


def drop(using: str = DEFAULT_DB_ALIAS) -> None:
    if connections[using].vendor == "sqlite":
        statements = [f"DROP TRIGGER {name}" for name in installed(using)]
    else:
        functions = names(using, "SELECT proname FROM pg_proc WHERE pg_function_is_visible(oid)")
        statements = [f"DROP FUNCTION {name} CASCADE" for name in functions]
    execute(using, statements)


def install(using: str = DEFAULT_DB_ALIAS, **kwargs: Any) -> None:
    """Install the triggers after each migration, since SQLite drops those of a rebuilt table."""
    if missing(using):
        with transaction.atomic(using):
            drop(using)
            execute(using, [sql for _, statements in wanted(using) for sql in statements])


def before_migrating(using: str, plan: list[Any] | None = None, **kwargs: Any) -> None:
    if plan:  # SQLite cannot rebuild a table that another table's trigger names.
        drop(using)


def execute(using: str, statements: list[str]) -> None:
    with connections[using].cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
