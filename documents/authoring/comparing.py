"""What changed between two versions of a blueprint, as its approver needs to read it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from documents.authoring.figures import TypedFigure, typed_figures
from documents.authoring.files import same
from documents.authoring.lines import TEXTS, slots_in
from documents.authoring.pairing import paired
from documents.authoring.plain import Names, Table, fields_of, is_optional
from sources.word_diff import Runs, word_diff

NOTHING: Table = {"sections": []}
HEAD = {
    "title": "Title",
    "description": "Description",
    "prefix": "References start with",
    "client_copy": "The client’s copy is the",
    "advice": "The checks on advice always run",
    "replaced_by": "Start offers in its place",
    "format": "Format (2 puts the date on the letter)",
}


@dataclass
class SectionChange:
    heading: str
    fate: str  # "Added", "Removed", "Moved" or "Changed".
    settings: Runs = field(default_factory=list)
    words: Runs = field(default_factory=list)
    values: list[Runs] = field(default_factory=list)
    is_regulated: bool = False


def changed(before: str, after: str) -> Runs:
    return word_diff(before, after) if before != after else []


class Version:
    def __init__(self, data: Table) -> None:
        self.data, self.sections, self.fields = data, data["sections"], fields_of(data)
        self.names = Names(self.fields)
        self.home = {spec["key"]: each for each in self.sections for spec in each.get("fields", [])}
        self.regulated = {
            key
            for each in self.sections
            if each.get("regulated")
            for key, home in self.home.items()
            if home is each or any(f"{{{key}}}" in each.get(name, "") for name in TEXTS)
        }

    def words(self, section: Table) -> str:
        title, text, beside = ("\n".join(self.names.lines(section.get(n, ""))) for n in TEXTS)
        return "\n\n".join(filter(None, [title, text, beside and f"(After a review) {beside}"]))

    def described(self, key: str) -> str:
        if key not in self.fields:
            return ""
        where = self.names.settings(self.home[key])
        return self.names.field_in_full(self.fields[key]) + "".join(f" {x}." for x in where)

    def printings(self, key: str) -> list[object]:
        """Each place that prints a field, as all that decides whether it is printed there."""
        return [
            (self.names.settings(each), rules, self.blanks_beside(key, line))
            for each in self.sections
            for name in TEXTS
            for line in each.get(name, "").splitlines()
            for slot, rules in slots_in(line)
            if slot == key
        ]

    def blanks_beside(self, key: str, line: str) -> set[str]:
        """The other values that would take the line with them, by being blank or absent."""
        others = ((k, self.fields[k]) for k, _ in slots_in(line) if k != key and k in self.fields)
        return {k for k, spec in others if is_optional(spec) or self.names.only_if(spec)}

    def figures(self) -> list[tuple[str, TypedFigure]]:
        places = [{"title": self.data.get("title", "")}, *self.sections]
        return [(self.names.heading(each), f) for each in places for f in typed_figures(each)]


class Comparison:
    def __init__(self, old: Table | None, new: Table) -> None:
        self.old, self.new = Version(old or NOTHING), Version(new)
        self.pairs = paired(self.old.sections, self.new.sections)
        self.gone = [s for n, s in enumerate(self.old.sections) if n not in self.pairs.values()]

    @property
    def head(self) -> list[tuple[str, Runs]]:
        sides = (self.old.data, self.new.data)
        runs = {
            said: changed(*(str(s.get(name, "")) for s in sides)) for name, said in HEAD.items()
        }
        return [
            (said, each)
            for said, each in runs.items()
            if each and (self.old.sections or said != HEAD["format"])
        ]

    @cached_property
    def sections(self) -> list[SectionChange]:
        order = list(self.pairs.values())
        blocks = SequenceMatcher(None, sorted(order), order).get_matching_blocks()
        stayed = {order[b + n] for _, b, size in blocks for n in range(size)}
        changes = []
        for number, section in enumerate(self.new.sections):
            if number not in self.pairs:
                changes.append(self.section({}, section, "Added"))
            elif (before := self.pairs[number]) not in stayed:
                changes.append(self.section(self.old.sections[before], section, "Moved"))
            elif not same(self.old.sections[before], section):
                changes.append(self.section(self.old.sections[before], section, "Changed"))
        return changes + [self.section(each, {}, "Removed") for each in self.gone]

    def section(self, old: Table, new: Table, fate: str) -> SectionChange:
        settings = (". ".join(s.names.settings(x)) for s, x in ((self.old, old), (self.new, new)))
        keys = [spec["key"] for spec in new.get("fields", [])]
        keys += [s["key"] for s in old.get("fields", []) if s["key"] not in self.new.fields]
        words = changed(self.old.words(old), self.new.words(new))
        # Two values may share a name, and bold type has none, so the text is then shown as written.
        written = ("\n".join(each.get(name, "").strip() for name in TEXTS) for each in (old, new))
        return SectionChange(
            (self.new if new else self.old).names.heading(new or old),
            fate,
            changed(*settings),
            words or changed(*written),
            list(filter(None, map(self.value, keys))),
            bool(new.get("regulated")),
        )

    def value(self, key: str) -> Runs:
        runs = changed(self.old.described(key), self.new.described(key))
        before, after = (side.fields.get(key) for side in (self.old, self.new))
        return runs or ([] if same(before, after) else changed(str(before), str(after)))

    @cached_property
    def figures(self) -> list[tuple[str, TypedFigure, bool]]:
        """Each typed figure with its section's heading, and whether this version brings it."""
        known = {(each.figure, each.line) for _, each in self.old.figures()}
        return [(where, f, (f.figure, f.line) not in known) for where, f in self.new.figures()]

    @cached_property
    def losses(self) -> list[str]:
        """Whatever weakens what was regulated, or turns a check off."""
        found = [*self.sections_weakened(), *self.fields_weakened()]
        if self.old.data.get("advice") and not self.new.data.get("advice"):
            found.append("The checks on advice no longer always run.")
        elif self.old.data.get("advice"):
            found += [
                f"“{spec['label']}” is removed, so no check on the advice can read it."
                for key, spec in self.old.fields.items()
                if key not in self.new.fields
            ]
        return found

    @property
    def needs_accepting(self) -> bool:
        return bool(self.losses) or any(is_new for _, _, is_new in self.figures)

    def sections_weakened(self) -> Iterator[str]:
        became = {before: self.new.sections[after] for after, before in self.pairs.items()}
        for number, old in enumerate(self.old.sections):
            if not old.get("regulated"):
                continue
            named = f"The regulated section “{self.old.names.heading(old)}”"
            new = became.get(number)
            if new is None:
                yield f"{named} is removed."
            elif not new.get("regulated"):
                yield f"{named} is no longer marked as regulated."
            elif self.old.names.settings(old) != self.new.names.settings(new):
                yield f"{named} changes when, or for whom, it is printed."

    def fields_weakened(self) -> Iterator[str]:
        for key, spec in self.old.fields.items():
            if key not in self.old.regulated:
                continue
            named = f"The regulated value “{spec['label']}”"
            unnamed = {"label": "", "hint": ""}
            if key not in self.new.fields:
                yield f"{named} is removed."
            elif key not in self.new.regulated:
                yield f"{named} is no longer regulated, so it can be cleared."
            elif spec | unnamed != self.new.fields[key] | unnamed:
                yield f"{named} changes what it prints, or whether it is required."
            elif any(each not in self.new.printings(key) for each in self.old.printings(key)):
                yield f"{named} is no longer printed whenever it was."
