"""What an adviser's buttons on a draft send."""

from django import forms

from documents.actors import Reason
from documents.models.kept import Box
from sources.request_forms import IdField, ListField, RequestForm, VerbatimField


class SeenRequest(RequestForm):
    seen = IdField()  # The edition that was on the person's screen.


class SectionRequest(RequestForm):
    about = VerbatimField()  # The key of the section's first field.
    then = VerbatimField()  # The address of a form to go on to.
    only = VerbatimField()  # The keys of the fields that the form had, if it had only some.
    occasion = VerbatimField()
    typed = ListField()  # The keys of the fields that have been typed in since it was drawn.
    showed = ListField()  # The marks of the kept words that it was drawn with.


class PlaceRequest(RequestForm):
    at = IdField()  # The number of the section in which a form is to stand.
    field = VerbatimField()  # The key of the field that is to have the focus.


class KeepRequest(RequestForm):
    box = forms.ChoiceField(choices=[(each, each) for each in Box])
    about = VerbatimField()
    # A box goes by the name that its own form gives it.
    comment = VerbatimField()
    reason = VerbatimField()
    note = VerbatimField()
    stock_reason = VerbatimField()
    was = VerbatimField()  # The saved comment that the box showed.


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
