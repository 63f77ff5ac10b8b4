"""The upload form, and the preview's form, which is built from what the reader found."""

from dataclasses import replace
from typing import Any

from django import forms

from sources.forms.fields import CurrencyField, DayField, UploadField, prose
from sources.importing import NO_MEANING, Options, table_choices
from sources.installed import STATEMENTS
from sources.kinds import KINDS
from sources.models import Client, Import, Source
from sources.vocabulary import label_of, type_of

OPTIONS = ("client", "account", "as_of", "currency", "source", "accept_mismatch")
UNIT_CHOICES = {
    "money": {
        "GBP": "Pounds",
        "GBX": "Pence",
        "EUR": "Euros",
        "USD": "US dollars",
        "CHF": "Swiss francs",
    },
    "percent": {"%": "Per cent", "fraction": "A fraction", "bps": "Basis points"},
}


class UploadForm(forms.Form):
    file = UploadField(help_text="CSV, TSV, xlsx, xls or JSON, up to 50 MB and 500,000 rows.")


class PreviewForm(forms.Form):
    seen = forms.IntegerField(widget=forms.HiddenInput)
    client = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.TextInput({"list": "clients", "autocomplete": "off"}),
        help_text="A client’s name or reference. Needed only for a new account, or a fact-find.",
    )
    account = forms.CharField(
        required=False,
        max_length=60,
        widget=forms.TextInput({"list": "accounts", "autocomplete": "off"}),
        help_text="An account’s reference. A new one is added for the client.",
    )
    as_of = DayField(label="Date", required=False, help_text="For rows with no date of their own.")
    currency = CurrencyField(
        required=False, max_length=3, help_text="For amounts with no currency."
    )
    source = forms.ChoiceField(required=False)
    accept_mismatch = prose(
        "Why store it all the same?",
        required=False,
        help_text="The reviewer of each document that cites it will see this.",
    )
    layout = forms.CharField(
        label="Remember these answers as",
        required=False,
        max_length=100,
        help_text="A name such as the platform’s. The next file with these headers is read alike.",
    )

    def __init__(self, *args: Any, import_: Import, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.options, self.report = Options.from_json(import_.options), import_.report
        self.initial = {name: getattr(self.options, name) for name in OPTIONS}
        self.initial["seen"] = import_.revision
        sources = Source.objects.exclude(id=STATEMENTS).values_list("id", "label")
        self.fields["source"] = forms.ChoiceField(
            required=False, choices=[("", "The usual one for this file"), *sources]
        )
        self.keys: dict[str, str] = {}  # A field's name, and the key of the answer that it gives.
        self.questions: list[tuple[str, list[str]]] = []
        for question in self.report.get("questions", []):
            self.add_question(question)
        self.tables = [
            {
                **table,
                "label": KINDS[table["kind"]].title,
                "kind_field": self.choice(
                    f"kind:{table['number']}",
                    "This table holds",
                    table_choices(),
                    table["kind"],
                ),
                "columns": [
                    column | self.column_fields(column, table["kind"])
                    for column in table["columns"]
                ],
            }
            for table in self.report.get("tables", [])
        ]

    def add_question(self, question: dict[str, Any]) -> None:
        if question["choices"]:
            choices, answer = dict(question["choices"]), question["answer"]
            self.choice(question["key"], question["text"], choices, answer, forms.RadioSelect)
            self.questions.append(("", [next(reversed(self.keys))]))
        else:
            names = ["account", "client"] if question["key"] == "account" else [question["key"]]
            asked = {name for _, names in self.questions for name in names}
            self.questions.append((question["text"], [n for n in names if n not in asked]))

    def choice(
        self, key: str, label: str, choices: dict[str, str], initial: str, widget: Any = None
    ) -> str:
        """Add a field for this answer, unless it is among the questions. Returns its name."""
        if key in self.keys.values() and not key.startswith(("column:", "unit:")):
            return ""
        name = f"answer_{len(self.keys)}"
        self.keys[name] = key
        self.fields[name] = forms.ChoiceField(
            label=label,
            choices=list(choices.items()),
            initial=initial,
            required=False,
            widget=widget,
        )
        return name

    def column_fields(self, column: dict[str, Any], kind: str) -> dict[str, str]:
        name, meaning, unit = column["name"], column["meaning"], column["unit"]
        meanings = {NO_MEANING: "Keep as text"} | {
            m: label_of(m) for m in KINDS[kind].readable_columns
        }
        fields = {
            "meaning_field": self.choice(
                f"column:{name}", f"Meaning of {name}", meanings, meaning or NO_MEANING
            )
        }
        if units := UNIT_CHOICES.get(type_of(meaning)):
            choices = {"": "As the file says"} | ({unit: unit} if unit else {}) | units
            fields["unit_field"] = self.choice(f"unit:{name}", f"Unit of {name}", choices, unit)
        return fields

    def asked(self) -> list[tuple[str, list[forms.BoundField]]]:
        for _, names in self.questions:
            for name in names[:1]:  # `required` only labels it: answers may come one at a time.
                self.fields[name].required = True
        return [(text, [self[name] for name in names]) for text, names in self.questions]

    def mismatch_asked(self) -> bool:
        return any("accept_mismatch" in names for _, names in self.questions)

    def not_asked(self) -> list[forms.BoundField]:
        asked = {name for _, names in self.questions for name in names}
        return [self[name] for name in OPTIONS[:-1] if name not in asked]

    def bound_tables(self) -> list[dict[str, Any]]:
        def bound(item: dict[str, Any]) -> dict[str, Any]:
            return item | {
                key: self[name] for key, name in item.items() if key.endswith("_field") and name
            }

        return [bound(t) | {"columns": [bound(c) for c in t["columns"]]} for t in self.tables]

    def clean_client(self) -> str:
        text = self.cleaned_data["client"]
        found = (
            Client.objects.filter(reference=text) or Client.objects.filter(name__iexact=text)[:2]
        )
        if text and len(found) != 1:
            raise forms.ValidationError("No one client has this name or reference.")
        return found[0].reference if text else ""

    @property
    def answers_changed(self) -> bool:
        return bool(set(self.changed_data) - {"layout", "seen"})

    def new_options(self) -> Options:
        changed = {
            key: self.cleaned_data[name]
            for name, key in self.keys.items()
            if name in self.changed_data
        }
        answers = {key: said for key, said in {**self.options.answers, **changed}.items() if said}
        return replace(
            self.options, answers=answers, **{name: self.cleaned_data[name] for name in OPTIONS}
        )
