"""Handing a draft on, and sending an approved document."""

from typing import Any

from django import forms

from documents.choices import Copy
from documents.models import Document, Sending
from documents.rules import signing
from sources.forms.fields import prose
from sources.request_forms import RequestForm, VerbatimField
from sources.roles import User


class HandForm(forms.Form):
    to = forms.TypedChoiceField(label="Who is to have it?", coerce=int, widget=forms.RadioSelect)
    note = prose("A note for them", rows=3, required=False, help_text="It is never printed.")

    def __init__(self, *args: Any, document: Document, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.advisers = list(document.client.working_advisers())
        offered = dict.fromkeys(signing.paraplanners_of(document), "a paraplanner, to prepare it")
        offered.pop(user, None)
        for each in self.advisers:
            if each != document.adviser:
                offered[each] = f"to attest it afresh and sign it in place of {document.adviser}"
            elif each != user:
                offered = {each: "to read it, attest it and sign it"} | offered
        self.people = {each.pk: each for each in offered}
        self.is_taking_over = list(offered) == [user]
        choices = [(each.pk, f"{each}, {why}") for each, why in offered.items()]
        self.fields["to"].choices = choices  # type: ignore[attr-defined]
        self.fields["to"].initial = user.pk if user in offered else next(iter(self.people), None)

    def clean_to(self) -> User:
        return self.people[self.cleaned_data["to"]]


class CopyRequest(forms.Form):
    copy = forms.ChoiceField(choices=Copy, required=False)
    version = forms.IntegerField(min_value=1, required=False)

    def clean_copy(self) -> str:
        return self.cleaned_data["copy"] or Copy.CLIENT


class DeliveryRequest(RequestForm):
    copy = VerbatimField()
    format = VerbatimField()
    destination = VerbatimField()
    digest = forms.Field()  # Of the review that was on the screen, or None.


class SendingForm(forms.Form):
    sent_on = forms.DateField()
    method = forms.ChoiceField(choices=Sending.Method.choices)
