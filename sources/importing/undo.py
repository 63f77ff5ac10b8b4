"""Undoing a whole import. Nothing is deleted: each record gets one more version."""

from typing import Any

from django.db.models import F, OuterRef, Subquery

from sources.importing.reading import listed
from sources.importing.staging import VERSIONED, History, Interrupted, Stage, turn_to_write
from sources.importing.store import Progress
from sources.models import Account, AuditEvent, Client, Import, Proposal, Record


def undo(batch: Import, progress: Progress) -> None:
    """Withdraw what it added, and put back what it changed."""
    with turn_to_write() as turn:
        stage = Stage(turn, batch, batch.undone_by, f"Import undone: {batch.undo_reason}")
        written = dict(History.objects.filter(batch=batch).values_list("id", "version"))
        for done, pks in enumerate(turn.chunks(written)):
            versions = History.objects.filter(id__in=pks)
            refuse_if_built_upon(batch, versions)
            ours = History.objects.filter(id=OuterRef("id"), batch=batch).values("version")[:1]
            earlier = versions.annotate(ours=Subquery(ours)).filter(version=F("ours") - 1)
            before = {row["id"]: row for row in earlier.values("id", *VERSIONED)}
            stage.copy(
                (row["id"], row["version"], before.get(row["id"], row | {"withdrawn": True}))
                for row in Record.objects.filter(pk__in=pks).values("id", *VERSIONED)
            )
            progress(done * len(pks), len(written))
        with stage.publishing():
            for model, pk, changes in batch.replaced:
                put_back((Client if model == "client" else Account).objects.get(pk=pk), changes)
                AuditEvent.objects.log(f"{model}:{pk}", f"{model}_saved", batch.undone_by)
            batch.proposals.filter(state=Proposal.State.WAITING).update(
                state=Proposal.State.RETURNED, decided_by=batch.undone_by, comment=batch.undo_reason
            )
            if not batch.move(Import.State.UNDONE):
                raise Interrupted("The import has already been undone.")
            AuditEvent.objects.log(
                f"import:{batch.pk}",
                "import_undone",
                batch.undone_by,
                records=len(written),
                vouch_for=stage.vouchers,
            )


def refuse_if_built_upon(batch: Import, versions: Any) -> None:
    later = Import.objects.exclude(state=Import.State.UNDONE).exclude(pk=batch.pk)
    ours = History.objects.filter(id=OuterRef("id"), batch=batch).values("version")[:1]
    rewritten = versions.filter(version__gt=Subquery(ours), batch__in=later).values("batch")
    added_to = Record.objects.current().filter(
        valuation__in=versions.filter(batch=batch, version=1, kind="valuation").values("id")
    )
    blockers = {
        *rewritten.values_list("batch", flat=True),
        *added_to.values_list("batch", flat=True),
    }
    if names := [f"{each} (import {each.pk})" for each in later.filter(pk__in=blockers)]:
        raise Interrupted(
            f"Its records have since been changed by {listed(names)}. Undo that first."
        )


def put_back(party: Client | Account, changes: dict[str, list[Any]]) -> None:
    """Only what nobody has changed again since."""
    for key, (before, after) in changes.items():
        if isinstance(party, Client) and key == "advisers":
            party.advisers.remove(*after)
        elif isinstance(party, Account) and key == "owners":
            if sorted(party.owners.values_list("pk", flat=True)) == after:
                party.owners.set(before)
        else:
            type(party).objects.filter(pk=party.pk, **{key: after}).update(**{key: before})
