"""Proof: checking a file, and the evidence pack."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from documents.actors import Actor
from documents.evidence.pack import evidence_pack
from documents.evidence.standing import approved_under, identify, standing_of
from documents.forms.proving import CheckFileForm
from documents.models import Document
from documents.refusals import Refused
from documents.views.common import document_for, refused
from documents.views.downloads import attachment
from sources.roles import PREPARERS, Role, SignedInRequest, role_required


@role_required(*PREPARERS, Role.COMPLIANCE)
def check_file(request: SignedInRequest) -> HttpResponse:
    posted = request.method == "POST"
    form = CheckFileForm(request.POST, request.FILES) if posted else CheckFileForm()
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        file, code = form.cleaned_data["file"], form.cleaned_data["code"]
        export = identify(file) if file else None
        context |= {"checked": file.name if file else "That code", "by_code": not file}
        if review := (export and export.review) if file else approved_under(code):
            visible = Document.objects.visible_to(request.user)
            context |= {
                "export": export,
                "review": review,
                "standing": standing_of(review),
                "document": visible.filter(pk=review.document_id).first(),
            }
    return render(request, "reviews/check_file.html", context)


@require_GET
@role_required(Role.COMPLIANCE)
def evidence(request: SignedInRequest, reference: str) -> HttpResponse:
    document = document_for(request, reference)
    try:
        content = evidence_pack(document, by=Actor(request.user))
    except Refused as refusal:
        return refused(request, document, refusal)
    return attachment(content, f"{document.reference}-evidence.zip", "application/zip")
