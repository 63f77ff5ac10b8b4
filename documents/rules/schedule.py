"""When a client's reviews fell due, and what came of each. It is worked out afresh each time."""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import takewhile
from typing import TypeAlias

from documents.choices import Step


@dataclass(frozen=True)
class Terms:
    on: date
    months: int  # None are owed from a date whose interval is 0.
    fee: str = ""


@dataclass(frozen=True)
class Note:
    on: date
    step: str
    by_name: str = ""


@dataclass(frozen=True)
class Letter:
    """An issued review, at its as-at date. One from outside Citebound has no reference."""

    on: date
    issued_on: date
    reference: str = ""
    review_id: int | None = None
    promised: date | None = None  # The date that it gave for the next review.
    met_on: date | None = None
    by_name: str = ""  # Who recorded one from outside.
    # A couple's letter from before this service took over from the household's, or its members'.
    is_inherited: bool = False


Event: TypeAlias = Terms | Note | Letter


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def due_after(last: Letter | date, months: int) -> date:
    """An interval later, or sooner if the client was told so."""
    if isinstance(last, date):
        return add_months(last, months)
    usual = add_months(last.on, months)
    return last.promised if last.promised and last.on < last.promised < usual else usual


def day_of(last: Letter | date) -> date:
    return last.on if isinstance(last, Letter) else last


def halfway(first: date, last: date) -> date:
    return last - (last - first) / 2  # Any odd day goes to the first half.


@dataclass
class Owed:
    """One review that the client was, or will be, owed."""

    due_on: date
    follows: Letter | date
    terms: Terms
    notes: list[Note] = field(default_factory=list)
    letters: list[Letter] = field(default_factory=list)

    def is_far_off(self, day: date) -> bool:
        return day < halfway(day_of(self.follows), self.due_on)

    def days_of(self, *steps: str) -> list[date]:
        """An entry that a back-dated review has left far ahead of this one closes nothing."""
        notes = (n for n in self.notes if n.step == Step.INVITED or not self.is_far_off(n.on))
        return [each.on for each in notes if each.step in steps]

    @property
    def outcome(self) -> str:
        """Nothing while it is open. Silence after a refusal does not take the refusal back."""
        if self.letters or self.days_of(Step.HELD):
            return Step.HELD
        return next((step for step in (Step.DECLINED, Step.NO_REPLY) if self.days_of(step)), "")

    @property
    def is_promised(self) -> bool:
        """Whether the last letter's own date for it is sooner than the interval's."""
        last = self.follows
        usual = add_months(day_of(last), self.terms.months)
        return isinstance(last, Letter) and last.promised == self.due_on < usual

    @property
    def lacks_its_letter(self) -> bool:
        return self.outcome == Step.HELD and not self.letters

    @property
    def leads(self) -> Letter | date:
        """What the next review is counted from."""
        if self.letters:
            return self.letters[-1]
        return min(self.days_of(Step.HELD), default=self.due_on)


class Schedule:
    def __init__(self, events: Iterable[Event], today: date) -> None:
        self.owed: list[Owed] = []
        self.terms: Terms | None = None  # None while they are on no service.
        self.began_on = date.min
        self.last_letter: Letter | None = None
        self.lapses_on = date.min  # Until then, a letter makes good an ended service's last review.
        for event in in_order(list(events)):
            self.roll_to(event.on)
            if isinstance(event, Terms):
                self.change_terms(event)
            elif isinstance(event, Letter):
                self.add_letter(event)
            elif self.terms:
                self.add_note(event)
        self.roll_to(today)

    @property
    def coming(self) -> Owed:
        assert self.terms
        follows = self.owed[-1].leads
        return Owed(max(due_after(follows, self.terms.months), self.terms.on), follows, self.terms)

    @property
    def rolls_on(self) -> date | None:
        """When the next review takes over: halfway to it, or three quarters if this is open."""
        if not self.terms:
            return None
        last, coming = self.owed[-1], self.coming
        middle = halfway(day_of(last.leads), coming.due_on)
        return middle if last.outcome else halfway(middle, coming.due_on)

    @property
    def every(self) -> list[Owed]:
        """With the next one, once the last is done."""
        return [*self.owed, self.coming] if self.terms and self.owed[-1].outcome else self.owed

    @property
    def next(self) -> Owed | None:
        """The review to attend to: one whose letter is missing, or the first still open."""
        if not self.terms:
            return None
        if self.owed[-1].lacks_its_letter:
            return self.owed[-1]
        still_open = takewhile(lambda each: not each.outcome, reversed(self.every))
        return [each for each in still_open if each.due_on >= self.began_on][-1]

    @property
    def latest(self) -> Letter | Note | None:
        """The last review, or a refusal or a silence since."""
        unheld = (each for each in self.owed if each.outcome in (Step.DECLINED, Step.NO_REPLY))
        answers = [note for each in unheld for note in each.notes if note.step == each.outcome]
        found: list[Letter | Note] = [*answers[::-1], *filter(None, [self.last_letter])]
        return max(found, key=lambda each: each.on, default=None)

    def roll_to(self, day: date) -> None:
        while self.rolls_on and day >= self.rolls_on:
            self.owed.append(self.coming)

    def change_terms(self, terms: Terms) -> None:
        follows: Letter | date | None = None
        notes: list[Note] = []
        if not self.terms:
            self.began_on, follows = terms.on, self.last_letter or terms.on
        elif not self.owed[-1].outcome and self.owed[-1].due_on >= terms.on:
            not_yet_due = self.owed.pop()
            follows, notes = not_yet_due.follows, not_yet_due.notes
        self.lapses_on = date.min if follows else self.rolls_on or date.min
        self.terms = terms if terms.months else None
        if self.terms and follows:
            due_on = max(due_after(follows, terms.months), terms.on)
            self.owed.append(Owed(due_on, follows, terms, notes))

    def add_letter(self, letter: Letter) -> None:
        self.last_letter = letter
        if self.terms or letter.on < self.lapses_on:
            last = self.owed[-1]
            if not last.letters and last.is_far_off(letter.on):
                last.due_on = letter.on  # It was brought forward.
            last.letters.append(letter)

    def add_note(self, note: Note) -> None:
        if note.step == Step.INVITED and self.is_an_early_invitation(note.on):
            self.owed.append(self.coming)
        last = self.owed[-1]
        if not last.outcome and last.is_far_off(note.on) and self.brings_forward(note):
            last.due_on = note.on
        last.notes.append(note)

    def is_an_early_invitation(self, day: date) -> bool:
        """The last letter has gone, and it is a quarter of the way to the next review."""
        last = self.owed[-1]
        issued_on = max((each.issued_on for each in last.letters), default=date.max)
        return day > issued_on and day >= halfway(day_of(last.leads), self.rolls_on or day)

    def brings_forward(self, note: Note) -> bool:
        follows = self.owed[-1].follows
        if note.step == Step.HELD:  # Unless it is the meeting that the last letter was about.
            return not (isinstance(follows, Letter) and note.on <= follows.issued_on)
        # With no earlier review to count from, the first is whenever something comes of it.
        is_first = all(each.due_on < self.began_on for each in self.owed[:-1])
        return note.step != Step.INVITED and is_first and follows == self.began_on


def in_order(events: list[Event]) -> list[Event]:
    terms = {each.on: each for each in events if isinstance(each, Terms)}  # The last of each day.
    began = min(terms, default=date.min)

    def place(event: Event) -> tuple[date, int]:
        if isinstance(event, Terms):  # A service ends after whatever was done on its last day.
            return event.on, 4 if event is terms[event.on] and not event.months else 1
        if isinstance(event, Note):
            return event.on, 2
        if event.is_inherited or not event.reference:  # It starts the count, before the terms.
            return event.on, 0
        # A letter that was being written when the service began is its first review.
        return max(event.on, min(began, event.issued_on)), 3

    return sorted(events, key=place)
