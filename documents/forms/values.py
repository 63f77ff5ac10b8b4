"""The editor's small forms: the adviser's words, a choice, a total, and a condition."""

from typing import Any

from django import forms
from django.utils.text import slugify

from documents.authoring.catalogue import Catalogue, Item, derived, statement
from documents.authoring.plain import Table, first_free, is_optional, is_written, type_in
from documents.authoring.work import Work
from documents.blueprints.conditions import true_of_none
from documents.forms.blueprints import REPEATING
from sources.forms.fields import FigureField
from sources.vocabulary import FIGURES

SPARE_OPTIONS = 4
OPTIONAL = (
    "If it is left blank, the whole paragraph that holds it is left out. A table shows a dash."
)


class ValueForm(forms.Form):
    """Changes what any field's author may change. Its subclasses declare new ones."""

    title = "Change this value"
    label = forms.CharField(label="What to call it", max_length=100)
    hint = forms.CharField(label="A hint for the adviser", max_length=300, required=False)
    optional = forms.BooleanField(
        label="A letter can go without it", required=False, help_text=OPTIONAL
    )

    def __init__(self, data: Any, catalogue: Catalogue, spec: Table | None = None) -> None:
        self.catalogue, self.work, self.spec = catalogue, catalogue.work, spec or {}
        initial = self.spec | {"optional": is_optional(self.spec), "scope": catalogue.part.repeat}
        super().__init__(data, initial=initial, auto_id="value_%s")
        if self.spec.get("kind") == "derived" or "required_if" in self.spec:
            del self.fields["optional"]
        if (
            self.spec.get("kind") == "sourced"
            and type_in(self.spec) in FIGURES
            and not is_written(self.spec)
        ):
            self.fields["absent"] = forms.BooleanField(
                label="With no record, the adviser may say “None” or “Not available”",
                help_text="The letter then says so, and explains any total that it must leave out.",
                required=False,
            )
            self.initial["absent"] = bool(self.spec.get("absent"))
        if "options" in self.spec:
            self.offer_options(self.spec["options"])
        if not spec:
            scopes = {catalogue.part.repeat: f"For each {catalogue.part.repeat}"} | REPEATING
            self.fields["scope"] = forms.ChoiceField(
                label="How many there are", choices=scopes, required=False
            )
            self.add_fields()
        last = ("scope", "hint", "optional")
        self.order_fields([*(name for name in self.fields if name not in last), *last])

    def add_fields(self) -> None:
        """Those that say what a new value is."""

    def offer_options(self, options: dict[str, str]) -> None:
        self.option_keys = [*options, *[""] * SPARE_OPTIONS]
        for number, key in enumerate(self.option_keys, 1):
            self.fields[f"option_{number}"] = forms.CharField(
                label=f"Option {number}", max_length=500, required=False, initial=options.get(key)
            )

    @property
    def option_boxes(self) -> list[str]:
        """What was typed in each, in order."""
        names = (name for name in self.fields if name.startswith("option_"))
        return [self.cleaned_data.get(name, "") for name in names]

    @property
    def options(self) -> dict[str, str]:
        """An option keeps its key, and so its conditions, when it is moved or reworded."""
        given = self.option_boxes
        same = {said: key for key, said in self.spec.get("options", {}).items() if said in given}
        options, taken = {}, set(self.option_keys)
        for key, said in zip(self.option_keys, given, strict=True):
            if said:
                key = same.get(said, "" if key in same.values() else key)
                stem = slugify(said).replace("-", "_").lstrip("0123456789_")[:40] or "option"
                taken.add(key := key or first_free(stem, "_", taken))
                options[key] = said
        return options

    def clean_label(self) -> str:
        label: str = self.cleaned_data["label"]
        if label != self.spec.get("label") and label in self.work.names.labels:
            raise forms.ValidationError("Another value is called that. Give this its own name.")
        return label

    def clean(self) -> None:
        given = [said for said in self.option_boxes if said]
        if "option_1" in self.fields and len(set(given)) < max(len(given), 2):
            raise forms.ValidationError("Give at least two options, each in words of its own.")

    def declaration(self) -> Table:
        return self.spec

    def save(self) -> str:
        """The field's key."""
        given, spec = self.cleaned_data, self.declaration()
        spec |= {"label": given["label"]} | ({"options": self.options} if "options" in spec else {})
        if "hint" in self.changed_data:
            spec["hint"] = given["hint"]
        if "optional" in self.changed_data:
            spec["required"] = not given["optional"]
        if "absent" in self.changed_data:
            spec["absent"] = ["none", "not_available"] * given["absent"]
        if "key" in spec:
            return str(spec["key"])
        key = self.work.declare(spec, given["scope"])
        if "where" in spec:
            spec["where"]["topic"] = key
        return key


class WordsForm(ValueForm):
    title = "A place for the adviser’s words"
    MEANINGS = {
        "statement": "Their own words",
        "stated_date": "A date",
        "stated_amount": "An amount",
        "stated_percent": "A rate",
        "picture": "A picture",
    }

    def add_fields(self) -> None:
        self.fields["meaning"] = forms.ChoiceField(label="What they give", choices=self.MEANINGS)

    def declaration(self) -> Table:
        return statement("", self.cleaned_data["meaning"], "")


class ChoiceForm(ValueForm):
    title = "A choice for the adviser"

    def add_fields(self) -> None:
        self.offer_options({})

    def declaration(self) -> Table:
        return {"label": "", "kind": "negotiated", "options": {}, "person_only": True}


class TotalForm(ValueForm):
    title = "A total"

    def add_fields(self) -> None:
        del self.fields["hint"], self.fields["optional"]
        self.items = {each.id: each for each in self.catalogue.items()}
        self.add_inputs()

    def add_inputs(self) -> None:
        for name, label in (("inputs", "Add up"), ("less", "Take away")):
            self.fields[name] = forms.MultipleChoiceField(
                label=label,
                choices=self.of_type("money"),
                widget=forms.CheckboxSelectMultiple({"class": "long"}),
                required=name == "inputs",
            )

    def of_type(self, type: str) -> list[tuple[str, str]]:
        """Those that the blueprint has already come first."""

        def spec_of(item: Item) -> Table:
            return item.spec or self.work.names.fields.get(item.key, {})

        fitting = [each for each in self.items.values() if type_in(spec_of(each)) == type]
        fitting.sort(key=lambda each: not self.catalogue.key_of(each))
        return [(each.id, each.said) for each in fitting]

    def keys(self, ids: list[str]) -> list[str]:
        return [self.catalogue.pick(self.items[id]) for id in ids]

    def declaration(self) -> Table:
        inputs, less = (self.keys(self.cleaned_data[name]) for name in ("inputs", "less"))
        return derived("", "sum", *inputs) | ({"less": less} if less else {})


class ShareForm(TotalForm):
    title = "A percentage of an amount"

    def add_inputs(self) -> None:
        self.fields["rate"] = forms.ChoiceField(
            label="The percentage", choices=self.of_type("percent")
        )
        self.fields["amount"] = forms.ChoiceField(
            label="Of the amount", choices=self.of_type("money")
        )

    def clean(self) -> None:
        """A percentage of each account's value is itself one for each account."""
        given = self.cleaned_data
        for item in (self.items[given[name]] for name in ("amount", "rate") if name in given):
            given["scope"] = given.get("scope") or item.scope
            if item.scope not in ("", given["scope"]):
                self.add_error(None, f"“{item.said}” needs one for each {item.scope}.")

    def declaration(self) -> Table:
        return derived(
            "", "product", *self.keys([self.cleaned_data[n] for n in ("amount", "rate")])
        )


NEW_VALUES: dict[str, type[ValueForm]] = {
    "words": WordsForm,
    "choice": ChoiceForm,
    "total": TotalForm,
    "share": ShareForm,
}


class ConditionForm(forms.Form):
    TESTS = {
        "some": "Is so, or has a value",
        "none": "Is not so, or is known to be nil",
        ">=": "Is at least the figure below",
        "<": "Is less than the figure below",
    }
    about = forms.ChoiceField(
        label="Print it only if",
        help_text="A value must be in the blueprint before it can be tested.",
    )
    test = forms.ChoiceField(
        label="And that",
        choices=TESTS,
        initial="some",
        widget=forms.RadioSelect,
        help_text="Where one line speaks of several accounts or people, the first and third need "
        "only one of them. The second and fourth must be true of them all.",
    )

    def __init__(self, data: Any, work: Work) -> None:
        super().__init__(data, auto_id="condition_%s")
        self.fields["figure"] = FigureField("", required=False)
        self.work, self.specs = work, work.names.fields
        options = [
            (f"{key} = {option}", f"{spec['label']}: {said}")
            for key, spec in self.specs.items()
            for option, said in spec.get("options", {}).items()
        ]
        values = [
            (k, s["label"]) for k, s in self.specs.items() if type_in(s) and "options" not in s
        ]
        groups = {"The adviser has chosen": options, "This value": values}
        self.fields["about"].choices = [each for each in groups.items() if each[1]]  # type: ignore[attr-defined]

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["test"] in (">=", "<"):
            if type_in(self.specs.get(self.cleaned_data["about"], {})) not in FIGURES:
                self.add_error("test", "Only an amount, a rate or a number can be compared.")
            elif not self.cleaned_data["figure"]:
                self.add_error("figure", "Give the figure to compare it with.")

    @property
    def condition(self) -> str:
        """Unknown is not nil, so a sentence that says "there is none" waits for a record."""
        about, test, figure = (self.cleaned_data[each] for each in ("about", "test", "figure"))
        if test in ("none", "<") and self.work.declared[about.partition(" = ")[0]].scope:
            return true_of_none(about if test == "none" else f"{about} >= {figure}")
        if test == "none":
            return (
                about.replace(" = ", " != ") if " = " in about else f"{about} is known; not {about}"
            )
        return about if test == "some" else f"{about} {test} {figure}"
