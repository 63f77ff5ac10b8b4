import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils import timezone

from documents import blueprints
from documents.actors import Reason
from documents.blueprints.schema import Negotiated, Sourced
from documents.contents import Entry, choosing, slots
from documents.contents.clauses import referred_to
from documents.contents.contents import Block
from sources.forms.fields import DayField
from sources.kinds import Kind
from sources.models import Client
from sources.vocabulary import type_of

BRACED = re.compile(r"\{([A-Za-z][\w @.-]*)\}")


class AsAtForm(forms.Form):
    as_at = DayField(
        label="As at",
        initial=timezone.localdate,
        help_text="Records are taken from on or before this date.",
    )


class StartForm(AsAtForm):
    blueprint = forms.ChoiceField(label="Kind of document", widget=forms.RadioSelect)
    fill = forms.BooleanField(label="Fill it from the sources now", required=False, initial=True)
    client = forms.ModelMultipleChoiceField(
        Client.objects.none(), to_field_name="reference", required=False
    )
    everyone = forms.BooleanField(required=False)

    def __init__(self, clients: QuerySet[Client], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.clients = self.fields["client"].queryset = clients  # type: ignore[attr-defined]
        self.fields["blueprint"].choices = [  # type: ignore[attr-defined]
            (name, f"{each.title}. {each.description}")
            for name, each in blueprints.installed().items()
        ]

    def clean(self) -> None:
        data = self.cleaned_data
        # A household's members are covered by the household's own document.
        chosen = (
            self.clients.exclude(household__in=self.clients)
            if data.get("everyone")
            else data.get("client")
        )
        if not chosen:
            raise forms.ValidationError("Tick at least one client.")
        blueprint = blueprints.installed().get(data.get("blueprint", ""))
        if blueprint and "person" not in blueprint.repeats and "account" not in blueprint.repeats:
            households = chosen.filter(is_household=True)
            chosen = Client.objects.filter(
                pk__in=chosen.filter(is_household=False)
            ) | Client.objects.filter(household__in=households)
        data["clients"] = list(chosen.order_by("name"))
        if not data["clients"]:
            raise forms.ValidationError("That household has no members yet.")


class ChangeForm(forms.Form):
    reason = forms.ChoiceField(choices=Reason)
    note = forms.CharField(
        required=False, max_length=500, help_text="For the reviewer. It is never printed."
    )


class SectionForm(forms.Form):
    """The parts of one section that are the adviser's own: choices, statements and clauses."""

    saves_half_done = True  # So its labels, not `required`, say what submitting will need.

    def __init__(self, block: Block, data: QueryDict | None) -> None:
        super().__init__(data, auto_id="write-%s")
        self.entries = {entry.spec.key: entry for entry in block.entries if is_advisers(entry)}
        self.clauses: dict[str, slots.Choice] = {}
        for name, entry in self.entries.items():
            if entry.takes_statement:
                self.fields[name] = statement_field(entry)
            elif isinstance(entry.spec, Negotiated):
                self.fields[name] = choice_field(
                    entry, list(entry.spec.options.items()), entry.stored.value
                )
            if isinstance(entry.spec, Sourced) and Kind.WORDING in entry.spec.record:
                self.offer_clauses(name, entry)

    def offer_clauses(self, name: str, entry: Entry) -> None:
        newest: dict[str, slots.Choice] = {}
        for choice in choosing.candidates(entry):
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
            elif unknown := [k for k in BRACED.findall(words) if not referred_to(entry, k)]:
                self.add_error(
                    name, f"{{{unknown[0]}}} would be printed as it is. The references are below."
                )


def is_advisers(entry: Entry) -> bool:
    spec = entry.spec
    return (
        entry.shown
        and not entry.section.regulated
        and (isinstance(spec, Negotiated) or (isinstance(spec, Sourced) and spec.is_chosen))
    )


def label_of(entry: Entry) -> str:
    return entry.spec.label if entry.required else f"{entry.spec.label} (optional)"


def choice_field(entry: Entry, options: list[tuple[str, str]], initial: str) -> forms.Field:
    return forms.ChoiceField(
        label=label_of(entry),
        help_text=entry.spec.hint,
        choices=options,
        initial=initial,
        required=False,
        widget=forms.RadioSelect,
    )


def statement_field(entry: Entry) -> forms.Field:
    assert isinstance(entry.spec, Sourced)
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
        "label": label_of(entry),
        "help_text": hint,
        "required": False,
        "initial": entry.value if written else None,
    }
    match type_of(entry.spec.meanings[0]):
        case "text":
            return forms.CharField(max_length=4000, widget=forms.Textarea({"rows": 3}), **options)
        case "date":
            return DayField(**options)
        case _:
            return forms.DecimalField(min_value=0, max_digits=16, decimal_places=4, **options)
