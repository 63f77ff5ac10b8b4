"""A firm's own list of services and past reviews, read into the register. All of it, or none."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import NamedTuple

from documents.actors import Actor
from documents.choices import Step
from documents.models import Service
from documents.models.ledgers import Ledger
from documents.oversight.register_sheets import MISSED, outcome_of
from documents.refusals import Refused
from documents.rules.register import Fee, first_day, require_terms
from documents.rules.schedule import add_months
from sources.chunks import chunked
from sources.importing import CURRENCIES, BadValue, PlainFile, PlainRow
from sources.importing.limits import Unreadable
from sources.models import Client

MOST_ROWS = 5000
COLUMNS = {
    "client": "client reference, client ref, client id, client, reference, household reference",
    "name": "name, client name",
    "months": "interval in months, interval months, interval, months, frequency, review frequency",
    "fee": "fee a year, fee, yearly fee, annual fee, ongoing fee",
    "began": "service began, service start, start date, started, since",
    "last": "last review, last reviewed, last review date, date of last review",
    "held": "held, review held, date held",
    Step.INVITED: "invited, date invited",
    Step.DECLINED: "declined, date declined",
    Step.NO_REPLY: "no reply, no response",
}
INTERVALS = {"yearly": 12, "annual": 12, "annually": 12, "half yearly": 6, "quarterly": 3}
DATED = ("began", "last", "held", Step.INVITED, Step.DECLINED, Step.NO_REPLY)


class Outcome(NamedTuple):
    client: Client
    was: str  # The terms that the file replaces.
    ledger: Ledger

    @property
    def missed(self) -> int:
        return sum(outcome_of(each) == MISSED for each in self.ledger.schedule.every)


class RegisterImport:
    def __init__(self, data: bytes, name: str, *, by: Actor) -> None:
        self.by, self.sha256 = by, hashlib.sha256(data).hexdigest()
        self.problems: list[str] = []
        self.outcomes: list[Outcome] = []
        self.rows: dict[Client, list[PlainRow]] = defaultdict(list)
        try:
            self.file = PlainFile(data, name, COLUMNS)
        except Unreadable as error:
            self.problems.append(str(error))
        else:
            self.find_clients(
                [row for row in self.file.rows if row.cells.keys() - {"client", "name"}]
            )

    def find_clients(self, rows: list[PlainRow]) -> None:
        if not 0 < len(rows) <= MOST_ROWS:
            self.problems.append(f"Give from 1 to {MOST_ROWS:,} rows with a service or a date.")
            return
        kept, found = Client.objects.kept_by(self.by.user).in_use(), dict[str, Client]()
        for some in chunked({row.cells.get("client", "") for row in rows}):
            found |= {each.reference: each for each in kept.filter(reference__in=some)}
        for row in rows:
            if client := found.get(reference := row.cells.get("client", "")):
                self.rows[client].append(row)
                name = row.cells.get("name", "")
                if name and client.name and words_in(name).isdisjoint(words_in(client.name)):
                    self.problems.append(
                        f"{row.place}: {reference} is {client}, and not “{name[:60]}”."
                    )
            else:
                self.problems.append(
                    f"{row.place}: none of your clients has the reference “{reference[:60]}”."
                )

    def rehearse(self) -> None:
        self.enter(Ledger.of([each.pk for each in self.rows]))

    def store(self) -> int:
        """Returns how many clients' entries it changed."""
        with Service.objects.all().importing(self.rows, self.sha256, by=self.by) as ledgers:
            self.enter(ledgers)
            for each in ledgers.values() if self.problems else ():
                each.new.clear()
        return 0 if self.problems else len(self.outcomes)

    def enter(self, ledgers: dict[int, Ledger]) -> None:
        unserved = [each for each in self.rows if not ledgers[each.pk].is_on_a_service]
        for client, rows in self.rows.items():
            ledger = ledgers[client.pk]
            had = ledger.terms[-1:]
            self.enter_client(ledger, rows)
            if ledger.new:
                was = str(had[0]) if had and had[0] is not ledger.terms[-1] else ""
                self.outcomes.append(Outcome(client, was, ledger))
        starting = [each for each in unserved if ledgers[each.pk].is_on_a_service]
        for client, why in Service.objects.overlaps(starting).items():
            self.problems.append(f"{self.rows[client][0].place}: {why}")

    def enter_client(self, ledger: Ledger, rows: list[PlainRow]) -> None:
        terms, dates = {}, []
        for row in rows:
            with self.noting(row):
                if row.cells.keys() & {"months", "fee"}:
                    terms[self.months_in(row), self.fee_in(row)] = row
                dates += [(on, name, row) for name in DATED if (on := self.date_in(row, name))]
        dates.sort(key=lambda each: (each[0], DATED.index(each[1])))
        issued = {each.on for each in ledger.letters}
        for on, name, row in dates:
            if name in ("last", "held") and on not in issued:
                with self.noting(row):
                    ledger.record(Step.ELSEWHERE, on)
        for number, ((months, fee), row) in enumerate(terms.items()):
            with self.noting(row):
                if number:
                    raise BadValue("An earlier row gives this client another interval or fee.")
                require_terms(months, fee)
                ledger.set_terms(
                    months, fee, None if ledger.terms else start_of(ledger, dates, months)
                )
        if not (ledger.terms or terms or self.problems):
            self.problems.append(f"{rows[0].place}: give this client an interval and a fee.")
        for on, name, row in dates if ledger.terms else ():
            if name in Step.values and name != "held":
                with self.noting(row):
                    ledger.record(name, on)

    @contextmanager
    def noting(self, row: PlainRow) -> Iterator[None]:
        try:
            yield
        except (BadValue, Refused) as error:
            said = error.detail if isinstance(error, Refused) else str(error)
            self.problems.append(f"{row.place}: {said}")

    def months_in(self, row: PlainRow) -> int:
        said = row.cells.get("months", "").casefold().replace("-", " ")
        if found := re.fullmatch(r"(?:every )?([0-9]{1,2})(?:\.0+)?(?: ?month(?:s|ly)?)?", said):
            return int(found[1])
        if said not in INTERVALS:
            raise BadValue("Give the interval in months, such as 12.")
        return INTERVALS[said]

    def fee_in(self, row: PlainRow) -> Fee:
        with naming(raw := row.cells.get("fee", "")):
            amount, unit = self.file.figure(raw)
        unit = unit or row.units.get("fee", "")
        if amount is None or not (unit == "%" or unit in CURRENCIES):
            raise BadValue("Give the yearly fee with its unit, such as 0.5% or £750.")
        return Fee(amount, unit)

    def date_in(self, row: PlainRow, name: str) -> date | None:
        with naming(raw := row.cells.get(name, "")):
            return self.file.date(raw)


def words_in(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold())) - {"and"}


@contextmanager
def naming(raw: str) -> Iterator[None]:
    try:
        yield
    except BadValue as error:
        raise BadValue(f"“{raw[:60]}” {error}.") from None


def start_of(ledger: Ledger, dates: list[tuple[date, str, PlainRow]], months: int) -> date:
    """A file that gives only the last review says nothing of earlier years, so none is counted."""
    began, last = ([on for on, name, _ in dates if name == each] for each in ("began", "last"))
    known = [first_day(ledger.events), *(on for on, name, _ in dates if name != "began")]
    if last:  # Its own invitation may come a little before it.
        return max([min(on for on in known if on > add_months(min(last), -months)), *began])
    return min(began or known)
