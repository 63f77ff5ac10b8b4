"""What an admin sets once for all documents."""

from base64 import b64encode

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from documents.blueprints import SAMPLE_WORDING
from documents.forms.letterhead import LetterheadForm
from documents.jobs.previews import letterhead_pages
from documents.models import Letterhead
from sources.roles import Role, SignedInRequest, role_required


@role_required(Role.ADMIN)
def letterhead(request: SignedInRequest) -> HttpResponse:
    form = LetterheadForm(
        request.POST or None, request.FILES or None, instance=Letterhead.current()
    )
    if form.is_valid():
        form.save(commit=False).save_changes(form.changed_data, by=request.user)
        messages.success(
            request, "Saved. Documents that are submitted from now on carry this letterhead."
        )
        return redirect("documents:letterhead")
    return render(request, "documents/letterhead.html", {"form": form})


@role_required(Role.ADMIN)
@require_POST
def letterhead_preview(request: SignedInRequest) -> HttpResponse:
    """The form as it stands, on an invented letter. Nothing is saved."""
    form = LetterheadForm(request.POST, request.FILES, instance=Letterhead.current())
    pages = letterhead_pages(form.save(commit=False).frozen()) if form.is_valid() else []
    context = {"form": form, "pages": [b64encode(page).decode() for page in pages]}
    return render(request, "documents/letterhead_preview.html", context)


@role_required(Role.ADMIN, Role.COMPLIANCE)
def sample_wording(request: SignedInRequest) -> FileResponse:
    return FileResponse(SAMPLE_WORDING.open("rb"), as_attachment=True, filename=SAMPLE_WORDING.name)
