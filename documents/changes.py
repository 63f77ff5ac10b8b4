"""The only code that writes a field: changes are staged, then saved with their history."""

from dataclasses import dataclass

from simple_history.utils import bulk_create_with_history, bulk_update_with_history

from documents.actors import Actor, Reason
from documents.blueprints.schema import Sourced
from documents.contents import Contents, Entry, choosing, slots
from documents.contents.slots import Choice
from documents.models.fields import Field


@dataclass(frozen=True)
class Change:
    key: str
    label: str
    before: str
    after: str
    edition: int
    can_undo: bool


class Changes:
    def __init__(
        self,
        contents: Contents,
        by: Actor,
        reason: Reason,
        note: str = "",
        *,
        by_rule: bool = False,
    ) -> None:
        self.contents, self.by, self.reason = contents, by, reason
        self.note = "" if by.assistant else note
        actor = Field.Chooser.ASSISTANT if by.assistant else Field.Chooser.PERSON
        self.chosen_by = Field.Chooser.RULE if by_rule else actor
        self.before: dict[str, tuple[str, bool]] = {}

    def cite(self, entry: Entry, choice: Choice, reason: Reason | None = None) -> None:
        self.put(entry, slots.read(entry, choice), reason)
        # A clause never stands without its paired drawback.
        for other in self.contents.entries.values():
            paired = isinstance(other.spec, Sourced) and other.spec.paired_with == entry.spec.key
            if (
                paired
                and other.subject == entry.subject
                and isinstance(drawback := choosing.best(other), Choice)
            ):
                self.put(other, slots.read(other, drawback), reason)

    def put(self, entry: Entry, new: Field, reason: Reason | None = None) -> None:
        field = entry.stored
        if slots.content(new) == slots.content(field):
            return
        self.before.setdefault(entry.key, (entry.display, entry.filled))
        for name in Field.CONTENT:
            setattr(field, name, getattr(new, name))
        field.reason, field.note = reason or self.reason, self.note
        field.by_assistant, field.chosen_by = self.by.assistant, self.chosen_by
        field.edition = self.contents.document.edition + 1
        self.contents.forget()

    def save(self, action: str) -> list[Change]:
        if not self.before:
            return []
        document, user = self.contents.document, self.by.user
        entries = [self.contents.entries[key] for key in self.before]
        new = [entry.stored for entry in entries if entry.stored.pk is None]
        old = [entry.stored for entry in entries if entry.stored.pk is not None]
        if new:
            bulk_create_with_history(new, Field, default_user=user)
        if old:
            bulk_update_with_history(
                old, Field, [*Field.CONTENT, *Field.CIRCUMSTANCES], default_user=user
            )
        document.save_change(action, self.by, fields=list(self.before))
        changes = []
        for entry in entries:
            shown_before, was_filled = self.before[entry.key]
            can_undo = was_filled or entry.person_may_clear
            changes.append(
                Change(
                    entry.key, entry.title, shown_before, entry.display, document.edition, can_undo
                )
            )
        return changes
