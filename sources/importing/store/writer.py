"""Carrying out a plan."""

from collections.abc import Callable
from typing import Any

from django.db import IntegrityError

from sources.actions import Action
from sources.cells import home_currency
from sources.importing.known import Origin
from sources.importing.records.draft_records import Draft
from sources.importing.store.details import carry_out
from sources.importing.store.plan import Plan
from sources.importing.store.queueing import Interrupted, WritingTurn
from sources.importing.store.repeats import Repeats
from sources.importing.store.sql import insert
from sources.importing.store.versions import VERSIONED, Stage
from sources.kinds import Kind
from sources.models import Account, AuditEvent, Client, Detail, Import, Proposal, Record, Sheet
from sources.models.files import plain_name

Progress = Callable[[int, int], None]


class Writer:
    def __init__(self, plan: Plan, import_: Import, turn: WritingTurn, progress: Progress) -> None:
        self.plan, self.import_, self.turn, self.progress = plan, import_, turn, progress
        self.parties = plan.drafted.parties
        self.clients = {ref: client.pk for ref, client in self.parties.known_clients.items()}
        self.accounts = {ref: account.pk for ref, account in self.parties.known_accounts.items()}
        self.stage = Stage(turn, import_, import_.by, f"Imported from {import_.file_name}"[:80])
        self.sheets: dict[Origin, int] = {}
        self.done = 0

    def write(self) -> None:
        try:
            self.stage_parties()
            self.stage_new([draft for draft in self.plan.new if draft.kind != Kind.POSITION])
            self.stage_new([draft for draft in self.plan.new if draft.kind == Kind.POSITION])
        except IntegrityError:
            raise Interrupted(
                "Someone has just added one of these records or clients. Run the import again."
            ) from None
        for chunk in self.turn.chunks(self.plan.restated):
            self.stage.change([(d.pk, *self.columns(d, version + 1)) for d, version in chunk])
            self.advance(len(chunk))
        for chunk in self.turn.chunks(self.plan.withdrawn):
            versions = dict(chunk)
            rows = Record.objects.filter(pk__in=versions).values("pk", *VERSIONED)
            self.stage.copy(
                (row["pk"], versions[row["pk"]], row | {"withdrawn": True}) for row in rows
            )
            self.advance(len(chunk))
        repeats = Repeats(self.plan)
        with self.stage.publishing():
            repeats.save(self.import_)
            self.publish()

    def advance(self, count: int) -> None:
        self.done += count
        self.progress(
            self.done, len(self.plan.new) + len(self.plan.restated) + len(self.plan.withdrawn)
        )

    def stage_parties(self) -> None:
        parties = self.parties
        households_first = sorted(
            parties.new_clients, key=lambda ref: "is_household" not in parties.clients[ref].details
        )
        groups = [r for r in households_first if "is_household" in parties.clients[r].details]
        for references in (
            *self.turn.chunks(groups),
            *self.turn.chunks(households_first[len(groups) :]),
        ):
            named = [parties.clients[reference] for reference in references]
            clients = [
                Client(
                    reference=reference,
                    staged=True,
                    household_id=self.clients.get(each.household),
                    **each.details,
                )
                for reference, each in zip(references, named, strict=True)
            ]
            with self.turn.step():
                Client.with_staged.bulk_create(clients)
                links = {
                    (client.pk, parties.advisers[name])
                    for client, each in zip(clients, named, strict=True)
                    for name in each.links & parties.advisers.keys()
                }
                insert(Client.advisers.through, ["client_id", "user_id"], list(links))
            self.clients |= {client.reference: client.pk for client in clients}
        for references in self.turn.chunks(parties.new_accounts):
            accounts = [
                Account(
                    reference=ref,
                    staged=True,
                    **{"currency": home_currency()} | parties.accounts[ref].details,
                )
                for ref in references
            ]
            with self.turn.step():
                Account.with_staged.bulk_create(accounts)
                owners = [
                    (a.pk, self.clients[o])
                    for a in accounts
                    for o in parties.accounts[a.reference].links
                ]
                insert(Account.owners.through, ["account_id", "client_id"], owners)
            self.accounts |= {account.reference: account.pk for account in accounts}

    def sheet_id(self, draft: Draft) -> int:
        origin, import_ = draft.origin, self.import_
        if origin.pk is None and origin not in self.sheets:
            self.sheets[origin] = Sheet.objects.create(
                file_name=plain_name(import_.file_name),
                original=import_.original,
                via=import_.via,
                name=origin.name,
                kind=origin.kind,
                columns=origin.columns,
            ).pk
        return origin.pk or self.sheets[origin]

    def columns(self, draft: Draft, version: int) -> tuple[Any, ...]:
        """A version's columns, in the order of VERSIONED."""
        return (
            version,
            str(draft.kind),
            self.clients.get(draft.client),
            self.accounts.get(draft.account),
            draft.valuation.pk if draft.valuation else None,
            draft.instrument,
            self.sheet_id(draft),
            draft.row,
            draft.packed.decode(),
            False,
            self.plan.authors.get(draft.pk),
            self.plan.dialogue.options.accept_mismatch.strip() if draft.mismatch else "",
            self.import_.by_id if draft.mismatch else None,
        )

    def stage_new(self, drafts: list[Draft]) -> None:
        for chunk in self.turn.chunks(drafts):
            rows = [
                (d.source, d.record_id, d.as_of.isoformat(), *self.columns(d, 1)) for d in chunk
            ]
            for draft, pk in zip(chunk, self.stage.add(rows), strict=True):
                draft.pk = pk
            self.advance(len(chunk))

    def publish(self) -> None:
        import_ = self.import_
        carry_out(self.plan.details, import_)
        for draft in self.plan.proposed:
            Proposal.objects.propose(
                cells=draft.cells.values(),
                by=import_.by,
                source_id=draft.source,
                record_id=draft.record_id,
                kind=draft.kind,
                sheet_id=self.sheet_id(draft),
                row=draft.row,
                batch=import_,
            )
        if not import_.move(Import.State.STORED, report=import_.report):
            raise Interrupted("The import was changed or stored meanwhile.")
        digest = import_.original.sha256 if import_.original else ""
        AuditEvent.objects.log(
            f"import:{import_.pk}",
            Action.IMPORT_STORED,
            import_.by,
            sha256=digest,
            counts=self.plan.counts,
            advisers=[
                [change.client_id, sorted(set(change.after) - set(change.before))]
                for change in import_.changes.filter(detail=Detail.ADVISERS)
            ],
            vouch_for=[
                *self.stage.vouchers,
                import_.changes.all(),
                Sheet.objects.filter(pk__in=self.sheets.values()),
            ],
        )
