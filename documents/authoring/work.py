"""A blueprint while it is being edited.

A person only puts values into sentences. Where each is declared, and whether it is still needed,
is worked out when the blueprint is written, so that deleting, moving and undoing lose nothing.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Self

from django.utils.text import slugify
from pydantic import BaseModel

from documents.authoring.lines import TEXTS, condition_in, rules_in
from documents.authoring.plain import BUILT_IN, Names, Table, first_free, is_written, type_in
from documents.blueprints.conditions import keys_in
from documents.blueprints.schema import REPEATS, SLOT
from documents.rendering.markdown import escape
from sources.vocabulary import FIGURES

CONDITIONS = ("only_if", "when", "unless")
LINKS = ("inputs", "less", "follows", "describes", "year_before", "paired_with", "then")
HOLDERS = {"": "Details", "person": "About", "account": "Figures", "recommendation": "Advice"}


class Part(BaseModel):
    id: int
    section: Table  # All but its fields.
    removed: bool = False
    is_named: bool = True  # Its name on the adviser's page does not follow from its title.
    was_always_there: bool = True  # When the work began.
    revision: int = 0
    tab: str = ""  # The browser tab that wrote that revision.
    copy_of: int = 0  # The part that another tab had changed, when this one's words arrived.
    renames: list[tuple[str, str]] = []  # Of keys, in order, since a tab was sent its words.

    @property
    def repeat(self) -> str:
        return str(self.section.get("repeat", ""))

    @property
    def words(self) -> str:
        return "\n".join(self.section.get(name, "") for name in TEXTS)

    @property
    def is_always_there(self) -> bool:
        return not any(self.section.get(name) for name in ("file_only", *CONDITIONS))


class Declared(BaseModel):
    spec: Table
    scope: str  # What it repeats for.
    home: int | None = None  # With none, it is declared in the part that suits it best.
    is_listed: bool = False  # No sentence holds it, so it prints in its section's table.


def tested_by(part: Table) -> Iterator[str]:
    yield from (*part.get("when", ()), *part.get("unless", ()))
    for name in ("only_if", "required_if"):
        with suppress(ValueError):  # Checking the blueprint names it.
            yield from keys_in(part.get(name, ""))


def needed_by(spec: Table) -> Iterator[str]:
    yield from tested_by(spec)
    for value in (spec[name] for name in LINKS if name in spec):
        yield from ".".join([value] if isinstance(value, str) else value).split(".")


def used_in(part: Part) -> Iterator[str]:
    yield from (key.partition("@")[0] for key in SLOT.findall(part.words))
    for rule in rules_in(part.words):
        yield from tested_by({"only_if": condition_in(rule)}) if condition_in(rule) else [rule]


def rename_in(table: Table, key: str, new: str) -> None:
    """In a section or a field."""

    def in_a_condition(condition: str) -> str:
        return re.sub(rf"(^|; ?|\bor |\bnot |\.){key}\b", rf"\g<1>{new}", condition)

    for name, value in table.items():
        if name in TEXTS:
            value = value.replace(f"{{{key}}}", f"{{{new}}}").replace(f"@{key} ", f"@{new} ")
            table[name] = re.sub(r"(?<=@if\()[^()]*", lambda m: in_a_condition(m[0]), value)
        elif name in ("when", "unless"):
            table[name] = {new if k == key else k: options for k, options in value.items()}
        elif name in ("key", "only_if", "required_if", *LINKS):
            is_one = isinstance(value, str)
            table[name] = in_a_condition(value) if is_one else [*map(in_a_condition, value)]


class Work(BaseModel):
    head: Table
    parts: list[Part] = []
    declared: dict[str, Declared] = {}
    blanks: dict[str, str] = {}  # From a Word file, and not yet matched to a value.
    left_behind: list[str] = []
    superseded: list[Part] = []  # As they were before a merge, which an open tab may still send.

    @classmethod
    def of(cls, data: Table, first_id: int = 1) -> Self:
        work = cls(head={name: value for name, value in data.items() if name != "sections"})
        for number, section in enumerate(data["sections"], first_id):
            own = {name: value for name, value in section.items() if name != "fields"}
            work.parts.append(part := Part(id=number, section=own))
            part.was_always_there = part.is_always_there
            for spec in section.get("fields", []):
                work.declared[spec["key"]] = Declared(spec=spec, scope=part.repeat, home=number)
        used = {key for part in work.parts for key in (*used_in(part), *tested_by(part.section))}
        printed = {key for part in work.parts for key in SLOT.findall(part.words)}
        used.update(key for each in work.declared.values() for key in needed_by(each.spec))
        for key, each in work.declared.items():
            each.is_listed = work.family_of(key).isdisjoint(used if data["format"] > 1 else printed)
        return work

    @property
    def kept(self) -> list[Part]:
        return [part for part in self.parts if not part.removed]

    @property
    def shown(self) -> list[Part]:
        """Those that print something, or could. The rest only hold values for them."""
        return [
            p
            for p in self.kept
            if p.words.strip() or self.listed_in(p) or not p.is_named or p.revision
        ]

    @property
    def next_id(self) -> int:
        return max((part.id for part in self.parts), default=0) + 1

    @property
    def figures(self) -> set[str]:
        return {key for key, each in self.declared.items() if type_in(each.spec) in FIGURES}

    @property
    def names(self) -> Names:
        return Names({key: each.spec for key, each in self.declared.items()}, self.blanks)

    @property
    def repeats(self) -> set[str]:
        scopes = {self.declared[key].scope for key in self.users()}
        ruled = {rule for part in self.kept for rule in rules_in(part.words)}
        return {*scopes, *ruled, *(part.repeat for part in self.kept)} & set(REPEATS)

    def listed_in(self, part: Part) -> list[str]:
        return [
            key for key, each in self.declared.items() if each.is_listed and each.home == part.id
        ]

    def family_of(self, key: str) -> set[str]:
        """A field that can be several is also named by the keys of the others."""
        return {
            key,
            *(f"{key}_{n}" for n in range(2, int(self.declared[key].spec.get("up_to", 1)) + 1)),
        }

    # Changes

    def add_part(self, after: Part | None = None, **section: object) -> Part:
        new = Part(id=self.next_id, section={"title": ""} | section, is_named=False)
        self.parts.insert(self.parts.index(after) + 1 if after else len(self.parts), new)
        return new

    def move(self, part: Part, beside: Part) -> None:
        place = self.parts.index(beside)
        self.parts.remove(part)
        self.parts.insert(place, part)

    def change(self, part: Part, **settings: object) -> None:
        """An empty setting is left out, as a file would leave it."""
        before = dict(part.section)
        for name, value in settings.items():
            if value or name == "title":
                part.section[name] = value
            elif before.get(name):
                del part.section[name]
        part.is_named &= "name" in before or part.section["title"] == before["title"]
        if "@if(" in part.words and "@if(" not in before.get("text", ""):
            self.head["format"] = 2
        if any(part.section.get(name) for name in ("only_if", "file_only")):
            self.head["format"] = 2
        if part.repeat != before.get("repeat", ""):
            self.carry_along(part, before.get("repeat", ""))

    def carry_along(self, part: Part, was: str) -> None:
        """What the adviser gives for this section alone repeats as the section now does."""
        users, listed = self.users(), self.listed_in(part)
        for key in {*listed, *SLOT.findall(part.words)} & users.keys():
            each = self.declared[key]
            is_its_own = is_written(each.spec) and each.scope == was and users[key] == [part]
            if is_its_own or key in listed:
                each.scope = part.repeat

    def rename(self, key: str, avoiding: Collection[str]) -> None:
        """Give a field another key, wherever it is named."""
        new = self.free_key(key, avoiding)
        for part in (*self.parts, *self.superseded):
            rename_in(part.section, key, new)
            part.renames.append((key, new))
        for each in self.declared.values():
            rename_in(each.spec, key, new)
        if (where := self.declared[key].spec.get("where", {})).get("topic") == key:
            where["topic"] = new  # Or the adviser's words for one would fit the other.
        self.declared = {each.spec["key"]: each for each in self.declared.values()}

    def succeeded_by(self, data: Table) -> "Work":
        """Its sections get new ids, so that a tab which is still open cannot write over one."""
        work = Work.of(data, first_id=self.next_id)
        for part in (each for each in self.parts if each.removed):
            work.parts.append(kept := part.model_copy(update={"id": work.next_id, "renames": []}))
            for each in (each for each in self.declared.values() if each.home == part.id):
                each.home = kept.id
        work.superseded = [*self.superseded, *self.parts]
        work.declared |= {k: each for k, each in self.declared.items() if k not in work.declared}
        return work

    def free_key(self, stem: str, avoiding: Collection[str] = ()) -> str:
        taken = {*BUILT_IN, *REPEATS, "not", "known", *self.blanks, *avoiding}
        taken.update(*map(self.family_of, self.declared))
        return first_free(stem, "_", taken)

    def declare(self, spec: Table, scope: str, wanted: str = "") -> str:
        """The new field's key, which nothing in this work has ever had."""
        stem = wanted or slugify(spec["label"]).replace("-", "_")[:40]
        key = self.free_key(re.sub(r"^[^a-z]+", "", stem) or "value")
        self.declared[key] = Declared(spec={"key": key} | spec, scope=scope)
        self.head["format"] = 2
        return key

    # Writing it

    def reached_from(self, keys: Iterator[str] | list[str]) -> set[str]:
        heads = {member: key for key in self.declared for member in self.family_of(key)}
        found, waiting = set[str](), list(keys)
        while waiting:
            if (key := heads.get(waiting.pop())) and key not in found:
                found.add(key)
                waiting += needed_by(self.declared[key].spec)
        return found

    def users(self) -> dict[str, list[Part]]:
        """For each field that is still needed, the parts that print it or rest on it."""
        users = defaultdict(list)
        for part in self.kept:
            for key in self.reached_from(
                [*self.listed_in(part), *used_in(part), *tested_by(part.section)]
            ):
                users[key].append(part)
        return users

    def place_for(self, key: str, users: list[Part]) -> Part | str:
        """The part that declares a field or, where none can, what the field repeats for."""
        each = self.declared[key]
        home = next((part for part in self.kept if part.id == each.home), None)

        def suits(part: Part) -> bool:
            decides_it = key in self.reached_from(tested_by(part.section))
            is_reached = part.is_always_there or (users == [part] and not decides_it)
            is_locked = part.section.get("regulated") and is_written(each.spec)
            return part.repeat == each.scope and is_reached and not is_locked

        # A field that was conditional from the first is meant to go with its section.
        if home and home.repeat == each.scope and (each.is_listed or not home.was_always_there):
            return home
        if home and suits(home):
            return home
        suitable = filter(suits, users)
        return min(suitable, key=lambda p: not p.section.get("regulated"), default=each.scope)

    def laid_out(self) -> list[tuple[Part, Table]]:
        """Each section of the blueprint, beside the part that it comes from."""
        parts, fields, users = self.kept, defaultdict(list), self.users()
        for key in (key for key in self.declared if key in users):
            place = self.place_for(key, users[key])
            part = place if isinstance(place, Part) else holder_for(place, parts)
            fields[part.id].append(self.declared[key].spec)
        for repeat in sorted(self.repeats - {part.repeat for part in parts}):
            holder_for(repeat, parts)  # A line can repeat only for what some section does.
        wanted = self.repeats - {
            part.repeat for part in parts if fields[part.id] or part.words.strip()
        }
        return [
            (part, self.section_of(part) | ({"fields": own} if own else {}))
            for part in parts
            if (own := fields[part.id]) or part.words.strip() or part.repeat in wanted
        ]

    def section_of(self, part: Part) -> Table:
        def unmatched(slot: re.Match[str]) -> str:
            name = self.blanks.get(slot[1])
            return re.sub(r"[{}]", "", escape(f"[{name}]")) if name else slot[0]

        section = part.section | {
            name: SLOT.sub(unmatched, part.section[name]) for name in TEXTS if name in part.section
        }
        heading = re.sub("[‹›]", "", "".join(self.names.lines(part.section["title"])))
        if not part.is_named and (heading or None) != section["title"]:
            return {"title": "", "name": heading or "Letter"} | section
        return section

    def data(self) -> Table:
        return self.head | {"sections": [section for _, section in self.laid_out()]}


def holder_for(repeat: str, parts: list[Part]) -> Part:
    """A section that prints nothing, for the values that others print. It is added if need be."""
    for part in parts:
        is_bare = not (part.words.strip() or part.section.get("regulated"))
        if is_bare and part.is_always_there and part.repeat == repeat and part.is_named:
            return part
    section = {"title": "", "name": HOLDERS[repeat]} | ({"repeat": repeat} if repeat else {})
    parts.append(Part(id=-len(parts) - 1, section=section))
    return parts[-1]
