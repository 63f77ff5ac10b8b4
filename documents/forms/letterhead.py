from django import forms

from documents.authoring.figures import figures_in
from documents.choices import Typeface
from documents.forms.pictures import PictureField
from documents.models import Letterhead


class LetterheadForm(forms.ModelForm[Letterhead]):
    typeface = forms.ChoiceField(choices=Typeface, required=False)
    new_logo = PictureField((900, 300), label="Logo", required=False)
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)

    class Meta:
        model = Letterhead
        fields = ["name", "address", "footer", "signature", "typeface", "colour", "cover"]
        widgets = {
            "address": forms.Textarea({"rows": 4}),
            "footer": forms.Textarea({"rows": 3}),
            "signature": forms.Textarea({"rows": 3}),
            "colour": forms.ColorInput,
        }

    def clean_signature(self) -> str:
        """Nobody approves the letterhead, so it is no place for what a letter says."""
        signature: str = self.cleaned_data["signature"]
        # A telephone or a registration number is digits alone.
        if typed := [each for each in figures_in(signature) if not each.isdigit()]:
            raise forms.ValidationError(f"“{typed[0]}” must come from a record. Take it out.")
        return signature

    def save(self, commit: bool = True) -> Letterhead:
        if self.cleaned_data["new_logo"] or self.cleaned_data["remove_logo"]:
            self.instance.logo = self.cleaned_data["new_logo"]
        return super().save(commit)
