"""The answers to what a document's contents ask only now and then."""

from collections.abc import Collection
from datetime import date

from documents.contents.rows import FieldRow, HistoryRow, Valued
from documents.models.exports import Issue
from documents.models.fields import Field, by_key
from documents.models.letterhead import Letterhead
from documents.models.reviews import Review
from sources.models import Record


class StoredBackground:
    def __init__(self, pk: int, previous_pk: int | None, as_at: date) -> None:
        self.pk, self.previous_pk, self.as_at = pk, previous_pk, as_at

    def previous_fields(self) -> dict[str, FieldRow]:
        if self.previous_pk is None:
            return {}
        issued = Review.objects.issued().filter(document=self.previous_pk).order_by("-pk")
        rows = Field.history.filter(
            document=self.previous_pk, history_date__lte=issued.values("submitted_at")[:1]
        )
        return dict(by_key(rows.order_by("history_id")))

    def history(self) -> list[HistoryRow]:
        rows = Field.history.filter(document=self.pk).select_related("history_user", "record")
        return list(rows.order_by("history_id"))

    def authors(self) -> list[tuple[str, int, int]]:
        rows = Field.history.filter(document=self.pk)
        return list(rows.values_list("key", "edition", "history_user"))

    def ever_cited(self) -> list[Record]:
        cited = Field.history.filter(document=self.pk).values("record")
        return list(Record.objects.filter(pk__in=cited))

    def issued_values(self) -> dict[str, str]:
        issued = Review.objects.issued().filter(document=self.pk).last()
        return {line["key"]: line["value"] for line in issued.frozen["lines"]} if issued else {}

    def last_valuations(self, clients: Collection[int]) -> dict[int, Valued]:
        issues = Issue.objects.filter(
            review__document__client__in=clients, review__document__as_at__lte=self.as_at
        ).exclude(review__document=self.pk)
        ordered = issues.order_by("review__document__as_at", "pk")
        return {
            int(account): valued
            for valuations in ordered.values_list("review__valuations", flat=True)
            for account, valued in valuations.items()
        }

    def letterhead(self) -> dict[str, str]:
        return Letterhead.current().frozen()
