"""The one way in, for the command line, the browser, the API and feeds."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import partial
from typing import Any

from django.db.models import Sum

from sources.cells import display
from sources.importing.interpret import Contents, interpret
from sources.importing.limits import Unreadable
from sources.importing.plan import Plan, make_plan
from sources.importing.reading import Options, Reading
from sources.importing.staging import Interrupted, turn_to_write
from sources.importing.store import Progress, Writer, details_to_change
from sources.models import Import, Kind, StoredFile
from sources.models.files import plain_name
from sources.roles import User

MOST_AFFECTED = 450  # Twice this many fields fit in one request.


@dataclass
class Result:
    reading: Reading
    plan: Plan | None = None
    batch: Import | None = None
    imports_before: int = 0

    @property
    def ok(self) -> bool:
        return not self.reading.stuck

    @property
    def problems(self) -> list[str]:
        return [*self.reading.problems, *map(str, self.reading.open_questions)]

    @property
    def counts(self) -> dict[str, int]:
        return self.plan.counts if self.plan else {}

    def records(self) -> Iterator[dict[str, Any]]:
        for draft in self.reading.drafts:
            cells = [
                {
                    "name": c.name,
                    "meaning": c.meaning or None,
                    "value": c.value,
                    "unit": c.unit or None,
                }
                for c in draft.cells.values()
            ]
            yield {"record_id": draft.record_id, "kind": str(draft.kind), "cells": cells}

    def report(self) -> dict[str, Any]:
        """All that the preview shows, as JSON."""
        reading, plan = self.reading, self.plan
        valuations = [draft for draft in reading.drafts if draft.kind == Kind.VALUATION]
        report = {
            "problems": reading.problems,
            "client_name": reading.client_name,
            "questions": [
                asdict(q) | {"choices": list(q.choices.items())} for q in reading.questions.values()
            ],
            "assumptions": list(reading.assumptions),
            "tables": reading.tables,
            "roles": sorted(reading.roles.items()),
            "other_rows": reading.other_rows,
            "valuations": [
                {
                    "account": d.account,
                    "as_of": display(str(d.as_of), "date", "") if d.as_of != date.min else "",
                    "mismatch": d.mismatch,
                }
                | {c.meaning: [c.display, c.note] for c in d.cells.values() if c.type == "money"}
                for d in valuations[:25]
            ],
            "valuation_count": len(valuations),
        }
        if plan:
            parties = plan.contents.parties
            report |= {
                "counts": plan.counts,
                "changes": plan.changes,
                "affected": [pk for pk, _ in plan.touched[:MOST_AFFECTED]],
                "gaining": list(
                    {d.valuation.pk for d in plan.new if d.valuation and d.valuation.pk}
                )[:MOST_AFFECTED],
                "affected_in_part": len(plan.touched) > MOST_AFFECTED,
                "new_clients": len(parties.new_clients),
                "unassigned": parties.unassigned,
                "unclassified": plan.unclassified,
                "new_accounts": len(parties.new_accounts),
                "details_changed": len(details_to_change(parties)),
                "fingerprint": plan.fingerprint,
            }
        return report


def read(data: bytes, file_name: str, options: Options) -> tuple[Reading, Contents | None]:
    reading = Reading(plain_name(file_name), replace(options, currency=options.currency.upper()))
    try:
        contents = interpret(data, reading)
    except Unreadable as error:
        reading.problem(str(error))
        return reading, None
    return reading, None if reading.stuck else contents


def imports_published() -> int:
    """Goes up whenever an import is stored or undone."""
    published = Import.objects.filter(state__in=["stored", "undoing", "undone"])
    return published.aggregate(total=Sum("revision"))["total"] or 0


def preview(
    data: bytes, file_name: str, options: Options, *, trust_approval: bool = False
) -> Result:
    before = imports_published()
    reading, contents = read(data, file_name, options)
    plan = make_plan(reading, contents, trust_approval=trust_approval) if contents else None
    return Result(reading, plan, imports_before=before)


def store(result: Result, batch: Import, again: Callable[[], Result], progress: Progress) -> Result:
    """`again` makes the plan afresh, for when another import has gone in ahead of this one."""
    try:
        with turn_to_write() as turn:
            if result.imports_before != imports_published():
                result = again()
            if result.ok and result.plan:
                batch.report = result.report()
                Writer(result.plan, batch, turn, progress).write()
                result.batch = batch
    except Interrupted as error:
        result.reading.problem(str(error))
    return result


def import_file(
    data: bytes,
    file_name: str,
    options: Options | None = None,
    *,
    by: User | None = None,
    via: str = "",
    dry_run: bool = False,
    trust_approval: bool = False,
    refused_kinds: Collection[str] = (),
    progress: Progress = lambda done, total: None,
) -> Result:
    """Store all of a file's records or none. Bad input comes back as `problems`."""
    options = options or Options()
    plan_it = partial(preview, data, file_name, options, trust_approval=trust_approval)
    result = plan_it()
    for kind in {draft.kind for draft in result.reading.drafts} & set(refused_kinds):
        result.reading.problem(f"Records of the kind “{kind}” cannot be sent this way.")
    plan = result.plan
    if "adviser" in refused_kinds and plan and plan.contents.parties.advisers:
        result.reading.problem("Advisers cannot be assigned this way.")
    if dry_run or not result.ok or not plan:
        return result
    if plan.new or plan.touched or plan.proposed or details_to_change(plan.contents.parties):
        original = StoredFile.objects.keep(data, file_name)
        # It counts as failed until it is published, so a killed process leaves no job to resume.
        batch = Import.objects.create(
            state=Import.State.FAILED,
            file_name=original.name,
            original=original,
            options=options.as_json(),
            by=by,
            via=via[:200],
            report={"problems": ["The import has not finished. Nothing from it is stored."]},
        )
        result = store(result, batch, plan_it, progress)
        if not result.ok:
            batch.move(Import.State.FAILED, report={"problems": result.problems})
    return result
