import io

from django import forms
from django.core.files.uploadedfile import UploadedFile
from PIL import Image

from documents.models import Letterhead

LOGO_BYTES = 2_000_000


class LetterheadForm(forms.ModelForm[Letterhead]):
    new_logo = forms.ImageField(
        label="Logo", required=False, help_text="A PNG or JPEG of up to 2 MB."
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)

    class Meta:
        model = Letterhead
        fields = ["name", "address", "colour"]
        widgets = {"address": forms.Textarea({"rows": 4}), "colour": forms.ColorInput}

    def clean_new_logo(self) -> bytes:
        upload: UploadedFile | None = self.cleaned_data["new_logo"]
        if not upload:
            return b""
        if (upload.size or 0) > LOGO_BYTES:
            raise forms.ValidationError("That file is larger than 2 MB.")
        # Encoded afresh, so that a PDF never embeds an uploaded file as it came.
        png = io.BytesIO()
        try:
            with Image.open(upload, formats=["PNG", "JPEG"]) as image:
                image.thumbnail((900, 300))
                image.convert("RGBA").save(png, "PNG", optimize=True)
        except OSError:
            raise forms.ValidationError("That is not a whole PNG or JPEG file.") from None
        return png.getvalue()

    def save(self, commit: bool = True) -> Letterhead:
        if self.cleaned_data["new_logo"] or self.cleaned_data["remove_logo"]:
            self.instance.logo = self.cleaned_data["new_logo"]
        return super().save(commit)
