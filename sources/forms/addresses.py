"""What the pages of clients, records and wording read from an address or a row of buttons."""

from typing import Any

from django import forms
from django.http import QueryDict

from sources.kinds import kind_choices
from sources.request_forms import IdField, LookupField, RequestForm, id_in


class AccountRequest(RequestForm):
    account = LookupField(strip=False)


class ClientRequest(RequestForm):
    client = LookupField(strip=False)


class FactRequest(RequestForm):
    """The fact that a blank field wants, which may have been retired since."""

    fact = LookupField()


class CopyRequest(RequestForm):
    """What a form for one of the firm's records starts from."""

    record = IdField()
    proposal = IdField()


class RecordFilter(RequestForm):
    kind = forms.ChoiceField(choices=kind_choices)
    source = forms.CharField()

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields["import"] = IdField()  # No attribute can have this name.


class TickedField(forms.Field):
    """Each tick is a proposal's id, a colon, and the version that it was compared with."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[int, str]:
        ticks = (each.partition(":") for each in value or [])
        return {pk: version for text, _, version in ticks if (pk := id_in(text)) is not None}


class TickedProposals(RequestForm):
    approve = TickedField()


class AssetClassField(LookupField):
    def to_python(self, value: Any) -> str:
        return " ".join(super().to_python(value).split())[:100]


class AssetClasses(RequestForm):
    """For each position on the page, the class that was typed and the one that was shown."""

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        for name in data:
            if name.startswith(("class_", "was_")):
                self.fields[name] = AssetClassField()

    @classmethod
    def changed(cls, data: QueryDict) -> dict[int, tuple[str, str]]:
        given = cls.read(data)
        rows = {
            pk: (typed, given.get(f"was_{pk}", ""))
            for name, typed in given.items()
            if (pk := id_in(name.removeprefix("class_"))) is not None
        }
        return {pk: (typed, was) for pk, (typed, was) in rows.items() if typed not in ("", was)}
