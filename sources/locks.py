"""Locks that last until the transaction ends.

On SQLite there is nothing to do: each transaction already holds the one write lock.
"""

from django.db import connection


def lock(name: str, *, shared: bool = False) -> None:
    if connection.vendor == "postgresql":
        function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])


def lock_records_for_change() -> None:
    """Take before any other lock, to change a record or who owns an account.

    One lock over all records, since a row lock could not hold back a row that is joining a set.
    """
    lock("records")


def hold_records_still() -> None:
    """Take before any other lock, to act on what the records say. Many may hold it at once."""
    lock("records", shared=True)
