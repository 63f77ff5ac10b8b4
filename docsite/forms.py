"""Forms for joining, and for managing people and tokens."""

from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from docsite.models import User
from docsite.models.tokens import Scope, pushable_sources, scopes_for
from sources.forms.clients import advisers_field
from sources.forms.fields import EditForm
from sources.models import Source
from sources.roles import Role, holders_of
from sources.secret_files import new_secret

ROLES = {
    Role.ADVISER.value: "Adviser: prepares documents for their own clients",
    Role.PARAPLANNER.value: "Paraplanner: prepares drafts for named advisers to attest and sign",
    Role.COMPLIANCE.value: "Compliance: reviews and approves other people’s documents",
    Role.ADMIN.value: "Admin: imports records, assigns clients and manages people",
}


def roles_field(**options: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, **{"choices": ROLES, **options}
    )


def email_field() -> forms.EmailField:
    return forms.EmailField(max_length=150)  # The email is the username too.


class JoinForm(BaseUserCreationForm[User]):
    first_name = forms.CharField(max_length=70)
    last_name = forms.CharField(max_length=70)

    class Meta:
        model = User
        fields = ["first_name", "last_name"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 12 characters, and not a common password."
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""


class FirstRunForm(JoinForm):
    firm = forms.CharField(label="Firm’s name", max_length=100)
    address = forms.CharField(
        label="Firm’s address",
        help_text="The name and address head every document. You can add a logo later.",
        max_length=300,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    email = email_field()
    roles = roles_field(
        label="You will be an admin. Do you have another role?",
        choices={
            role: label for role, label in ROLES.items() if role in (Role.ADVISER, Role.COMPLIANCE)
        },
        required=False,
    )

    field_order = ["firm", "address", "first_name", "last_name", "email"]


class InviteForm(forms.Form):
    email = email_field()
    roles = roles_field()
    key = forms.CharField(
        initial=new_secret, min_length=20, required=False, widget=forms.HiddenInput
    )


class RolesForm(forms.Form):
    roles = roles_field(required=False)
    seen = forms.MultipleChoiceField(
        choices=ROLES, required=False, widget=forms.MultipleHiddenInput
    )


class PairingsForm(EditForm):
    advisers = advisers_field(
        label="They work for", help_text="They see these advisers’ clients, and no others."
    )

    def __init__(self, *args: Any, paraplanner: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.auto_id = "pairings-%s"
        self.watch(advisers=paraplanner.works_for)


class HandOverForm(forms.Form):
    successor = forms.ModelChoiceField(User.objects.none(), label="Give them all to")

    def __init__(self, *args: Any, leaver: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = holders_of(Role.ADVISER).exclude(pk=leaver.pk).order_by("last_name", "username")
        self.fields["successor"].queryset = others  # type: ignore[attr-defined]


class TokenForm(forms.Form):
    name = forms.RegexField(
        r"^[\w .'’()-]+$",
        max_length=60,
        help_text="The system that will use it.",
        error_messages={"invalid": "Use letters, digits, spaces and simple punctuation."},
    )
    scope = forms.ChoiceField(label="What it may do", widget=forms.RadioSelect)
    source = forms.ModelChoiceField(
        Source.objects.none(), required=False, help_text="Needed by a token that pushes records."
    )
    days = forms.TypedChoiceField(
        label="Expires after",
        choices={30: "30 days", 90: "90 days", 365: "A year"},
        coerce=int,
        initial=90,
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        scopes = scopes_for(user)
        self.fields["scope"].choices = [(scope, scope.label) for scope in scopes]  # type: ignore[attr-defined]
        self.fields["scope"].initial = scopes[0] if len(scopes) == 1 else None
        if Scope.RECORDS in scopes:
            sources = Source.objects.filter(pk__in=[source.pk for source in pushable_sources()])
            self.fields["source"].queryset = sources  # type: ignore[attr-defined]
        else:
            del self.fields["source"]
