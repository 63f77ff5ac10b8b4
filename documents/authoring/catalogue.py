"""The values that the picker offers, in plain words, and declaring one when it is picked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from django.utils.text import Truncator

from documents.authoring.plain import BUILT_IN, Table, first_free, listed
from documents.authoring.work import Part, Work
from sources.cells import plain_words
from sources.kinds import Kind, RecordKind
from sources.sums import COST_LINES
from sources.vocabulary import OWN, PRIVATE, in_a_sentence, label_of, phrase_for

LETTER, WRITTEN, WORDING, IN_USE = (
    "The letter",
    "Written by the adviser",
    "Approved wording",
    "Already in this blueprint",
)
KNOWN_WORDING = {
    "DISC-RISK-001": ("The risk warning", "risk_warning"),
    "DISC-CHARGE-002": ("The charges warning", "charges_warning"),
    "DISC-SCOPE-004": ("The limits of our advice", "scope_note"),
    "DISC-CANCEL": ("The right to cancel", "right_to_cancel"),
    "DISC-COMPLAIN": ("How to complain", "how_to_complain"),
    "DISC-COMPENSATE": ("The compensation scheme", "compensation"),
    "DISC-STATUS": ("Our regulatory status", "regulatory_status"),
}
# The two warnings can be placed before the firm has approved its text for them.
ALWAYS_OFFERED = ("DISC-RISK-001", "DISC-CHARGE-002")
STATEMENTS = {
    "reason": ("The adviser’s reason", "Why, in your own words", "statement"),
    "drawback": ("The drawbacks, in the adviser’s words", "Drawbacks", "statement"),
    "next_steps": ("What to do next", "What to do next", "statement"),
    "meeting_date": ("The date of the meeting", "Date of the meeting", "stated_date"),
    "next_review": ("The date of the next review", "Date of the next review", "stated_date"),
}
# The adviser picks one record of these kinds by its name, and its other values follow.
CHOSEN = (Kind.ILLUSTRATION, "firm_fee", "benchmark", "model")
# These kinds have items written for them below, and those after only feed other values.
LISTED_APART = (Kind.CLIENT, Kind.WORDING, Kind.STATEMENT)
NOT_OFFERED = (Kind.POSITION, Kind.INSTRUMENT, Kind.ALLOWANCE, Kind.RISK_LEVEL)
ONE_ACCOUNT = "For a letter about one account, which the adviser chooses."
ONE_PERSON = "For a letter to one person."
SMALL_WORDS = ("the", "of", "for", "s")
SHORT_NAMES = {
    "total_value": "value",
    "adviser_cost": "ongoing fee, as paid to us",
    "benchmark_return": "return",
    "service_description": "description",
}
# What a Word letter's placeholders call things.
ALSO_CALLED = {
    "account": "plan policy portfolio fund product",
    "greeting": "dear salutation first name forename line",
    "client_address": "block",
    "adviser": "advisor signature signed consultant",
    "as_at": "today letter",
    "total_value": "valuation worth",
    "risk_profile": "atr profile",
}
# These are the author's to change. All else in a declaration says which value it is.
NOT_DEFINING = ("key", "label", "hint", "required", "omit_blank", "person_only", "absent")


@dataclass(frozen=True)
class Item:
    group: str
    said: str
    key: str  # That which it would like, or that of a built-in or of a field that is declared.
    spec: Table = field(default_factory=dict)
    scope: str = ""
    needs: tuple["Item", ...] = ()  # Its spec names these by the keys that they would like.
    hint: str = ""

    @property
    def id(self) -> str:
        return f"{self.group}/{self.scope}/{self.key}"

    def fit(self, asked: Sequence[str]) -> tuple[int, ...]:
        """How well a search names it: by the words that it has, and then by having few others."""
        own = plain_words(self.said).split()
        called = " ".join(ALSO_CALLED.get(each, "") for each in (self.key, *own))
        others = plain_words(f"{called} {self.group} {self.hint}").split()
        named, near = (
            sum(any(word.startswith(each) for word in words) for each in asked)
            for words in (own, [*own, *others])
        )
        return near, named, -len(own)


def sourced(label: str, kind: str, meaning: str, **more: object) -> Table:
    return {"label": label, "kind": "sourced", "record": str(kind), "meanings": meaning, **more}


def statement(label: str, meaning: str, topic: str, **more: object) -> Table:
    return sourced(label, Kind.STATEMENT, meaning, where={"topic": topic}, **more)


def derived(label: str, operation: str, *inputs: str, **more: object) -> Table:
    return {"label": label, "kind": "derived", "operation": operation, "inputs": [*inputs], **more}


def greeting(names: Item) -> Item:
    hint = "What follows “Dear”, if their first names will not do."
    own = statement("How to greet them", "salutation", "salutation", omit_blank=True, hint=hint)
    needs = Item(LETTER, "", "salutation", own), names
    spec, hint = derived("Greeting", "greeting"), "Their first names, to follow “Dear”."
    return Item(LETTER, "The greeting", "greeting", spec, needs=needs, hint=hint)


def wording_item(id: str, text: str) -> Item:
    if id in KNOWN_WORDING:
        said, key = KNOWN_WORDING[id]
        label = said.removeprefix("The ").capitalize()
    else:
        said = label = f"The wording {id}"
        key = "_".join(plain_words(f"wording {id}").encode("ascii", "ignore").decode().split())
    spec = sourced(label, Kind.WORDING, "wording", record_id=id)
    return Item(WORDING, said, key[:40], spec, hint=Truncator(text).chars(110))


def short_name(meaning: str) -> str:
    """As it reads after an owner, as in "each account's value"."""
    return SHORT_NAMES.get(meaning) or phrase_for(meaning).removeprefix("the ")


class Catalogue:
    def __init__(
        self, work: Work, part: Part, kinds: Mapping[str, RecordKind], wording: Mapping[str, str]
    ) -> None:
        """`wording` has the text of each approved wording, by its id."""
        self.work, self.part, self.kinds, self.wording = work, part, kinds, wording
        self.repeats = work.repeats

    def items(self) -> list[Item]:
        offered = [*self.about_the_letter(), *self.from_records(), *self.approved_wording()]
        known = {self.key_of(each) for each in offered}
        return [*self.in_use(known), *offered]

    def search(self, text: str) -> list[Item]:
        asked = [word for word in plain_words(text).split() if word not in SMALL_WORDS]
        if not asked:
            return self.items()
        fits = [(each.fit(asked), each) for each in self.items()]
        return [each for fit, each in sorted(fits, key=lambda f: f[0], reverse=True) if fit[0]]

    def key_of(self, item: Item) -> str | None:
        """The field that is this value already, if there is one."""
        if not item.spec:
            return item.key
        wanted = self.linked(item, [self.key_of(each) or "" for each in item.needs])
        for key, each in self.work.declared.items():
            if each.scope == item.scope and defining(each.spec) == defining(wanted):
                return key
        return None

    def pick(self, item: Item) -> str:
        """The key to put in a sentence. A value is declared once, however often it is printed."""
        if key := self.key_of(item):
            return key
        spec = self.linked(item, [self.pick(each) for each in item.needs])
        if spec["label"] in (taken := self.work.names.labels):
            spec["label"] = first_free(item.said or spec["label"], " ", taken)
        return self.work.declare(spec, item.scope, item.key)

    def linked(self, item: Item, keys: list[str]) -> Table:
        return (
            item.spec
            | ({"inputs": keys} if "inputs" in item.spec else {})
            | ({"follows": keys[0]} if "follows" in item.spec else {})
        )

    # What is on offer

    def in_use(self, known: set[str | None]) -> Iterator[Item]:
        for key, each in self.work.declared.items():
            if key not in known:
                hint = self.work.names.field(each.spec)
                yield Item(IN_USE, each.spec["label"], key, scope=each.scope, hint=hint)

    def about_the_letter(self) -> Iterator[Item]:
        name = Item(LETTER, "The client’s name", "client_name", sourced("Client", "client", "name"))
        address = sourced("Address", "client", "address", required=False)
        each_name = sourced("Name", "client", "name")
        person = Item(LETTER, "Each person’s name", "person_name", each_name, "person")
        yield name
        yield Item(LETTER, "The client’s address", "client_address", address)
        yield greeting(person if "person" in self.repeats else name)
        hint = "Alone on a line, it signs the letter."
        yield Item(LETTER, BUILT_IN["adviser"], "adviser", hint=hint)
        yield Item(LETTER, BUILT_IN["as_at"], "as_at")
        yield person
        if "account" not in self.repeats:
            label = sourced("Account", "client", "account_label", about="account")
            yield Item(LETTER, "The account’s name", "account_name", label, hint=ONE_ACCOUNT)
        yield Item(LETTER, "Each account’s name", "subject", scope="account")
        for topic, (said, called, meaning) in STATEMENTS.items():
            yield Item(WRITTEN, said, topic, statement(called, meaning, topic), self.part.repeat)

    def from_records(self) -> Iterator[Item]:
        for kind in self.kinds.values():
            if kind.name in CHOSEN:
                yield from self.of_a_chosen_record(kind)
            elif kind.name not in (*LISTED_APART, *NOT_OFFERED):
                lines = COST_LINES if kind.name == Kind.COST else ()
                for meaning in (*kind.meanings, *lines):
                    yield from self.of_each_owner(kind, meaning)
        yield from self.of_all_accounts()

    def of_each_owner(self, kind: RecordKind, meaning: str) -> Iterator[Item]:
        if meaning in PRIVATE and not self.part.section.get("file_only"):
            return
        own = OWN.fullmatch(meaning)
        key = own[2] if own else meaning
        label = "Account value" if meaning == "total_value" else label_of(meaning)
        spec = sourced(label, kind.name, meaning)
        one_of_several = meaning[-1].isdigit() and not own  # Such as a second objective.
        if meaning in PRIVATE or one_of_several:
            spec["omit_blank"] = True
        what = short_name(meaning)
        if kind.about == "firm":
            yield Item(kind.title, f"The firm’s {what}", key, spec)
            return
        if kind.about == "person" and not self.repeats:
            yield Item(kind.title, f"The client’s {what}", key, spec, hint=ONE_PERSON)
        if kind.about == "account" and "account" not in self.repeats:
            yield Item(kind.title, f"The account’s {what}", key, spec, hint=ONE_ACCOUNT)
        yield Item(kind.title, f"Each {kind.about}’s {what}", key, spec, kind.about)

    def of_a_chosen_record(self, kind: RecordKind) -> Iterator[Item]:
        name, *others = kind.meanings
        thing = in_a_sentence(kind.label)
        anyone = {"about": "anyone"} if kind.about == "person" else {}
        hint = f"The adviser chooses the {thing}."
        spec = sourced(kind.label, kind.name, name, chosen=True, person_only=True, **anyone)
        leader = Item(kind.title, f"The {thing}’s name", kind.name, spec, hint=hint)
        yield leader
        for meaning in others:
            said = f"The {thing}’s {short_name(meaning)}"
            spec = sourced(said[4:].capitalize(), kind.name, meaning, follows="", **anyone)
            yield Item(kind.title, said, f"{kind.name}_{meaning}", spec, "", (leader,), hint)

    def of_all_accounts(self) -> Iterator[Item]:
        group = self.kinds[Kind.VALUATION].title
        *_, value = self.of_each_owner(self.kinds[Kind.VALUATION], "total_value")
        total = derived("Total of all accounts", "sum")
        yield Item(group, "The total value of all accounts", "household_total", total, "", (value,))
        table = {
            "label": "Holdings",
            "kind": "table",
            "columns": ["holding", "asset_class", "value"],
            "total": "value",
            "cash": True,
        }
        if "account" not in self.repeats:
            said = "The account’s holdings, as a table"
            yield Item(group, said, "holdings", table, hint=ONE_ACCOUNT)
        each = Item(group, "Each account’s holdings, as a table", "holdings", table, "account")
        yield each
        mix = derived("How the money is invested", "group", by="asset_class", chart=True)
        said = "How all the money is invested, as a chart"
        yield Item(group, said, "allocation", mix, needs=(each,))

    def approved_wording(self) -> Iterator[Item]:
        for id, text in (dict.fromkeys(ALWAYS_OFFERED, "") | dict(self.wording)).items():
            yield wording_item(id, text)


def defining(spec: Table) -> Table:
    return {name: listed(value) for name, value in spec.items() if name not in NOT_DEFINING}
