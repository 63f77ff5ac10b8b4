"""The upload forms, and the preview's form, which is built from what the reader found."""

from dataclasses import replace
from typing import Any

from django import forms

from sources.forms.fields import CurrencyField, DayField, UploadField, prose
from sources.forms.grid import Answers, Grid
from sources.importing import Options
from sources.installed import STATEMENTS
from sources.models import Client, Import, Layout, Source
from sources.roles import User

OPTIONS = ("client", "account", "as_of", "currency", "source", "accept_mismatch")


class UploadForm(forms.Form):
    file = UploadField(help_text="CSV, TSV, xlsx, xls or JSON, up to 50 MB and 500,000 rows.")


class ClientField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Client) -> str:
        return obj.with_reference


class OfferForm(UploadForm):
    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["client"] = ClientField(
            Client.objects.prepared_by(user).in_use().order_by("name"),
            to_field_name="reference",
            required=False,
            empty_label="Several clients, or the file says whose it is",
            help_text="Choose one if the whole file is about them.",
            error_messages={"invalid_choice": "Choose one of your clients."},
        )
        self.fields["note"] = prose(
            "Note for the admin",
            rows=3,
            required=False,
            help_text="Say where the file came from, and its account or date if it gives none.",
        )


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
        self.answers = Answers(self)
        self.keys = self.answers.keys
        self.questions: list[tuple[str, list[str]]] = []
        self.confirmations: list[tuple[str, forms.BoundField]] = []
        for question in self.report.get("questions", []):
            self.add_question(question)
        self.grid = Grid(self.answers, self.report, self.options.answers)
        for table in self.report.get("tables", [])[-1:]:
            headers = [column["name"] for column in table["columns"]]
            if Layout.objects.filter(name=table["layout"], headers=headers).exists():
                self.initial["layout"] = table["layout"]

    def add_question(self, question: dict[str, Any]) -> None:
        key, text, choices = question["key"], question["text"], dict(question["choices"])
        if question.get("confirms"):
            tick = forms.BooleanField(label=choices["yes"], initial=bool(question["answer"]))
            self.confirmations.append((text, self.answers.add(key, tick)))
        elif choices:
            field = self.answers.choice(key, text, choices, question["answer"], forms.RadioSelect)
            self.questions.append(("", [field.name]))
        else:
            names = ["account", "client"] if key == "account" else [key]
            asked = {name for _, names in self.questions for name in names}
            self.questions.append((text, [name for name in names if name not in asked]))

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

    def clean_client(self) -> str:
        text = self.cleaned_data["client"]
        found = (
            Client.objects.filter(reference=text) or Client.objects.filter(name__iexact=text)[:2]
        )
        if text and len(found) != 1:
            raise forms.ValidationError("No one client has this name or reference.")
        return found[0].reference if text else ""

    @property
    def agreed(self) -> list[str]:
        return [
            self.keys[box.name] for _, box in self.confirmations if self.cleaned_data.get(box.name)
        ]

    @property
    def answers_changed(self) -> bool:
        ticks = {box.name for _, box in self.confirmations}
        return bool(set(self.changed_data) - {"layout", "seen", *ticks})

    def new_options(self) -> Options:
        answers = {**self.options.answers, **self.answers.changed()}
        answers |= {self.keys[box.name]: "" for _, box in self.confirmations}
        answers |= dict.fromkeys(self.agreed, "yes")
        if page := self.data.get("page") or self.data.get("go_to"):
            answers["page"] = page[:9]
        return replace(
            self.options,
            answers={key: said for key, said in answers.items() if said},
            **{name: self.cleaned_data[name] for name in OPTIONS},
        )
