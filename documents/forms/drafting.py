"""What an adviser's buttons on a draft send."""

from django import forms

from documents.actors import Reason
from sources.request_forms import IdField, RequestForm, VerbatimField


class SeenRequest(RequestForm):
    seen = IdField()  # The edition that was on the person's screen.


class SectionRequest(RequestForm):
    about = VerbatimField()  # The key of the section's first field.
    then = VerbatimField()  # The address of a form to go on to.


class UndoRequest(RequestForm):
    key = VerbatimField()


class ScopeRequest(RequestForm):
    do = VerbatimField()
    kind = VerbatimField()
    subject = VerbatimField()
    reason = VerbatimField()
    person = VerbatimField()
    place = IdField()


class ChangeForm(forms.Form):
    choice = VerbatimField(required=False)  # An option, an absence or one of the candidates.
    reason = forms.ChoiceField(choices=Reason)
    note = forms.CharField(
        required=False, max_length=500, help_text="For the reviewer. It is never printed."
    )
