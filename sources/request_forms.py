"""Forms for the values in an address, a hidden field or a button, which nobody typed in a box."""

from typing import Any

from django import forms
from django.http import QueryDict


class RequestForm(forms.Form):
    """There is no page on which to show an error, so a value that is not valid is not given."""

    @classmethod
    def read(cls, data: QueryDict) -> dict[str, Any]:
        form = cls(data)
        for field in form.fields.values():
            field.required = False
        form.is_valid()
        return {name: field.clean(None) for name, field in form.fields.items()} | form.cleaned_data


class IdField(forms.IntegerField):
    def __init__(self) -> None:
        super().__init__(min_value=0, max_value=10**18)  # No database takes a much larger one.


class ListField(forms.Field):
    """A name that is repeated, once for each value."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[Any]:
        return [each.replace("\0", "") for each in value or []]


class IdsField(ListField):
    def to_python(self, value: Any) -> list[int]:
        return [pk for pk in map(id_in, value or []) if pk is not None]


def id_in(text: str) -> int | None:
    try:
        pk: int = IdField().clean(text)
    except forms.ValidationError:
        return None
    return pk


class LookupField(forms.CharField):
    """Text to look for, less the NUL character, which a database would reject."""

    def to_python(self, value: Any) -> str:
        return super().to_python((value or "").replace("\0", "")) or ""


class VerbatimField(forms.Field):
    """Text for a model method, which judges it and refuses it in its own words."""

    def to_python(self, value: Any) -> str:
        return value or ""
