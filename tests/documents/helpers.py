from contextlib import contextmanager

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from documents.models import Field
from documents.refusals import Refused
from tests.factories import find


@contextmanager
def refused(code):
    """The block raises this refusal, and changes no field."""
    before = list(Field.objects.values()), Field.history.count()
    with pytest.raises(Refused) as caught:
        yield caught
    assert caught.value.code == code, caught.value.detail
    assert (list(Field.objects.values()), Field.history.count()) == before


def entry(document, key):
    document.refresh_from_db()
    return document.contents().entries[key]


def shown(document, key):
    return entry(document, key).display


def point(document, key, record_id, cell, by, reason="adviser_request", **options):
    return document.point_field_at_record(
        key, find(record_id).source_id, record_id, cell, reason, by=by, **options
    )


def queries(action):
    with CaptureQueriesContext(connection) as captured:
        action()
    return len(captured)
