"""What a file's own checks cannot settle, and a person at the preview can."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import OuterRef, Subquery

from sources.cells import Cell, day, money, percent
from sources.chunks import chunked
from sources.doubts import PAYMENTS, doubts_about
from sources.importing.dialogue import Dialogue, listed
from sources.importing.records import Drafted
from sources.importing.records.draft_records import Draft
from sources.importing.records.valuations import by_meaning
from sources.kinds import Kind
from sources.models import Account, Record
from sources.sums import SUMMED, added

MOST_LISTED = 10


class Change(NamedTuple):
    """An account's total, against the one that was last stored."""

    total: Cell
    last: Cell
    since: date
    columns: set[str]  # Those of the table that the last one came from.
    limit: float  # The largest move that the firm takes on trust, in per cent.

    @property
    def move(self) -> Decimal | None:
        """In per cent, where that has a meaning."""
        now, then = added([self.total]), added([self.last])
        return (
            (now - then) * 100 / abs(then) if then and self.total.unit == self.last.unit else None
        )

    @property
    def is_far(self) -> bool:
        if self.move is None:
            return bool(added([self.total]) or added([self.last]))
        return abs(self.move) > self.limit

    def __str__(self) -> str:
        before = f"{self.last.display} on {day(self.since)}"
        if not self.move:
            return f"{'from' if self.is_far else 'the same as'} {before}"
        size = money(abs(added([self.total]) - added([self.last])), self.total.unit)
        return (
            f"{'up' if self.move > 0 else 'down'} {size} ({percent(abs(self.move))}) from {before}"
        )


def changes_since_last(drafts: Iterable[Draft], in_force: Mapping[str, Any]) -> dict[Draft, Change]:
    days: dict[date, dict[str, Draft]] = defaultdict(dict)
    for draft in drafts:
        if draft.kind == Kind.VALUATION and "total_value" in by_meaning(draft):
            days[draft.as_of][draft.account] = draft
    changes = {}
    for as_of, valuations in days.items():
        stored = Record.objects.current().filter(kind=Kind.VALUATION, as_of__lte=as_of)
        latest = stored.filter(account=OuterRef("pk")).order_by("-as_of", "-pk").values("pk")[:1]
        for chunk in chunked(valuations):
            accounts = Account.objects.filter(reference__in=chunk).annotate(last=Subquery(latest))
            references = dict(accounts.exclude(last=None).values_list("last", "reference"))
            for record in Record.objects.filter(pk__in=references).prefetch_related("sheet"):
                draft, last = valuations[references[record.pk]], record.cell_meaning("total_value")
                if last and last.value:
                    columns = set(record.sheet.columns if record.sheet else ())
                    total = by_meaning(draft)["total_value"]
                    limit = in_force["CITEBOUND_VALUE_MOVE_MAX_PERCENT"]
                    changes[draft] = Change(total, last, record.as_of, columns, limit)
    return changes


def confirm_totals(drafted: Drafted, changes: dict[Draft, Change], dialogue: Dialogue) -> None:
    far = [f"{d.account} is {c.total.display}, {c}" for d, c in changes.items() if c.is_far]
    if far:
        dialogue.confirm(
            "change",
            f"The total is far from the last one. {listed(sorted(far), MOST_LISTED, '. ')}.",
            "I have checked, and the change is real",
        )
    sums = {
        d: c
        for d in drafted.complete
        if (c := by_meaning(d).get("total_value")) and c.note == SUMMED
    }
    if not sums:
        return
    dialogue.lasting["summed"] = "yes"
    remembered = any(table["saved"].get("summed") for table in drafted.tables)
    seen = any(
        (change := changes.get(d))
        and change.last.note == SUMMED
        and change.columns == set(d.origin.columns)
        for d in sums
    )
    if not (remembered or seen):
        totals = listed((f"{c.display} for {d.account}" for d, c in sums.items()), MOST_LISTED)
        dialogue.confirm(
            "sum",
            f"The file states no total, and its rows add up to {totals}.",
            "That is what the provider shows",
        )


def confirm_values(
    drafts: Iterable[Draft], in_force: Mapping[str, Any], dialogue: Dialogue
) -> None:
    """The values that a typed form would doubt. A minus sign has had a question of its own."""
    doubts = [
        f"{draft.place if draft.row else draft.account}: {doubt.text}"
        for draft in drafts
        if draft.kind != Kind.POSITION
        for doubt in doubts_about(draft.cells.values(), in_force)
        if doubt.meaning not in PAYMENTS
    ]
    if doubts:
        dialogue.confirm("values", listed(doubts, MOST_LISTED, " "), "The file is right")
