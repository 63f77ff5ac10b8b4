"""Sending an approved document."""

from django import forms

from documents.choices import Copy
from documents.models import Sending
from sources.request_forms import RequestForm, VerbatimField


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
