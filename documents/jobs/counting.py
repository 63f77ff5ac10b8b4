"""Keeping the register and the reports up to date where no click does."""

from typing import Any

from django.db import connection, transaction

from documents.models import Mark, Review, Service, measures

AT_ONCE = 2000


def follow_the_calendar() -> None:
    Service.objects.work_out([each.pk for each in Service.objects.out_of_date()[:AT_ONCE]])


def count_earlier_reviews(**kwargs: Any) -> None:
    """After an upgrade, bring in the decisions that were made before there were reports."""
    if Mark._meta.db_table not in connection.introspection.table_names():
        return
    uncounted = Review.objects.filter(status__in=measures.DECIDED, marks=None)
    for pk in list(uncounted.values_list("pk", flat=True)):
        with transaction.atomic():
            measures.count(Review.objects.select_related("document").get(pk=pk))
