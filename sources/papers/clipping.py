"""Making records of what people take from papers.

A paper gives one record of each kind about each owner, so two papers' figures are never mixed.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from sources.actions import Action
from sources.cells import Cell, day, pack
from sources.doubts import doubts_about, faults_in
from sources.entering import require_keeper
from sources.installed import PAPERS
from sources.kinds import KINDS
from sources.locks import lock_records_for_change
from sources.models import Account, AuditEvent, Clipping, Paper, Record, Setting
from sources.models.clippings import ClippingQuerySet
from sources.papers.doubting import doubts_about_clipping
from sources.papers.spots import none_of, target_of
from sources.papers.targets import Target
from sources.passages import DATE
from sources.roles import User

PAPERS_NUMBER = re.compile(r"-P\d+$")  # It ends the id of each record that a paper gave.


@transaction.atomic
def clip(
    new: Clipping, *, dated: date | None = None, replacing: bool = False, by: User
) -> Record | None:
    """Its record, or None while that would lack something. The same clipping twice is one."""
    paper, target = require_open(new.paper, by), target_of(new)
    if impossible := [each.text for each in doubts_about_clipping(new) if not each.possible]:
        raise ValidationError(impossible)
    settle_date(paper, dated)
    record = record_for(paper, target)
    if (held := replaced_by(new)) and not replacing:
        raise ValidationError(f"{target} was taken from this paper already, as {held.display}.")
    if record and any(is_the_same(each, new) for each in standing_in([record])):
        return record
    waiting_for(paper, target).filter(meaning=target.meaning).delete()
    new.by, new.at = by, timezone.now()
    new.save()
    clippings = list(waiting_for(paper, target).readable())
    cells = (record.cells if record else {}) | {each.meaning: each.cell for each in clippings}
    if not lacking_in(target.kind, cells):
        record = store(paper, target, list(cells.values()), record, by)
        waiting_for(paper, target).update(record=record)
    placed = Clipping.objects.filter(pk__in=[each.pk for each in clippings]).exclude(record=None)
    AuditEvent.objects.log(paper.chain, Action.CLIPPED, by, clipping=new.pk, vouch_for=[placed])
    return record


@transaction.atomic
def clip_no_other_charges(paper: Paper, key: str, *, by: User) -> list[Record]:
    """A person says that the paper lists all of a plan's charges, so that the rest are nil."""
    unlisted = unlisted_charges(standing_clippings(require_open(paper, by))).get(key, [])
    records = [clip(none_of(Clipping(paper=paper), target), by=by) for target in unlisted]
    return list(filter(None, records[-1:]))


def unlisted_charges(standing: Iterable[Clipping]) -> dict[str, list[Target]]:
    """For each record that has taken some of its charges, those that it has not."""
    taken = [target_of(each) for each in standing]
    found: dict[str, list[Target]] = {}
    for one in (each for each in taken if each.meaning in KINDS[each.kind].charges):
        charges = (replace(one, meaning=meaning) for meaning in KINDS[one.kind].charges)
        found[replace(one, meaning="").key] = [each for each in charges if each not in taken]
    return {key: targets for key, targets in found.items() if targets}


@transaction.atomic
def take_back(clipping: Clipping, *, by: User) -> None:
    """For a value that was taken as the wrong thing. Whatever cites it breaks."""
    paper, target, pk = require_open(clipping.paper, by), target_of(clipping), clipping.pk
    if clipping not in standing_clippings(paper):
        return
    if record := record_for(paper, target):
        cells = {name: cell for name, cell in record.cells.items() if name != clipping.meaning}
        if cells and not lacking_in(target.kind, cells):
            store(paper, target, list(cells.values()), record, by)
        else:
            # Its other values wait for the one that they now lack, so nobody takes them twice.
            others = [each for each in standing_in([record]) if each != clipping]
            record.withdraw("A value that it needs was taken back", by=by)
            for each in others:
                each.pk, each.record = None, None
            Clipping.objects.bulk_create(others)
    Clipping.objects.waiting().filter(pk=pk).delete()
    AuditEvent.objects.log(paper.chain, Action.CLIPPING_TAKEN_BACK, by, clipping=pk)


def require_open(paper: Paper, by: User) -> Paper:
    lock_records_for_change()
    paper.refresh_from_db()
    require_keeper(paper.client, by)
    if not paper.is_ready:
        raise ValidationError(f"{paper} has been withdrawn, so nothing can be taken from it.")
    return paper


def settle_date(paper: Paper, dated: date | None) -> None:
    """Its records have its date, so that is fixed while any of them stands."""
    if is_dated(paper):
        if paper.dated and dated not in (None, paper.dated):
            raise ValidationError(f"This paper has just been dated {day(paper.dated)}.")
    elif not dated or dated > timezone.localdate():
        raise ValidationError("Give the date of the paper, which cannot be in the future.")
    else:
        paper.dated = dated
        paper.save(update_fields=["dated"])


def is_dated(paper: Paper) -> bool:
    return bool(paper.dated) and (records_of(paper).exists() or paper.clippings.waiting().exists())


def likely_date(paper: Paper) -> date | None:
    """The latest day gone by that its first lines print. A meeting's turns are no guide."""
    today = timezone.localdate().isoformat()
    figures = (f for each in paper.passages.filter(speaker="")[:30] for f in each.figures.values())
    days = [each.value for each in figures if each.unit == DATE and each.value <= today]
    return date.fromisoformat(max(days)) if days else None


def store(paper: Paper, target: Target, cells: list[Cell], old: Record | None, by: User) -> Record:
    kind, values = KINDS[target.kind], {cell.meaning: cell.value for cell in cells}
    doubts = doubts_about(cells, Setting.objects.in_force())
    impossible = [each.text for each in doubts if not each.possible]
    if faults := [*faults_in(kind, cells), *impossible]:
        raise ValidationError(faults)
    as_of = date.fromisoformat(values.get(kind.dated_by) or str(paper.dated))
    usual_id = kind.record_id(
        **{"account" if isinstance(target.owner, Account) else "client": target.owner.reference},
        as_of=as_of,
        part=target.part or kind.part_from(values),
    )
    key = {"source_id": PAPERS, "record_id": f"{usual_id[:105]}-P{paper.pk}", "as_of": as_of}
    record = Record.objects.filter(**key).first() or Record(**key, kind=kind.name, **target.whose)
    if old and old != record:
        old.withdraw("Its name or its date was taken again from the paper", by=by)
    record.sheet, record.packed_cells = paper.sheet, pack(cells)
    record.author, record.withdrawn = by, False
    action = Action.RECORD_RESTATED if record.pk else Action.RECORD_ENTERED
    record.save_version(action, by=by, reason="Taken from its paper")
    return record


def lacking_in(kind: str, meanings: Iterable[str]) -> list[str]:
    return [each for each in KINDS[kind].required if each not in meanings]


def lacking(paper: Paper) -> list[Target]:
    """What must still be taken before the waiting clippings make records, the latest's first."""
    taken = [target_of(each) for each in paper.clippings.waiting().readable().reverse()]
    needed = (replace(each, meaning=m) for each in taken for m in KINDS[each.kind].required)
    return [each for each in dict.fromkeys(needed) if each not in taken]


def records_of(paper: Paper) -> QuerySet[Record]:
    return Record.objects.current().readable().filter(clippings__paper=paper).distinct()


def record_for(paper: Paper, target: Target) -> Record | None:
    records = records_of(paper).filter(kind=target.kind, **target.whose)
    return next((r for r in records if not target.part or target.meaning in r.cells), None)


def waiting_for(paper: Paper, target: Target) -> ClippingQuerySet:
    return Clipping.objects.waiting().filter(paper=paper, kind=target.kind, **target.whose)


def replaced_by(new: Clipping) -> Cell | None:
    """Another value that has been taken from the same paper as the same fact."""
    paper, target = new.paper, target_of(new)
    waiting = {each.meaning: each.cell for each in waiting_for(paper, target)}
    held = (record.cells if (record := record_for(paper, target)) else waiting).get(new.meaning)
    return held if held and not new.agrees_with(held) else None


def is_taken(new: Clipping) -> bool:
    """Whether the same paper has already given this fact this value, or part of this passage."""
    target = target_of(new)
    record = record_for(new.paper, target)
    taken = standing_in([record]) if record else waiting_for(new.paper, target)
    return any(
        each.meaning == new.meaning
        and (new.agrees_with(each.cell) or (each.is_shortened and each.passage == new.passage))
        for each in taken
    )


def standing_in(records: Iterable[Record]) -> list[Clipping]:
    """The clippings that gave these records' cells as they are now."""
    cells = {record.pk: record.cells for record in records if record.is_from_a_paper}
    clippings = Clipping.objects.filter(record__in=cells).readable()
    return [each for each in clippings if each.gave(cells[each.record_id or 0].get(each.meaning))]


def standing_clippings(paper: Paper) -> list[Clipping]:
    return [*standing_in(records_of(paper)), *paper.clippings.waiting().readable()]


def is_the_same(one: Clipping, other: Clipping) -> bool:
    columns = ("meaning", "value", "unit", "page_id", "passage_id", "spans")
    return all(getattr(one, name) == getattr(other, name) for name in columns)


def series_of(record: Record) -> str:
    """The id that a record shares with earlier and later ones, whichever paper gave them."""
    id = record.record_id
    return PAPERS_NUMBER.sub("", id) if record.is_from_a_paper else id
