"""Invented records, made from a blueprint's slots, so that any blueprint can be filled."""

import io
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import count
from typing import Any

from django.utils import timezone
from PIL import Image

from documents.blueprints.schema import Sourced
from documents.contents import Contents, Entry
from sources.cells import Cell, on_line
from sources.installed import CUSTODIAN
from sources.kinds import KINDS, Kind, is_about
from sources.models import Account, Record
from sources.sums import COST_LINES
from sources.vocabulary import PRIVATE, label_of, type_of

serial = count(1)


def invent(meaning: str) -> str | date | Decimal | bytes:
    """No two figures or texts are alike, so that a value shows which cell it came from."""
    number = next(serial)
    if meaning == "picture":
        Image.new("L", (number, 1)).save(png := io.BytesIO(), "PNG")
        return png.getvalue()
    match type_of(meaning):
        case "money":
            return Decimal(1000 + number)
        case "percent":
            return Decimal(10 + number % 300) / 100
        case "number" | "years":
            return Decimal(number)
        case "date":
            return timezone.localdate() - timedelta(days=0 if meaning == "stated_date" else 2)
    return f"Invented {label_of(meaning).lower()} {number}"


@dataclass
class RecordPlan:
    """A record to be entered, with the fields that will cite it."""

    kind: str
    record_id: str
    owner: dict[str, Any]
    values: dict[str, object] = field(default_factory=dict)
    cited_by: dict[str, str] = field(default_factory=dict)  # Field key: cell name.

    def give(self, *meanings: str) -> None:
        for meaning in meanings:
            self.values.setdefault(meaning, invent(meaning))

    def line(self) -> list[Cell]:
        """The one row of a record that holds its own, such as a model with a single fund."""
        values = {m: 100 if m == "weight" else invent(m) for m in KINDS[self.kind].lines}
        return [on_line(Cell.typed(meaning, value, "GBP"), 1) for meaning, value in values.items()]

    def enter(self, as_of: date, valuation: Record | None = None) -> Record:
        sources = KINDS[self.kind].sources
        return Record.objects.enter(
            source_id=CUSTODIAN if CUSTODIAN in sources else sources[0],
            record_id=self.record_id,
            kind=self.kind,
            as_of=as_of,
            valuation=valuation,
            cells=[
                *(Cell.typed(m, value, "GBP") for m, value in self.values.items()),
                *self.line(),
            ],
            by=None,
            **self.owner,
        )


class Planner:
    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.plans: dict[tuple[object, ...], RecordPlan] = {}
        for account in contents.library.accounts.values():
            self.plan(Kind.VALUATION, {"account": account}).give("cash", "valuation_date")
        for entry in contents.entries.values():
            if entry.spec.kind == "table" and not entry.spec.follows_valuation:
                self.plan_for_rows(entry).cited_by[entry.key] = ""
            elif entry.spec.kind == "table":
                owner = {"account": self.account_of(entry)}
                self.plan(Kind.VALUATION, owner).cited_by[entry.key] = ""
                self.plan(Kind.POSITION, owner).give(*entry.spec.columns)
            elif entry.spec.kind == "sourced" and has_a_record_of_its_own(entry):
                plan = self.plan_for(entry, entry.spec)
                plan.values |= entry.spec.where
                plan.give(
                    *entry.spec.meanings[: 1 if entry.is_picked else None], *entry.spec.having
                )
                plan.cited_by[entry.key] = entry.spec.meanings[0]

    def plan(self, kind: str, owner: dict[str, Any], *traits: object, name: str = "") -> RecordPlan:
        new = RecordPlan(kind, name or f"AUDIT-{next(serial)}", owner)
        return self.plans.setdefault((kind, *owner.values(), *traits, name), new)

    def account_of(self, entry: Entry) -> Account:
        accounts = self.contents.library.accounts
        return accounts[(entry.subject and entry.subject.account_id) or min(accounts)]

    def plan_beside(self, entry: Entry, key: str) -> RecordPlan:
        other = self.contents.resolve(key, entry.subject)[0]
        assert other.spec.kind == "sourced"
        return self.plan_for(other, other.spec)

    def plan_for_rows(self, entry: Entry) -> RecordPlan:
        leader = entry.spec.leader
        return self.plan_beside(entry, leader) if leader else self.plan(entry.spec.kinds[0], {})

    def plan_for(self, entry: Entry, spec: Sourced) -> RecordPlan:
        kind = next((each for each in spec.record if each != Kind.STATEMENT), Kind.STATEMENT)
        if spec.follows:
            return self.plan_beside(entry, spec.follows)
        if spec.describes:
            said = self.plan_beside(entry, spec.describes).values["risk_profile"]
            (level := self.plan(kind, {}, said)).values["risk_profile"] = said
            level.give("risk_rank")
            return level
        if spec.paired_with:
            pair = self.plan_beside(entry, spec.paired_with).values
            return self.plan(
                kind, {}, name=str(pair.setdefault("paired_drawback", f"BUT-{next(serial)}"))
            )
        if is_about(kind, "firm"):
            owner: dict[str, Any] = {}
        elif spec.follows_account:
            owner = {"account": self.account_of(entry)}
            if kind == Kind.CLIENT:  # As in a client list, an account is named on its owner's row.
                owner["client"] = owner["account"].owners.first()
        else:
            person = entry.subject and entry.subject.client
            if spec.about == "anyone" and entry.subject and entry.subject.account:
                person = entry.subject.account.owners.first()
            owner = {"client": person or self.contents.document.client}
        # An account has one valuation on a day, and one record's cost lines must add up.
        traits = () if kind == Kind.VALUATION or spec.record_id else sorted(spec.where.items())
        # A private answer has a record to itself, as it has from a file or a form.
        return self.plan(kind, owner, *traits, *PRIVATE & set(spec.meanings), name=spec.record_id)

    def enter(self, as_of: date, *, valuations_only: bool = False) -> dict[str, tuple[Record, str]]:
        """Store the records, reconciled. Gives the record and cell that each field should cite."""
        held = defaultdict(list)
        for plan in self.plans.values():
            if plan.kind == Kind.POSITION:
                held[plan.owner["account"]].append(plan)
        cited: dict[str, tuple[Record, str]] = {}
        for plan in self.plans.values():
            entered = []
            if plan.kind == Kind.VALUATION:
                positions = held[plan.owner["account"]]
                reconcile(plan, positions, as_of)
                valuation = plan.enter(as_of)
                entered = [(plan, valuation), *((p, p.enter(as_of, valuation)) for p in positions)]
            elif plan.kind != Kind.POSITION and not valuations_only:
                if lines := [Decimal(str(plan.values[m])) for m in COST_LINES if m in plan.values]:
                    plan.values["total_cost"] = sum(lines)
                entered = [(plan, plan.enter(as_of))]
            for each, record in entered:
                cited |= {key: (record, cell) for key, cell in each.cited_by.items()}
        return cited


def has_a_record_of_its_own(entry: Entry) -> bool:
    """False for what is written, and for what looks back to a year that the specimen lacks."""
    spec, leader = entry.spec, entry.contents.blueprint.fields.get(entry.spec.leader)
    looks_back = any(
        each and each.kind == "sourced" and each.year_before for each in (spec, leader)
    )
    return not (looks_back or spec.looks_back_to or entry.takes_statement)


def reconcile(valuation: RecordPlan, positions: list[RecordPlan], as_of: date) -> None:
    worth = [Decimal(str(invent("value"))) for _ in positions]
    invested = sum(worth) or Decimal(str(invent("invested")))
    cash = Decimal(str(invent("cash")))
    valuation.values |= {"valuation_date": as_of, "cash": cash, "invested": invested}
    valuation.values["total_value"] = invested + cash
    if valuation.record_id.startswith("AUDIT-"):
        valuation.record_id = f"AUDIT-{next(serial)}"
    for position, value in zip(positions, worth, strict=True):
        position.values |= {"value": value, "weight": round(value * 100 / invested, 2)}
