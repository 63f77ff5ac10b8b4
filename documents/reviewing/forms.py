from django import forms

from documents.models import Sending


class SendingForm(forms.Form):
    sent_on = forms.DateField()
    method = forms.ChoiceField(choices=Sending.Method.choices)
