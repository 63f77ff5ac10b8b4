"""A section's choices, statements and clauses, as one form."""

from collections.abc import Collection, Mapping
from itertools import zip_longest
from typing import Any, TypeAlias

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.utils.datastructures import MultiValueDict
from django.utils.functional import cached_property

from documents.contents import Entry
from documents.contents.clauses import advice_around
from documents.contents.contents import Block
from documents.contents.negotiated import SelectionEntry
from documents.contents.rows import Choice
from documents.contents.sourced import SourcedEntry
from documents.forms.figures import Figures
from documents.forms.pictures import PictureField
from documents.rules.changes import Pick
from documents.rules.statements import Words
from sources.cells import day
from sources.forms.fields import DayField
from sources.kinds import KINDS, Kind
from sources.vocabulary import type_of

EXHIBIT_PIXELS = (1600, 1200)
LONGEST_STATEMENT = 4000
Typed: TypeAlias = dict[str, list[str]]  # What some controls hold, by name.


class SectionForm(forms.Form):
    """The parts of one section that are the adviser's own: choices, statements and clauses."""

    saves_half_done = True  # Labels, not `required`, say what submitting will need.

    def __init__(
        self,
        block: Block,
        data: MultiValueDict[str, Any] | None = None,
        files: MultiValueDict[str, Any] | None = None,
        only: Collection[str] = (),
    ) -> None:
        """`only` narrows it to some of the section's fields."""
        super().__init__(data, files, auto_id="write-%s")
        self.block, self.only = block, only
        self.entries = {
            entry.spec.key: entry
            for entry in block.entries
            if entry.is_advisers and not entry.spec.head and (entry.spec.key in only or not only)
        }
        self.clauses: dict[str, Choice] = {}
        self.listed: dict[str, dict[str, Choice]] = {}  # The records that each list offers.
        for name, entry in self.entries.items():
            if isinstance(entry, SelectionEntry):
                self.fields[name] = accounts_field(entry)
            elif isinstance(entry, SourcedEntry) and (entry.is_picked or entry.spec.up_to > 1):
                self.offer_records(name, entry)
                continue
            elif entry.takes_statement:
                self.fields[name] = statement_field(entry, self.figures)
            elif options := list(entry.spec.choices.items()):
                self.fields[name] = choice_field(entry, options, entry.stored.value)
            if entry.stored.meaning == "picture":
                remove = forms.BooleanField(label="Remove the attached picture", required=False)
                self.fields[f"{name}__remove"] = remove
            if Kind.WORDING in entry.spec.kinds:
                self.offer_clauses(name, entry)

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.block.entries[0])

    @property
    def occasion(self) -> str:
        return min(map(advice_around, self.block.entries), default="")

    def names_of(self, entry: Entry) -> list[str]:
        """The controls that belong to one field."""
        return [name for name in self.fields if name.partition("__")[0] == entry.spec.key]

    def as_shown(self, name: str) -> list[str]:
        field = self.fields[name]
        held = field.initial if isinstance(field.initial, list) else [str(field.initial or "")]
        if isinstance(field, forms.ChoiceField):  # A record that has been withdrawn is not shown.
            held = list(filter(field.valid_value, held))
        return held

    def touched(self) -> Typed:
        """The controls that no longer hold what the form showed. A file is not among them."""
        return {
            name: self.data.getlist(name)  # type: ignore[attr-defined]
            for name, field in self.fields.items()
            if not isinstance(field, PictureField)
            and not field.widget.value_omitted_from_data(self.data, self.files, name)
            and self.differs(name)
        }

    def differs(self, name: str) -> bool:
        field = self.fields[name]
        try:
            now, shown = field.to_python(self[name].data), field.to_python(field.initial)
        except ValidationError:
            return True
        return bool(set(now) != set(shown or []) if isinstance(now, list) else now != shown)

    def with_changes(self, touched: Typed, files: Any, seen_for: str) -> "SectionForm":
        """Bound to what the section holds now, but for the controls that the person changed.

        `seen_for` is the occasion that was on their screen.
        """
        data = {name: held for name in self.fields if (held := self.as_shown(name))} | touched
        data["occasion"] = [seen_for]
        return SectionForm(self.block, MultiValueDict(data), files, self.only)

    def start_from(self, controls: Mapping[str, list[str]]) -> None:
        """Show what was typed and not attested, in place of what is saved."""
        data = MultiValueDict(dict(controls))
        for name in controls.keys() & self.fields.keys():
            self.initial[name] = self.fields[name].widget.value_from_datadict(
                data, self.files, name
            )

    def last_time(self, entry: Entry) -> str:
        """What the previous review said in a box that is still empty."""
        then = entry.contents.previous_fields.get(entry.key)
        has_a_box = isinstance(self.fields.get(entry.spec.key), WordsField) and not entry.filled
        if has_a_box and then and then.meaning == "statement" and then.record:
            is_theirs = entry.contents.library.owns(then.record)
            return WordsField().to_python(self.figures.with_names(then.value)) * is_theirs
        return ""

    def offer_records(self, name: str, entry: SourcedEntry) -> None:
        self.listed[name] = {str(choice.record.pk): choice for choice in entry.on_offer()}
        options = [(pk, describe(entry, choice)) for pk, choice in self.listed[name].items()]
        cited = [str(each.stored.record_id) for each in family_of(entry) if each.filled]
        self.fields[name] = list_field(entry, options, cited, several=entry.spec.up_to > 1)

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
        if self.data.get("occasion") not in (None, "", self.occasion):
            self.add_error(
                None,
                "The action, or whose it is, changed after you opened this. "
                "Check that this is still what you mean, and save it again.",
            )
        for name, entry in self.entries.items():
            if name in self.listed and len(ticked(data.get(name))) > len(family_of(entry)):
                self.add_error(name, f"Tick {len(family_of(entry))} at most.")
            if not (entry.takes_statement and isinstance(words := data.get(name), str) and words):
                continue
            clause = f"{name}__clause"
            if data.get(clause) and self.differs(clause):
                if self.differs(name) and words != self.last_time(entry):
                    self.add_error(name, "Give your own words or choose a clause, not both.")
                else:
                    data[name] = ""
            elif unknown := self.figures.unknown_in(words):
                self.add_error(
                    name,
                    f"{unknown[0]} would be printed as it is, because the letter has no such "
                    "figure now. Take it out, insert one from the list, or fill what it rests on.",
                )
            else:
                data[name] = self.figures.with_keys(words) if self.differs(name) else entry.value

    def words(self) -> dict[str, Words]:
        data = self.cleaned_data
        return {
            entry.key: data[name]
            for name, entry in self.entries.items()
            if entry.takes_statement and data[name] not in ("", b"", None)
        }

    def picks(self) -> dict[str, Pick]:
        """What each other field is to hold, with None where its words were taken out."""
        data, words = self.cleaned_data, self.words()
        picks: dict[str, Pick] = {}
        for name, entry in self.entries.items():
            if name in self.listed:
                chosen = [self.listed[name][pk] for pk in ticked(data[name])]
                for each, choice in zip_longest(family_of(entry), chosen):
                    if each.record != (choice and choice.record):
                        picks[each.key] = choice
            elif isinstance(entry, SelectionEntry):
                picks[entry.key] = ticked(data[name])
            elif entry.key not in words and data.get(f"{name}__remove", True):
                pick = self.clauses.get(data.get(f"{name}__clause", "")) or data.get(name) or None
                if pick or (entry.record and entry.record.kind in (Kind.STATEMENT, Kind.WORDING)):
                    picks[entry.key] = pick
        return picks


def family_of(entry: Entry) -> list[Entry]:
    return entry.contents.resolve(entry.spec.key, entry.subject)


def ticked(value: str | list[str] | None) -> list[str]:
    values = value if isinstance(value, list) else [value or ""]
    return list(dict.fromkeys(filter(None, values)))


def describe(entry: Entry, choice: Choice) -> str:
    """A record in a list, with what sets it apart from the others."""
    record = choice.record
    if record.kind == Kind.WORDING:
        return entry.preview(choice)
    figures = (cell for cell in record.cells.values() if cell.type == "money" and cell.value)
    amount = next(figures, None) if KINDS[record.kind].about == "person" else None
    about = [record.client, amount and amount.display, day(record.as_of)]
    return f"{entry.preview(choice)} ({', '.join(str(each) for each in about if each)})"


def field_label(entry: Entry) -> str:
    return entry.spec.label if entry.required else f"{entry.spec.label} (optional)"


def choice_field(
    entry: Entry, options: list[tuple[str, str]], initial: str | list[str]
) -> forms.Field:
    """Tick boxes where `initial` is a list, and otherwise radio buttons."""
    several = isinstance(initial, list)
    return (forms.MultipleChoiceField if several else forms.ChoiceField)(
        label=field_label(entry),
        help_text=entry.spec.hint,
        choices=options,
        initial=initial,
        required=False,
        widget=forms.CheckboxSelectMultiple if several else forms.RadioSelect,
    )


def list_field(
    entry: Entry, options: list[tuple[str, str]], chosen: list[str], *, several: bool
) -> forms.Field:
    if options and not several and (entry.spec.required_if or not entry.required):
        options = [*options, ("", "None")]
    field = choice_field(entry, options, chosen if several else "".join(chosen))
    if not options:
        field.help_text = f"{field.help_text} There is none to choose from yet.".strip()
    return field


def accounts_field(entry: SelectionEntry) -> forms.Field:
    options = [(each.reference, each.label) for each in entry.selectable]
    return list_field(entry, options, entry.references, several=entry.spec.several)


def statement_field(entry: Entry, figures: Figures) -> forms.Field:
    options: dict[str, Any] = {
        "label": field_label(entry),
        "help_text": entry.spec.hint,
        "required": False,
    }
    meaning = entry.spec.usual_meaning
    if meaning == "picture":
        return PictureField(EXHIBIT_PIXELS, **options)
    said = entry.value if entry.record and entry.record.kind == Kind.STATEMENT else None
    said = None if entry.withheld else said
    match type_of(meaning):
        case "text" if meaning == "salutation":
            plain = {"invalid": "Type the greeting itself, with no reference to a field."}
            return forms.RegexField(
                "^[^{}]*$",
                max_length=100,
                strip=True,
                error_messages=plain,
                initial=said,
                **options,
            )
        case "text":
            return WordsField(initial=said and figures.with_names(said), **options)
        case "date":
            return DayField(initial=said, **options)
        case _:
            return forms.DecimalField(
                min_value=0, max_digits=16, decimal_places=4, initial=said, **options
            )


class WordsField(forms.CharField):
    widget = forms.Textarea({"rows": 5})
    # Not `max_length`, with which a browser would silently cut off what is pasted.
    default_validators = [MaxLengthValidator(LONGEST_STATEMENT)]

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
