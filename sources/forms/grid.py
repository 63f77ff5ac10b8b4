"""The preview's grid: the file itself, with a control for each table, column and row."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django import forms

from sources.importing import ENCODINGS, NO_MEANING, ROLES, SIGNS, table_choices
from sources.kinds import KINDS, Kind, with_facts
from sources.models import Fact
from sources.vocabulary import FIGURES, label_of, type_of

CURRENCIES = {
    "GBP": "Pounds",
    "GBX": "Pence",
    "EUR": "Euros",
    "USD": "US dollars",
    "CHF": "Swiss francs",
} | {
    code: code
    for code in ("AUD", "CAD", "DKK", "HKD", "INR", "JPY", "NOK", "NZD", "SEK", "SGD", "ZAR")
}
UNITS = {
    "money": CURRENCIES,
    "percent": {"%": "Per cent", "fraction": "A fraction", "bps": "Basis points"},
}
SCALES = {"1": "In ones", "1000": "In thousands", "1000000": "In millions"}
HOLDINGS_ONLY = ("position", "cash", "total_value", "invested")


class Answers:
    """The fields of a form that each give the importer one answer."""

    def __init__(self, form: forms.Form) -> None:
        self.form = form
        self.keys: dict[str, str] = {}  # A field's name, and the key of the answer that it gives.
        self.groups: list[list[str]] = []  # When one of a group changes, the rest must not move.

    def add(self, key: str, field: forms.Field) -> forms.BoundField:
        name = f"answer_{len(self.keys)}"
        self.keys[name], self.form.fields[name], field.required = key, field, False
        return self.form[name]

    def choice(
        self, key: str, label: str, choices: Mapping[str, str], initial: str, widget: Any = None
    ) -> forms.BoundField:
        options = list(choices.items())
        return self.add(
            key, forms.ChoiceField(label=label, choices=options, initial=initial, widget=widget)
        )

    def account(self, key: str, label: str, initial: str) -> forms.BoundField:
        widget = forms.TextInput({"list": "accounts", "autocomplete": "off"})
        return self.add(
            key, forms.CharField(label=label, initial=initial, max_length=60, widget=widget)
        )

    def changed(self) -> dict[str, str]:
        data = self.form.cleaned_data
        names = [name for name in self.form.changed_data if name in self.keys]
        given = {data[name] for name in names if self.keys[name].startswith("column:")}
        # Two columns that show one meaning are both meant to have it.
        held = [name for name, key in self.keys.items() if key.startswith("column:")]
        held = [name for name in held if data[name] in given - {NO_MEANING, ""}]
        held += [name for group in self.groups if set(group) & set(names) for name in group]
        return {self.keys[name]: data[name] for name in (*held, *names)}


class Grid:
    def __init__(self, answers: Answers, report: dict[str, Any], said: Mapping[str, str]) -> None:
        self.answers, self.report, self.said = answers, report, said
        self.facts = Fact.objects.on_offer()
        found = report.get("grid") or {}
        self.page, self.pages = found.get("page", 1), found.get("pages", 1)
        self.readings = {
            int(number): table
            for table in report.get("tables", [])
            for number in table.get("accounts", ())
        }
        self.controlled: set[int] = set()
        self.account_fields: dict[str, list[str]] = defaultdict(list)
        self.tables = [self.table(each) for each in found.get("tables", [])]
        answers.groups += self.account_fields.values()
        is_text = any(each["format"] not in ("xlsx", "xls") for each in self.tables)
        self.encoding = None
        if (
            "encoding" in said
            or ((is_text or not self.tables) and report.get("problems"))
            or report.get("encoding")
        ):
            choices = {"": "Unicode or Western European"} | ENCODINGS
            self.encoding = answers.choice(
                "encoding", "Encoding", choices, said.get("encoding", "")
            )

    def table(self, shown: dict[str, Any]) -> dict[str, Any]:
        number, reading = shown["number"], self.readings.get(shown["number"])
        kind = reading["kind"] if reading else ""
        width = max(len(shown["header"]), *(len(row["cells"]) for row in shown["rows"]), 0)
        while width and not any(any(row["cells"][width - 1 :]) for row in shown["rows"]):
            width -= 1
        table = shown | {
            "source": reading["source"] if reading else "",
            "rows": [self.row(row, kind, width, shown["format"]) for row in shown["rows"]],
        }
        if shown["header"]:
            choices = ({} if kind else {"": "Not read"}) | table_choices(self.facts)
            table["kind_field"] = self.answers.choice(
                f"kind:{number}", "This table holds", choices, kind
            )
        if reading and KINDS[kind].about == "account":
            table["account_fields"] = self.accounts(number, reading["accounts"][str(number)])
        # A header that is repeated has one set of controls, since columns are known by name.
        if reading and reading["number"] not in self.controlled:
            self.controlled.add(reading["number"])
            columns = {each["index"]: self.column(each, kind) for each in reading["columns"]}
            table["columns"] = [columns.get(index) for index in range(max(width, max(columns) + 1))]
        return table

    def accounts(self, number: int, found: list[list[str]]) -> list[forms.BoundField]:
        key, label = f"table-account:{number}", "Its account"
        fields = []
        if len(found) > 1:
            label = "Or the whole table’s account"
            for own, account in (each for each in found if each[0]):
                fields.append(self.answers.account(f"account:{own}", f"Account of {own}", account))
                self.account_fields["own"].append(fields[-1].name)
        elif found and f"account:{found[0][0]}" in self.said:
            key = f"account:{found[0][0]}"
        initial = found[0][1] if len(found) == 1 else self.said.get(key, "")
        fields.append(self.answers.account(key, label, initial))
        if len(found) == 1:
            self.account_fields["table"].append(fields[-1].name)
        return fields

    def column(self, column: dict[str, Any], kind: str) -> dict[str, Any]:
        name, meaning, unit = column["name"], column["meaning"], column["unit"]
        readable = (KINDS | with_facts(self.facts))[kind].readable_columns
        meanings = {NO_MEANING: "Keep as text"} | {m: label_of(m) for m in readable}
        controls = [("column", "Meaning", meanings, meaning or NO_MEANING)]
        if units := UNITS.get(type_of(meaning)):
            choices = {"as-written": "As the file says"} | ({unit: unit} if unit else {}) | units
            controls.append(("unit", "Unit", choices, unit or "as-written"))
        if type_of(meaning) in FIGURES:
            controls.append(("scale", "Scale", SCALES, column["scale"]))
            controls.append(("sign", "Sign", SIGNS, column["sign"] or "as-written"))
        fields = [
            self.answers.choice(f"{key}:{name}", f"{label} of {name}", choices, initial)
            for key, label, choices, initial in controls
        ]
        readings = (each for each in column["samples"] if each[1] not in ("", "—", each[0]))
        return {"name": name, "fields": fields, "sample": next(readings, None) if meaning else None}

    def row(self, row: dict[str, Any], kind: str, width: int, format: str) -> dict[str, Any]:
        usual = "position" if kind == Kind.POSITION else "record"
        barred = {"record"} if kind == Kind.POSITION else set(HOLDINGS_ONLY)
        if row["stands"] == "above":
            barred = {"position", "record", "total"}
        key = f"role:{row['key']}"
        role = self.report["shown"].get(row["place"]) or self.said.get(key, "")
        if not role and kind and row["stands"] == "body" and self.report["rows_were_read"]:
            role = usual
        choices = {
            each: label for each, label in ROLES.items() if each not in barred or each == role
        }
        choices = {"": "As the importer finds" if kind else "Not read"} | choices
        shown = row | {"role": role, "cells": [*row["cells"], *[""] * width][:width]}
        if width > 1 and role == "title" and not any(row["cells"][1:]):
            shown |= {"cells": row["cells"][:1], "span": width}
        if format != "json" or row["stands"] == "body":
            shown["field"] = self.answers.choice(key, f"Role of {row['place']}", choices, role)
        return shown
