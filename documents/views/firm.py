"""What an admin sets once for all documents."""

import io

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from PIL import Image

from documents.blueprints import SAMPLE_WORDING
from documents.models import Letterhead
from sources.actions import Action
from sources.models import AuditEvent
from sources.roles import Role, SignedInRequest, role_required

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


@role_required(Role.ADMIN)
def letterhead(request: SignedInRequest) -> HttpResponse:
    form = LetterheadForm(
        request.POST or None, request.FILES or None, instance=Letterhead.current()
    )
    if form.is_valid():
        with transaction.atomic():
            form.save()
            AuditEvent.objects.log(
                "letterhead", Action.LETTERHEAD_CHANGED, request.user, parts=form.changed_data
            )
        messages.success(
            request, "Saved. Documents that are submitted from now on carry this letterhead."
        )
        return redirect("documents:letterhead")
    return render(request, "documents/letterhead.html", {"form": form})


@role_required(Role.ADMIN, Role.COMPLIANCE)
def sample_wording(request: SignedInRequest) -> FileResponse:
    return FileResponse(SAMPLE_WORDING.open("rb"), as_attachment=True, filename=SAMPLE_WORDING.name)
