"""Sending an approved document."""

from django import forms

from documents.models import Sending
from sources.request_forms import RequestForm, VerbatimField


class DeliveryRequest(RequestForm):
    copy = VerbatimField()
    format = VerbatimField()
    destination = VerbatimField()
    digest = forms.Field()  # Of the review that was on the screen, or None.


class SendingForm(forms.Form):
    sent_on = forms.DateField()
    method = forms.ChoiceField(choices=Sending.Method.choices)
