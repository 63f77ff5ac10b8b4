"""Carrying out a plan."""

from collections.abc import Callable
from typing import Any

from babel.numbers import get_territory_currencies
from django.conf import settings
from django.db import IntegrityError

from sources.importing.parties import Parties
from sources.importing.plan import Plan
from sources.importing.reading import Draft
from sources.importing.staging import VERSIONED, Interrupted, Stage, WritingTurn, insert
from sources.models import Account, AuditEvent, Client, Import, Kind, Proposal, Record, Sheet

Progress = Callable[[int, int], None]


def home_currency() -> str:
    return next(iter(get_territory_currencies(settings.CITEBOUND_LOCALE[-2:].upper())), "GBP")


def details_to_change(parties: Parties) -> list[tuple[Client | Account, dict[str, Any]]]:
    """Changes to known clients and accounts. Advisers, owners and households are by reference."""
    changes: list[tuple[Client | Account, dict[str, Any]]] = []
    for reference, client in parties.known_clients.items():
        named = parties.clients[reference]
        wanted: dict[str, Any] = {}
        name = named.details.get("name", client.name)
        if name != client.name and (
            not client.name or (named.declared and is_newest(client, named.as_of))
        ):
            wanted["name"] = name
        if named.household and named.household != (client.household and client.household.reference):
            wanted["household"] = named.household
        present = {user.pk for user in client.advisers.all()}
        if added := {parties.advisers[n] for n in named.links if n in parties.advisers} - present:
            wanted["advisers"] = sorted(added)
        changes.append((client, wanted))
    for reference, named in parties.accounts.items():
        if account := parties.known_accounts.get(reference):
            wanted = {
                key: new for key, new in named.details.items() if getattr(account, key) != new
            }
            if reference in parties.new_owners:
                wanted["owners"] = sorted(parties.new_owners[reference])
            changes.append((account, wanted))
    return [(party, wanted) for party, wanted in changes if wanted]


def is_newest(client: Client, as_of: Any) -> bool:
    return (
        as_of.year == 1
        or not client.records.filter(kind=Kind.CLIENT, withdrawn=False, as_of__gt=as_of).exists()
    )


class Writer:
    def __init__(self, plan: Plan, batch: Import, turn: WritingTurn, progress: Progress) -> None:
        self.plan, self.batch, self.turn, self.progress = plan, batch, turn, progress
        self.parties = plan.contents.parties
        self.clients = {ref: client.pk for ref, client in self.parties.known_clients.items()}
        self.accounts = {ref: account.pk for ref, account in self.parties.known_accounts.items()}
        self.stage = Stage(turn, batch, batch.by, f"Imported from {batch.file_name}"[:80])
        self.sheets: list[Sheet] = []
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
        changes = details_to_change(self.parties)
        with self.stage.publishing():
            self.publish(changes)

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
        if draft.sheet.pk is None:
            draft.sheet.original, draft.sheet.via = self.batch.original, self.batch.via
            draft.sheet.save()
            self.sheets.append(draft.sheet)
        return draft.sheet.pk

    def columns(self, draft: Draft, version: int) -> tuple[Any, ...]:
        """In the order of VERSIONED."""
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
            None,
            self.plan.reading.options.accept_mismatch.strip() if draft.mismatch else "",
            self.batch.by_id if draft.mismatch else None,
        )

    def stage_new(self, drafts: list[Draft]) -> None:
        for chunk in self.turn.chunks(drafts):
            rows = [
                (d.source, d.record_id, d.as_of.isoformat(), *self.columns(d, 1)) for d in chunk
            ]
            for draft, pk in zip(chunk, self.stage.add(rows), strict=True):
                draft.pk = pk
            self.advance(len(chunk))

    def publish(self, changes: list[tuple[Client | Account, dict[str, Any]]]) -> None:
        batch = self.batch
        for party, wanted in changes:
            batch.replaced.append(
                [party._meta.model_name, party.pk, self.apply(party, wanted, batch)]
            )
        for draft in self.plan.proposed:
            Proposal.objects.propose(
                cells=draft.cells.values(),
                by=batch.by,
                source_id=draft.source,
                record_id=draft.record_id,
                sheet_id=self.sheet_id(draft),
                row=draft.row,
                batch=batch,
            )
        if not batch.move(Import.State.STORED, report=batch.report, replaced=batch.replaced):
            raise Interrupted("The import was changed or stored meanwhile.")
        digest = batch.original.sha256 if batch.original else ""
        AuditEvent.objects.log(
            f"import:{batch.pk}",
            "import_stored",
            batch.by,
            sha256=digest,
            counts=self.plan.counts,
            advisers=[
                [pk, made["advisers"][1]] for _, pk, made in batch.replaced if "advisers" in made
            ],
            vouch_for=[
                *self.stage.vouchers,
                Sheet.objects.filter(pk__in=[sheet.pk for sheet in self.sheets]),
            ],
        )

    def apply(
        self, party: Client | Account, wanted: dict[str, Any], batch: Import
    ) -> dict[str, Any]:
        """Make the changes, and return each field's value before and after."""
        made: dict[str, Any] = {}
        if isinstance(party, Client) and (advisers := wanted.pop("advisers", None)):
            insert(
                Client.advisers.through,
                ["client_id", "user_id"],
                [(party.pk, pk) for pk in advisers],
            )
            made["advisers"] = [[], advisers]
        if isinstance(party, Account) and (owners := wanted.pop("owners", None)):
            made["owners"] = [
                sorted(o.pk for o in party.owners.all()),
                sorted(Client.objects.filter(reference__in=owners).values_list("pk", flat=True)),
            ]
            party.owners.set(made["owners"][1])
        if "household" in wanted:
            wanted["household_id"] = self.clients[wanted.pop("household")]
        for key, new in wanted.items():
            made[key] = [
                str(v) if key == "closed_on" and v else v for v in (getattr(party, key), new)
            ]
        if wanted:
            type(party).objects.filter(pk=party.pk).update(**wanted)
        if "household_id" in wanted or "owners" in made:
            model = party._meta.model_name
            AuditEvent.objects.log(f"{model}:{party.pk}", f"{model}_saved", batch.by)
        return made
