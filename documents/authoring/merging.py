"""Two sets of changes to one blueprint, made into one. Where they clash, ours stand."""

from difflib import SequenceMatcher
from typing import Any

from documents.authoring.pairing import paired
from documents.authoring.plain import Names, Table, fields_of, is_written
from documents.authoring.work import Work


class Merge:
    def __init__(self, base: Table, ours: Table, theirs: Table) -> None:
        self.clashes: list[str] = []  # The headings of the sections in which both changed a thing.
        self.names, self.heading = Names(fields_of(theirs) | fields_of(ours)), "The title"
        self.data: Table = self.table(base, ours, theirs)

    @classmethod
    def of(cls, work: Work, base: Table, theirs: Table) -> "Merge":
        """Two new fields may share a key and not a meaning, so ours is first given another."""
        before, others = fields_of(base), Work.of(theirs).declared
        for key in (others.keys() & work.declared.keys()) - before.keys():
            one, other = work.declared[key], others[key]
            is_one_value = (one.spec, one.scope) == (other.spec, other.scope)
            if not is_one_value or one.spec["kind"] != "sourced" or is_written(one.spec):
                work.rename(key, avoiding=others)
        return cls(base, work.data(), theirs)

    def value(self, name: str, base: Any, ours: Any, theirs: Any) -> Any:
        """None stands for something that is absent."""
        if ours == base or theirs in (base, ours):
            return theirs if ours == base else ours
        if name == "fields":
            keyed = ({spec["key"]: spec for spec in each or []} for each in (base, ours, theirs))
            return list(self.table(*keyed).values())
        if None not in (base, ours, theirs):
            if name == "sections":
                return self.sections(base, ours, theirs)
            if isinstance(ours, dict):
                return self.table(base, ours, theirs)
            if name.startswith("text") and isinstance(ours, str):
                return "\n".join(self.lines(*(each.split("\n") for each in (base, ours, theirs))))
        self.clash()
        return ours

    def clash(self) -> None:
        self.clashes += [self.heading] * (self.heading not in self.clashes)

    def table(self, base: Table, ours: Table, theirs: Table) -> Table:
        merged = {
            name: self.value(name, base.get(name), ours.get(name), theirs.get(name))
            for name in ours | theirs
        }
        return {name: value for name, value in merged.items() if value is not None}

    def sections(self, base: list[Table], *sides: list[Table]) -> list[Table]:
        ours, theirs = (by_origin(base, each) for each in sides)
        was: dict[object, Table] = dict(enumerate(base))
        moved = [key for key in ours if key in was] != [key for key in was if key in ours]
        order, others = (list(ours), list(theirs)) if moved else (list(theirs), list(ours))
        for index, key in enumerate(others):
            if key not in order:
                order.insert(order.index(others[index - 1]) + 1 if index else 0, key)
        merged = []
        for key in order:
            self.heading = self.names.heading(ours.get(key) or theirs[key])
            merged.append(self.value("", was.get(key), ours.get(key), theirs.get(key)))
        return list(filter(None, merged))

    def lines(self, base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
        changes = changes_in(base, ours)
        mine = list(changes)
        for start, end, lines in changes_in(base, theirs):
            if (start, end, lines) in mine:
                continue
            if any(start < b and a < end for a, b, _ in mine):
                self.clash()
            else:
                changes.append((start, end, lines))
        merged = list(base)
        for start, end, lines in sorted(changes, reverse=True):
            merged[start:end] = lines
        return merged


def by_origin(base: list[Table], sections: list[Table]) -> dict[object, Table]:
    """Each section by its place in the base. One that both sides added alike is one section."""
    pairs = paired(base, sections)
    return {pairs.get(number, repr(each)): each for number, each in enumerate(sections)}


def changes_in(base: list[str], new: list[str]) -> list[tuple[int, int, list[str]]]:
    codes = SequenceMatcher(None, base, new, autojunk=False).get_opcodes()
    return [(a, b, new[x:y]) for change, a, b, x, y in codes if change != "equal"]
