"""Searching the audit log, and checking a file."""

from datetime import date

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import MaxValueValidator, MinValueValidator

LARGEST_FILE_MB = 50


PLAUSIBLE = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(2999, 12, 31))]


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
