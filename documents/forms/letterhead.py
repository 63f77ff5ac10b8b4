from django import forms

from documents.forms.pictures import PictureField
from documents.models import Letterhead


class LetterheadForm(forms.ModelForm[Letterhead]):
    new_logo = PictureField((900, 300), label="Logo", required=False)
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)

    class Meta:
        model = Letterhead
        fields = ["name", "address", "footer", "colour"]
        widgets = {
            "address": forms.Textarea({"rows": 4}),
            "footer": forms.Textarea({"rows": 3}),
            "colour": forms.ColorInput,
        }

    def save(self, commit: bool = True) -> Letterhead:
        if self.cleaned_data["new_logo"] or self.cleaned_data["remove_logo"]:
            self.instance.logo = self.cleaned_data["new_logo"]
        return super().save(commit)
