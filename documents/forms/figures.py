"""The names by which an adviser puts figures in a statement. What is stored has their keys."""

import re

from documents.blueprints.schema import SLOT
from documents.blueprints.slots import mistyped
from documents.contents import Entry

IN_BRACES = re.compile(r"\{([^{}]+)\}")


class Figures:
    """Those that the statements of one section can refer to, its own subject's first."""

    def __init__(self, beside: Entry) -> None:
        self.beside = beside
        quotable = (
            each
            for each in beside.contents.entries.values()
            if each.can_be_quoted and each.filled and each.type != "text"
        )
        self.entries: dict[str, Entry] = {}
        for entry in sorted(quotable, key=lambda each: each.subject is not beside.subject):
            name = entry.spec.label if entry.subject is beside.subject else entry.title
            is_plain = name not in self.entries and not set(name) & set("{}")
            self.entries[name if is_plain else self.slot_of(entry)] = entry

    def slot_of(self, entry: Entry) -> str:
        return entry.spec.key if entry.subject is self.beside.subject else entry.key

    def with_names(self, stored: str) -> str:
        names = {self.slot_of(entry): name for name, entry in self.entries.items()}
        return SLOT.sub(lambda slot: f"{{{names.get(slot[1]) or self.lapsed(slot[1])}}}", stored)

    def lapsed(self, slot: str) -> str:
        """The name that a figure had while it was in the letter."""
        key, _, whose = slot.partition("@")
        spec = self.beside.contents.blueprint.fields.get(key)
        if spec is None or self.beside.referred_to(slot):
            return slot
        return f"{spec.label} ({whose})" if whose else spec.label

    def with_keys(self, typed: str) -> str:
        slots = {name.casefold(): self.slot_of(entry) for name, entry in self.entries.items()}
        return IN_BRACES.sub(lambda each: f"{{{slots.get(each[1].casefold(), each[1])}}}", typed)

    def unknown_in(self, typed: str) -> list[str]:
        """What was meant as a figure, and names none."""
        words, beside = self.with_keys(typed), self.beside
        labels = tuple(spec.label for spec in beside.contents.blueprint.fields.values())
        return [
            *mistyped(words),
            *(each[0] for each in SLOT.finditer(words) if not beside.referred_to(each[1])),
            *(each[0] for each in IN_BRACES.finditer(words) if each[1].startswith(labels)),
        ]
