"""The firm's settings. The form sends on only what its person changed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

from sources.models import Setting
from sources.roles import User, roles_of
from sources.settable import GROUPS, SETTABLE, Settable, Value


class Row(NamedTuple):
    settable: Settable
    field: forms.BoundField | None  # None for one that this person can only read.
    value: str
    default: str


class SeenField(forms.JSONField):
    """The values that the page was drawn with."""

    widget = forms.HiddenInput

    def validate(self, value: Any) -> None:
        if not isinstance(value, dict):
            raise forms.ValidationError(self.error_messages["required"])


def field_for(settable: Settable) -> forms.Field:
    if settable.is_switch:
        return forms.BooleanField(label=settable.label, help_text=settable.hint, required=False)

    def is_in_bounds(value: float) -> None:
        settable.clean(value)

    return forms.FloatField(
        label=settable.label,
        help_text=settable.hint,
        widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off", "size": 6}),
        validators=[is_in_bounds],
        error_messages=dict.fromkeys(("required", "invalid"), settable.wanted),
    )


def as_typed(value: Value) -> bool | str:
    return value if isinstance(value, bool) else f"{value:g}"


class SettingsForm(forms.Form):
    seen = SeenField()

    def __init__(self, data: QueryDict | None, *, user: User) -> None:
        if data and (reset := SETTABLE.get(data.get("reset", ""))):
            data = data.copy()
            data[reset.name] = str(as_typed(reset.default))
        super().__init__(data)
        self.user, self.now, roles = user, Setting.objects.in_force(), roles_of(user)
        self.open = [n for n, each in SETTABLE.items() if each.role in roles and not each.is_fixed]
        self.initial = {name: as_typed(self.now[name]) for name in self.open}
        self.initial["seen"] = {name: self.now[name] for name in self.open}
        # What the page offered, so that a value which has been fixed since is refused, not dropped.
        for name in self.offered():
            self.fields[name] = field_for(SETTABLE[name])

    def offered(self) -> list[str]:
        try:
            seen = self.fields["seen"].clean(self["seen"].data) if self.is_bound else self.open
        except forms.ValidationError:
            return []
        return [name for name in SETTABLE if name in seen]

    def groups(self) -> Iterator[tuple[str, list[Row], bool]]:
        """Each with whether it has anything to save. Any of the buttons saves the whole page."""
        for title, group in GROUPS.items():
            rows = [self.row(each) for each in group]
            yield title, rows, any(row.field is not None for row in rows)

    def row(self, settable: Settable) -> Row:
        name, words = settable.name, settable.in_words
        field = self[name] if name in self.open and name in self.fields else None
        return Row(settable, field, words(self.now[name]), words(settable.default))

    def save(self) -> dict[str, Value]:
        given = dict(self.cleaned_data)
        seen = given.pop("seen")
        wanted = {name: value for name, value in given.items() if value != seen[name]}
        return Setting.objects.change(wanted, by=self.user, seen=seen)
