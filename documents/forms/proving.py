"""Searching the audit log, and checking a file."""

import re
from datetime import date

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import MaxValueValidator, MinValueValidator

from documents.evidence.log.phrases import PHRASES
from documents.output.pdf import CHECK_CODE_LENGTH

LARGEST_FILE_MB = 50


PLAUSIBLE = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(2999, 12, 31))]


class CheckFileForm(forms.Form):
    file = forms.FileField(
        label="PDF or Markdown file",
        required=False,
        help_text="It is compared by its hash, and is not kept.",
        widget=forms.FileInput(attrs={"accept": ".pdf,.md"}),
    )
    code = forms.CharField(
        label="Or the check code on a printed letter",
        help_text="Such as 3f9a-1c2e-77b0. A digest will do too.",
        required=False,
        max_length=100,
    )

    saves_half_done = True  # Either will do, so neither is marked as optional.

    def clean_file(self) -> UploadedFile | None:
        file: UploadedFile | None = self.cleaned_data["file"]
        if file and (file.size or 0) > LARGEST_FILE_MB * 2**20:
            raise forms.ValidationError(f"Choose a file of at most {LARGEST_FILE_MB} MB.")
        return file

    def clean_code(self) -> str:
        code = re.sub(r"[\W_]", "", self.cleaned_data["code"].lower())
        if self.cleaned_data["code"] and not re.fullmatch(
            f"[0-9a-f]{{{CHECK_CODE_LENGTH},64}}", code
        ):
            raise forms.ValidationError(
                f"A check code has {CHECK_CODE_LENGTH} characters, from 0 to 9 and a to f."
            )
        return code

    def clean(self) -> None:
        if not (self.errors or any(self.cleaned_data.values())):
            self.add_error("file", "Choose a file, or give a check code.")


class LogFilter(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=100)
    action = forms.CharField(required=False, max_length=50)
    since = forms.DateField(label="From", required=False, validators=PLAUSIBLE)
    until = forms.DateField(label="To", required=False, validators=PLAUSIBLE)

    def clean_action(self) -> str:
        """An address that was saved when this was typed may say "Sent back"."""
        action: str = self.cleaned_data["action"].lower().replace(" ", "_")
        if action and action not in PHRASES:
            raise forms.ValidationError("Choose an action from the list.")
        return action
