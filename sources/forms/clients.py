from typing import Any

from django import forms
from django.db.models import Q

from sources.cells import home_currency
from sources.forms.fields import CurrencyField, DayField, EditForm, prose
from sources.kinds import Kind
from sources.models import Account, Client
from sources.roles import Role, User, holders_of


def reference_field(help_text: str) -> forms.Field:
    return forms.RegexField(
        r"^\w[\w ./*#-]*\Z",
        strip=True,
        max_length=60,
        help_text=help_text,
        error_messages={"invalid": "Use letters, digits, spaces and - . / only."},
    )


def latest_detail(client: Client, meaning: str, account: Account | None = None) -> str:
    records = client.records.filter(kind=Kind.CLIENT, withdrawn=False).select_related("sheet")
    records = records.filter(account=account) if account else records
    values = (record.value_of(meaning) for record in records.order_by("-as_of", "-pk")[:50])
    return next(filter(None, values), "")


class ClientForm(EditForm):
    reference = reference_field("As your files give it, such as CL-1002. It cannot be changed.")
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
        self.client, self.user = client, user
        if client.pk:
            del self.fields["reference"], self.fields["is_household"]
            self.watch(
                name=client.name,
                address=latest_detail(client, "address"),
                household=client.household.reference if client.household else "",
            )
            fixed = client.is_household or not client.may_leave_household(user)
            self.fields["household"].disabled = fixed

    def clean_household(self) -> Client | None:
        reference = self.cleaned_data["household"]
        if self.client.household and reference == self.client.household.reference:
            return self.client.household
        found = (
            Client.objects.kept_by(self.user).filter(reference=reference, is_household=True).first()
        )
        if reference and not found:
            raise forms.ValidationError("None of your households has this reference.")
        if found and self.cleaned_data.get("is_household"):
            raise forms.ValidationError("A household cannot belong to another.")
        return found

    def details(self) -> dict[str, str]:
        changed = {"name", "address"} & set(self.changed_data)
        return {key: self.cleaned_data[key] for key in ("name", "address") if changed}


class AccountForm(EditForm):
    reference = reference_field("As the platform’s files give it. It cannot be changed.")
    label = forms.CharField(
        label="Account name", max_length=200, help_text="As documents print it."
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
        self.user = user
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
            del self.fields["reference"]
            details = ("provider", "wrapper", "currency", "closed_on")
            self.watch(
                owners=present,
                label=next(
                    filter(
                        None,
                        (latest_detail(o, "account_label", account) for o in account.owners.all()),
                    ),
                    "",
                ),
                **{name: getattr(account, name) for name in details},
            )
            if not account.may_change_owners(user):
                owners.disabled, owners.help_text = True, "Only a source admin can change these."
                del self.fields["other_owner"]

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


class AdvisersForm(EditForm):
    def __init__(self, *args: Any, client: Client, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        advisers = holders_of(Role.ADVISER)
        self.fields["advisers"] = forms.ModelMultipleChoiceField(
            advisers.order_by("last_name", "username"),
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
        self.watch(advisers=sorted(client.advisers.values_list("pk", flat=True)))
