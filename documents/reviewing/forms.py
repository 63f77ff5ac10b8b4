from datetime import date

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import MaxValueValidator, MinValueValidator

from documents.models import Sending

LARGEST_FILE_MB = 50
PLAUSIBLE = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(2999, 12, 31))]

# Offered beside a finding, by its check. A reviewer may always give their own words instead.
CHECKED = "I checked it against the provider’s own statement."
STOCK_REASONS = {
    "positions_do_not_add_up": ["The difference is small, and the client copy states it."],
    "weights_do_not_add_up": ["The provider works out its weights on another base."],
    "account_counted_twice": ["They are separate accounts."],
    "currency_differs": ["The provider reports this account in that currency."],
    "currencies_mixed": ["The client needs no total across currencies."],
    "newer_record": ["The advice was given on the earlier record, and the change is immaterial."],
    "valuation_old": ["It is the latest that the provider has issued."],
    "risk_profile_old": ["The client has confirmed that nothing has changed."],
    "valuation_dates_differ": ["The providers value on different cycles."],
    "value_moved": ["Markets explain the move.", "A transfer explains the move."],
    "charge_implausible": ["The charge is as the client agreed it."],
    "not_available": ["The provider was asked, and cannot supply it."],
    "figure_in_statement": ["The figure is the adviser’s own judgement, and is reasonable."],
}


def stock_reasons(check: str) -> list[str]:
    return [*STOCK_REASONS.get(check, []), CHECKED, "I confirmed it with the adviser."]


class SendingForm(forms.Form):
    sent_on = forms.DateField()
    method = forms.ChoiceField(choices=Sending.Method.choices)


class CheckFileForm(forms.Form):
    file = forms.FileField(
        label="PDF or Markdown file",
        help_text="It is compared by its hash, and is not kept.",
        widget=forms.FileInput(attrs={"accept": ".pdf,.md"}),
    )

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > LARGEST_FILE_MB * 2**20:
            raise forms.ValidationError(f"Choose a file of at most {LARGEST_FILE_MB} MB.")
        return file


class LogFilter(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=100)
    action = forms.CharField(required=False, max_length=50)
    since = forms.DateField(label="From", required=False, validators=PLAUSIBLE)
    until = forms.DateField(label="To", required=False, validators=PLAUSIBLE)
