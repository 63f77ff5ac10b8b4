"""A section's choices, statements and clauses, as one form."""

from typing import Any

from django import forms
from django.http import QueryDict

from documents.blueprints.schema import SLOT
from documents.blueprints.slots import mistyped
from documents.contents import Entry
from documents.contents.contents import Block
from documents.contents.rows import Choice
from documents.rules.statements import Words
from sources.forms.fields import DayField
from sources.kinds import Kind
from sources.vocabulary import type_of


class SectionForm(forms.Form):
    """The parts of one section that are the adviser's own: choices, statements and clauses."""

    saves_half_done = True  # Labels, not `required`, say what submitting will need.

    def __init__(self, block: Block, data: QueryDict | None) -> None:
        super().__init__(data, auto_id="write-%s")
        self.entries = {entry.spec.key: entry for entry in block.entries if entry.is_advisers}
        self.clauses: dict[str, Choice] = {}
        for name, entry in self.entries.items():
            if entry.takes_statement:
                self.fields[name] = statement_field(entry)
            elif options := list(entry.spec.choices.items()):
                self.fields[name] = choice_field(entry, options, entry.stored.value)
            if Kind.WORDING in entry.spec.kinds:
                self.offer_clauses(name, entry)

    def offer_clauses(self, name: str, entry: Entry) -> None:
        newest: dict[str, Choice] = {}
        for choice in entry.candidates():
            if choice.record.kind == Kind.WORDING:
                newest.setdefault(choice.record.record_id, choice)
        if not newest:
            return
        self.clauses |= {str(choice.record.pk): choice for choice in newest.values()}
        options = [(str(c.record.pk), entry.preview(c)) for c in newest.values()]
        field = choice_field(
            entry,
            [("", "None"), *options],
            str(entry.record.pk)
            if str(entry.stored.record_id) in self.clauses and entry.record
            else "",
        )
        if entry.takes_statement:
            field.label, field.help_text = (
                "Or use an approved clause in place of your own words",
                "",
            )
        self.fields[f"{name}__clause"] = field

    def clean(self) -> None:
        data = self.cleaned_data
        for name, entry in self.entries.items():
            if not (entry.takes_statement and isinstance(words := data.get(name), str) and words):
                continue
            clause = f"{name}__clause"
            if data.get(clause) and clause in self.changed_data:
                if name in self.changed_data:
                    self.add_error(name, "Give your own words or choose a clause, not both.")
                else:
                    data[name] = ""
            elif unknown := [
                *mistyped(words),
                *(each[0] for each in SLOT.finditer(words) if not entry.referred_to(each[1])),
            ]:
                self.add_error(
                    name, f"{unknown[0]} would be printed as it is. The references are below."
                )

    def words(self) -> dict[str, Words]:
        data = self.cleaned_data
        return {
            entry.key: data[name]
            for name, entry in self.entries.items()
            if entry.takes_statement and data[name] not in ("", None)
        }

    def picks(self) -> dict[str, Choice | str | None]:
        """A clause or an option for each other field, or None where its words were taken out."""
        data, words = self.cleaned_data, self.words()
        picks: dict[str, Choice | str | None] = {}
        for name, entry in self.entries.items():
            pick = self.clauses.get(data.get(f"{name}__clause", "")) or data.get(name) or None
            had_words = entry.record and entry.record.kind in (Kind.STATEMENT, Kind.WORDING)
            if entry.key not in words and (pick or had_words):
                picks[entry.key] = pick
        return picks


def field_label(entry: Entry) -> str:
    return entry.spec.label if entry.required else f"{entry.spec.label} (optional)"


def choice_field(entry: Entry, options: list[tuple[str, str]], initial: str) -> forms.Field:
    return forms.ChoiceField(
        label=field_label(entry),
        help_text=entry.spec.hint,
        choices=options,
        initial=initial,
        required=False,
        widget=forms.RadioSelect,
    )


def statement_field(entry: Entry) -> forms.Field:
    written = entry.record and entry.record.kind == Kind.STATEMENT
    last_time = entry.contents.previous_fields.get(entry.key)
    hint = entry.spec.hint
    if (
        last_time
        and last_time.meaning == "statement"
        and last_time.record
        and entry.contents.library.owns(last_time.record)
    ):
        hint += f" Last time, which is not carried over: “{last_time.value}”"
    options: dict[str, Any] = {
        "label": field_label(entry),
        "help_text": hint,
        "required": False,
        "initial": entry.value if written else None,
    }
    match type_of(entry.spec.usual_meaning):
        case "text":
            return forms.CharField(max_length=4000, widget=forms.Textarea({"rows": 3}), **options)
        case "date":
            return DayField(**options)
        case _:
            return forms.DecimalField(min_value=0, max_digits=16, decimal_places=4, **options)
