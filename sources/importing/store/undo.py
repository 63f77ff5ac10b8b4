"""Undoing a whole import. Nothing is deleted: each record gets one more version."""

from typing import Any

from django.db.models import F, OuterRef, Subquery

from sources.actions import Action
from sources.importing.dialogue import listed
from sources.importing.store.queueing import Interrupted, turn_to_write
from sources.importing.store.sql import History
from sources.importing.store.undo_details import put_back
from sources.importing.store.versions import VERSIONED, Stage
from sources.importing.store.writer import Progress
from sources.kinds import Kind
from sources.models import AuditEvent, Import, Proposal, Record


def undo(import_: Import, progress: Progress) -> None:
    """Withdraw what the import added, and put back what it changed."""
    with turn_to_write() as turn:
        stage = Stage(turn, import_, import_.undone_by, f"Import undone: {import_.undo_reason}")
        written = dict(History.objects.filter(batch=import_).values_list("id", "version"))
        for done, pks in enumerate(turn.chunks(written)):
            versions = History.objects.filter(id__in=pks)
            refuse_if_built_upon(import_, versions)
            earlier = versions.annotate(ours=version_from(import_)).filter(version=F("ours") - 1)
            before = {row["id"]: row for row in earlier.values("id", *VERSIONED)}
            stage.copy(
                (row["id"], row["version"], before.get(row["id"], row | {"withdrawn": True}))
                for row in Record.objects.filter(pk__in=pks).values("id", *VERSIONED)
            )
            progress(done * len(pks), len(written))
        with stage.publishing():
            first = min((change.pk for change in put_back(import_)), default=None)
            changes = [import_.changes.filter(pk__gte=first)] if first else []
            import_.proposals.filter(state=Proposal.State.WAITING).update(
                state=Proposal.State.RETURNED,
                decided_by=import_.undone_by,
                comment=import_.undo_reason,
            )
            if not import_.move(Import.State.UNDONE):
                raise Interrupted("The import has already been undone.")
            AuditEvent.objects.log(
                f"import:{import_.pk}",
                Action.IMPORT_UNDONE,
                import_.undone_by,
                records=len(written),
                vouch_for=[*stage.vouchers, *changes],
            )


def version_from(import_: Import) -> Subquery:
    """The version that the import wrote of the outer query's record."""
    return Subquery(History.objects.filter(id=OuterRef("id"), batch=import_).values("version")[:1])


def refuse_if_built_upon(import_: Import, versions: Any) -> None:
    later = Import.objects.exclude(state=Import.State.UNDONE).exclude(pk=import_.pk)
    rewritten = versions.filter(version__gt=version_from(import_), batch__in=later).values("batch")
    added_to = Record.objects.current().filter(
        valuation__in=versions.filter(batch=import_, version=1, kind=Kind.VALUATION).values("id")
    )
    blockers = {
        *rewritten.values_list("batch", flat=True),
        *added_to.values_list("batch", flat=True),
    }
    if names := [f"{each} (import {each.pk})" for each in later.filter(pk__in=blockers)]:
        raise Interrupted(
            f"Its records have since been changed by {listed(names)}. Undo that first."
        )
