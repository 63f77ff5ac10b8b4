"""What the blueprints' pages share: finding a proposal, the preview, and the file."""

from functools import wraps
from io import BytesIO
from typing import Any

from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from documents.blueprints.schema import Blueprint
from documents.forms.blueprints import CaseForm
from documents.jobs.previews import preview
from documents.models import BlueprintProposal
from documents.refusals import Refused
from documents.rendering import client_parts
from documents.rendering.charts import charts
from documents.rendering.html import to_html
from documents.rendering.pieces import text_of
from sources.roles import STAFF, SignedInRequest, View, role_required

for_staff = role_required(*STAFF)


def proposal_numbered(pk: int) -> BlueprintProposal:
    return get_object_or_404(BlueprintProposal.objects.select_related("author"), pk=pk)


def in_the_editor(view: View) -> View:
    """For what the editor's script asks. The view is given the person's own proposal."""

    @wraps(view)
    def asked(request: SignedInRequest, pk: int, **kwargs: Any) -> HttpResponseBase:
        proposal = get_object_or_404(BlueprintProposal, pk=pk, author=request.user)
        try:
            return view(request, proposal, **kwargs)
        except Refused as refusal:
            return HttpResponse(refusal.detail, "text/plain; charset=utf-8", status=409)

    return for_staff(asked)


def previewed(request: SignedInRequest, blueprint: Blueprint) -> dict[str, Any]:
    """Each part comes with the number of its section, so that the editor can scroll to it."""
    form = CaseForm(request.GET, blueprint)
    contents = preview(blueprint, form.case)
    letterhead = contents.background.letterhead()
    drawn = charts(contents, letterhead["colour"])
    numbers = {id(section): number for number, section in enumerate(blueprint.sections)}
    parts = [
        (
            part.block and numbers[id(part.block.section)],
            to_html(text_of(part.pieces), drawn, demote=1),
        )
        for part in client_parts(contents)
    ]
    return {"case": form, "letter": parts, "letterhead": letterhead}


def as_a_file(name: str, text: str) -> FileResponse:
    return FileResponse(BytesIO(text.encode()), as_attachment=True, filename=f"{name}.toml")
