from datetime import date
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone

from sources.cells import home_currency
from sources.details.particulars import Particulars, plain
from sources.forms.fields import CurrencyField, DayField, EditForm, prose
from sources.models import Account, Client, Detail
from sources.models.details import Party
from sources.roles import Role, User, holders_of, roles_of

CHANGED, WRONG = "changed", "wrong"


def reference_field(help_text: str) -> forms.Field:
    return forms.RegexField(
        r"^\w[\w ./*#-]*\Z",
        strip=True,
        max_length=60,
        help_text=help_text,
        error_messages={"invalid": "Use letters, digits, spaces and - . / only."},
    )


def why_field(label: str, initial: str) -> forms.Field:
    choices = {
        CHANGED: "It has changed. Letters that have been issued stand.",
        WRONG: "It was wrong. Issued letters that relied on it are stopped and go to Compliance.",
    }
    return forms.ChoiceField(
        label=label, choices=choices, initial=initial, required=False, widget=forms.RadioSelect
    )


class DetailsForm(EditForm):
    """What a client's form and an account's share: a reference, and why a detail is changing."""

    party: Party

    def ask_why(self) -> None:
        self.fields["why"] = why_field("Why are the details changing?", CHANGED)
        self.fields["since"] = DayField(
            label="If it has changed, since when?", required=False, help_text="Today, if blank."
        )

    def clean_since(self) -> date | None:
        since: date | None = self.cleaned_data["since"]
        if since and since > timezone.localdate():
            raise forms.ValidationError("Letters take it at once, so enter it on or after the day.")
        return since

    def since(self, why: str = "why") -> date | None:
        """The day from which the new details hold, or None if the old ones were wrong."""
        answer = self.cleaned_data.get(why) or (why in self.fields and self.fields[why].initial)
        return None if answer == WRONG else self.cleaned_data.get("since") or timezone.localdate()

    def clean_reference(self) -> str:
        reference: str = self.cleaned_data["reference"]
        twins = type(self.party).objects.filter(reference__iexact=reference)
        if twin := twins.exclude(reference=reference).first():
            self.fields["is_another"].widget = forms.CheckboxInput()
            if not self.data.get("is_another"):
                raise forms.ValidationError(
                    f"{twin.reference} already exists, and differs only in its capitals. "
                    "If this really is another, tick the box below."
                )
        return reference


def is_another_field() -> forms.Field:
    label = "This is not the one with the similar reference"
    return forms.BooleanField(label=label, required=False, widget=forms.HiddenInput)


def advisers_field(**options: Any) -> forms.Field:
    advisers = holders_of(Role.ADVISER).order_by("last_name", "username")
    return forms.ModelMultipleChoiceField(
        advisers, widget=forms.CheckboxSelectMultiple, required=False, **options
    )


class ClientForm(DetailsForm):
    reference = reference_field("As your files give it, such as CL-1002. It cannot be changed.")
    is_another = is_another_field()
    name = forms.CharField(max_length=200)
    address = prose("Address", rows=3, most=500, required=False)
    is_household = forms.BooleanField(label="This is a household, not a person", required=False)
    household = forms.CharField(
        label="Household’s reference",
        required=False,
        max_length=60,
        help_text="The household’s advisers will see this person too.",
    )

    def __init__(self, *args: Any, client: Client, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.party = self.client = client
        self.user = user
        if not client.pk and Role.ADMIN in roles_of(user):
            self.fields["advisers"] = advisers_field(
                help_text="Only they, and the household’s advisers, will see this client."
            )
        if client.pk:
            del self.fields["reference"], self.fields["is_another"], self.fields["is_household"]
            self.ask_why()
            self.watch(
                name=client.name,
                address=Particulars.of(client).value(client, Detail.ADDRESS),
                household=client.household.reference if client.household else "",
            )
            fixed = client.is_household or not client.may_change_household(user)
            self.fields["household"].disabled = fixed

    def clean_household(self) -> Client | None:
        reference = self.cleaned_data["household"]
        if self.client.household and reference == self.client.household.reference:
            return self.client.household
        found = (
            Client.objects.placed_by(self.user)
            .filter(reference=reference, is_household=True)
            .first()
        )
        if reference and not found:
            raise forms.ValidationError("None of your households has this reference.")
        if found and self.cleaned_data.get("is_household"):
            raise forms.ValidationError("A household cannot belong to another.")
        return found

    def wanted(self) -> dict[Detail, Any]:
        given = self.cleaned_data
        wanted = {
            Detail.NAME: given["name"],
            Detail.HOUSEHOLD: given["household"].pk if given["household"] else "",
        }
        if "address" in self.changed_data:  # A browser sends an unchanged one with other line ends.
            wanted[Detail.ADDRESS] = given["address"].replace("\r\n", "\n")
        if given.get("advisers"):
            wanted[Detail.ADVISERS] = sorted(each.pk for each in given["advisers"])
        return wanted


class AccountForm(DetailsForm):
    reference = reference_field("As the platform’s files give it. It cannot be changed.")
    is_another = is_another_field()
    label = forms.CharField(
        label="Account name",
        max_length=200,
        help_text="As documents print it. They add the provider, unless this names it.",
    )
    provider = forms.CharField(max_length=100, required=False)
    wrapper = forms.CharField(max_length=100, required=False, help_text="Such as ISA or SIPP.")
    currency = CurrencyField(max_length=3, initial=home_currency)
    owners = forms.ModelMultipleChoiceField(
        Client.objects.none(), widget=forms.CheckboxSelectMultiple
    )
    other_owner = forms.CharField(label="Another owner’s reference", max_length=60, required=False)
    closed_on = DayField(required=False)

    def __init__(
        self, *args: Any, client: Client, account: Account, user: User, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.party, self.user = account, user
        present = sorted(account.owners.values_list("pk", flat=True)) if account.pk else []
        family = Client.objects.kept_by(user).filter(
            pk__in=(client.household or client).with_members()
        )
        owners = self.fields["owners"]
        assert isinstance(owners, forms.ModelMultipleChoiceField)
        owners.queryset = Client.objects.filter(Q(pk__in=family) | Q(pk__in=present)).order_by(
            "name"
        )
        owners.required = False
        self.initial["owners"] = [] if client.is_household else [client.pk]
        if account.pk:
            del self.fields["reference"], self.fields["is_another"]
            self.ask_why()
            details = ("provider", "wrapper", "currency", "closed_on")
            self.watch(
                owners=present,
                label=Particulars.of(account).value(account, Detail.LABEL),
                **{name: getattr(account, name) for name in details},
            )
            if not account.may_change_owners(user):
                owners.disabled, owners.help_text = True, "Only a source admin can change these."
                del self.fields["other_owner"]
            else:
                self.fields["owners_why"] = why_field("If the owners are changing, why?", WRONG)
                self.order_fields([*(name for name in self.fields if name != "since"), "since"])

    def clean(self) -> None:
        owners = list(self.cleaned_data.get("owners", []))
        if reference := self.cleaned_data.get("other_owner"):
            if other := Client.objects.kept_by(self.user).filter(reference=reference).first():
                owners.append(other)
            else:
                self.add_error("other_owner", "None of your clients has this reference.")
        if not owners and not self.errors:
            self.add_error("owners", "Choose at least one.")
        self.cleaned_data["owners"] = list(dict.fromkeys(owners))

    def wanted(self) -> dict[Detail, Any]:
        given = self.cleaned_data
        columns = (Detail.PROVIDER, Detail.WRAPPER, Detail.CURRENCY, Detail.CLOSED_ON)
        return {Detail.LABEL: given["label"]} | {each: plain(given[each]) for each in columns}


class AdvisersForm(EditForm):
    def __init__(self, *args: Any, client: Client, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["advisers"] = advisers_field()
        self.watch(advisers=sorted(client.advisers.values_list("pk", flat=True)))
