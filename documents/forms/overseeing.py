"""The register's forms, and the period of a report."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone

from documents.choices import Step
from documents.models import Service
from documents.models.tallies import Measure
from documents.rules.register import LONGEST_INTERVAL, Fee
from documents.rules.schedule import add_months
from sources.cells import home_currency
from sources.forms.fields import DayField, FigureField, UploadField
from sources.request_forms import IdField, LookupField, RequestForm

LONGEST_PERIOD = 10  # Years.
RATE, AMOUNT = "rate", "amount"


class PeriodForm(forms.Form):
    """With no dates, it is this month and the eleven before."""

    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)

    def clean(self) -> None:
        given, next_month = self.cleaned_data, add_months(timezone.localdate().replace(day=1), 1)
        if self.errors:
            return
        given["until"] = given["until"] or next_month - timedelta(days=1)
        given["since"] = given["since"] or add_months(given["until"].replace(day=1), -11)
        if given["since"] > given["until"]:
            raise forms.ValidationError("The period ends before it begins.")
        if given["since"] < add_months(given["until"], -12 * LONGEST_PERIOD):
            raise forms.ValidationError(f"Choose a period of at most {LONGEST_PERIOD} years.")


class AdviserFilter(RequestForm):
    adviser = IdField()


class BehindRequest(RequestForm):
    measure = forms.ChoiceField(choices=Measure)
    key = LookupField()


class RegisterFilter(AdviserFilter):
    show = forms.CharField()


class ServiceRequest(RequestForm):
    do = forms.CharField()
    contact = IdField()
    seen = IdField()
    blueprint = forms.CharField()


class TermsForm(forms.Form):
    months = forms.IntegerField(
        label="Months between reviews", min_value=1, max_value=LONGEST_INTERVAL, initial=12
    )
    basis = forms.ChoiceField(label="The fee is", initial=RATE, widget=forms.RadioSelect)
    fee = forms.CharField(label="Fee a year")
    why = forms.ChoiceField(
        label="Why is it changing?",
        choices={
            "changed": "The service has changed. Earlier reviews stand.",
            "wrong": "The last entry was wrong. This one replaces it.",
        },
        initial="changed",
        widget=forms.RadioSelect,
    )
    since = DayField(label="From", required=False)
    last_review_on = DayField(
        label="Date of their last review, if it was outside Citebound", required=False
    )

    def __init__(self, *args: Any, service: Service | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fee = service.terms.fee if service else None
        self.currency = fee.unit if fee and fee.unit != "%" else home_currency()
        bases = {RATE: "A percentage of their money", AMOUNT: f"An amount in {self.currency}"}
        self.fields["basis"].choices = bases  # type: ignore[attr-defined]
        self.unit = self.currency if self.data.get("basis") == AMOUNT else "%"
        self.fields["fee"] = FigureField(self.unit, label="Fee a year")
        if service is None:
            del self.fields["why"]
            self.fields["since"].help_text = (
                "Every review owed since this day is counted. "
                "If it is blank, the count starts at their last review, or today."
            )
            return
        del self.fields["last_review_on"]
        self.fields["since"].help_text = "If blank, today for a change, or as it was for an error."
        if fee:
            shown = f"{fee.amount:f}".replace(".", self.fields["fee"].mark)  # type: ignore[attr-defined]
            basis = RATE if fee.unit == "%" else AMOUNT
            self.initial = {"months": service.terms.months, "fee": shown, "basis": basis}

    def asked(self) -> dict[str, Any]:
        given = self.cleaned_data
        return {
            "months": given["months"],
            "fee": Fee(Decimal(given["fee"]), self.unit),
            "since": given["since"],
            "last_review_on": given.get("last_review_on"),
            "was_wrong": given.get("why") == "wrong",
        }


class ContactForm(forms.Form):
    step = forms.ChoiceField(label="What happened", choices=Step, widget=forms.RadioSelect)
    on = DayField(label="On", initial=timezone.localdate)


class EndForm(forms.Form):
    ended_on = DayField(label="It ended on", initial=timezone.localdate)


class RegisterFileForm(forms.Form):
    file = UploadField(label="CSV or Excel file")
