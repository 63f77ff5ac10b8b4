"""Choosing what to start, and for whom."""

from datetime import date
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone

from documents.models import Document, Shelf
from documents.refusals import Refused
from documents.rules.scope import require_plausible
from documents.states import State
from sources.forms.fields import DayField
from sources.models.clients import Client, ClientQuerySet
from sources.request_forms import ListField, LookupField, RequestForm


class ListFilter(RequestForm):
    state = forms.ChoiceField(choices=State)
    work = forms.CharField()


class StartRequest(RequestForm):
    client = LookupField(strip=False)
    blueprint = forms.CharField()
    # What was chosen before a search or a turn of the page.
    tick = ListField()
    as_at = forms.CharField()
    unfilled = forms.BooleanField()


class OnceRequest(RequestForm):
    key = forms.UUIDField()  # New each time that the form is drawn.


class AsAtForm(forms.Form):
    as_at = DayField(
        label="As at",
        initial=timezone.localdate,
        help_text="Records are taken from on or before this date.",
    )

    def clean_as_at(self) -> date:
        as_at: date = self.cleaned_data["as_at"]
        try:
            require_plausible(as_at)
        except Refused as refusal:
            raise forms.ValidationError(refusal.detail) from None
        return as_at


class StartForm(AsAtForm):
    blueprint = forms.ChoiceField(label="Kind of document", widget=forms.RadioSelect)
    fill = forms.BooleanField(label="Fill it from the sources now", required=False, initial=True)
    client = forms.ModelMultipleChoiceField(
        Client.objects.none(), to_field_name="reference", required=False
    )
    everyone = forms.BooleanField(required=False)

    def __init__(
        self, clients: ClientQuerySet, matching: ClientQuerySet, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.matching, self.fields["client"].queryset = matching, clients  # type: ignore[attr-defined]
        # A blueprint that has been replaced is not offered, but still starts when it is asked for.
        installed, asked = Shelf().to_start, (self.data or self.initial).get("blueprint")
        self.fields["blueprint"].choices = [  # type: ignore[attr-defined]
            (name, f"{each.title}. {each.description}")
            for name, each in installed.items()
            if each.replaced_by not in installed or name == asked
        ]

    def clean(self) -> None:
        data = self.cleaned_data
        chosen = data.get("client")
        if data.get("everyone"):
            everyone = self.matching.less_members()
            chosen = Client.objects.filter(Q(pk__in=everyone) | Q(pk__in=chosen or []))
        if not chosen:
            raise forms.ValidationError("Tick at least one client.")
        if "blueprint" not in data:
            return
        data["clients"] = Document.objects.addressees(data["blueprint"], chosen)
        if not data["clients"]:
            raise forms.ValidationError("That household has no members yet.")
