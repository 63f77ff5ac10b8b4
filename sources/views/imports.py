from io import BytesIO

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Max
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from sources.feed_settings import configured_feeds
from sources.forms.imports import PreviewForm, UploadForm
from sources.importing import blank_kinds, blank_workbook
from sources.kinds import KINDS, importable
from sources.models import Account, Client, Fact, Import, Layout, StoredFile
from sources.paging import page_of
from sources.roles import SignedInRequest
from sources.search import search
from sources.tasks import start, start_pull
from sources.views.shared import download, for_admins, posted

SUGGESTIONS = 1000


@for_admins
def index(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(*posted(request))
    if form.is_valid():
        upload = form.cleaned_data["file"]
        original = StoredFile.objects.keep(upload.read(), upload.name)
        import_ = Import.objects.create(file_name=original.name, original=original, by=request.user)
        start(import_)
        return redirect(import_)
    imports = search(request, Import.objects.select_related("by", "offered_by"), "file_name")
    if request.GET.get("show") == "attention":
        imports = imports.filter(state__in=[Import.State.PREVIEW, Import.State.FAILED])
    newest = Import.objects.exclude(feed="").values("feed").annotate(last=Max("pk")).values("last")
    pulls = {import_.feed: import_ for import_ in Import.objects.filter(pk__in=newest)}
    context = {
        "form": form,
        "page": page_of(
            request, imports, {"date": "-created", "file": "file_name", "state": "state"}
        ),
        "offered": Import.objects.filter(state=Import.State.PREVIEW)
        .exclude(offered_by=None)
        .count(),
        "feeds": [(name, feed, pulls.get(name)) for name, feed in configured_feeds().items()],
        "layouts": Layout.objects.order_by("name"),
        "blanks": [(kind.name, kind.title) for kind in blank_kinds(Fact.objects.on_offer())],
    }
    return render(request, "sources/imports.html", context)


@for_admins
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    import_ = get_object_or_404(
        Import.objects.select_related("original", "by", "offered_by"), pk=pk
    )
    if request.headers.get("HX-Request"):
        if not import_.busy:
            return HttpResponseClientRefresh()
        return render(request, "sources/import_progress.html", {"import": import_})
    form = PreviewForm(*posted(request), import_=import_)
    if request.method == "POST":
        try:
            if act(request, import_, form):
                return redirect(import_)
        except ValidationError as error:
            messages.error(request, error.messages[0])
            return redirect(import_)
    elif added := request.GET.get("client"):  # Back from adding the client that it asked about.
        form.initial["client"] = added
    context = {
        "import": import_,
        "report": import_.report,
        "form": form,
        "clients": Client.objects.in_use().order_by("name")[:SUGGESTIONS],
        "accounts": Account.objects.filter(put_away=False)
        .prefetch_related("owners")
        .order_by("reference")[:SUGGESTIONS],
    }
    return render(request, "sources/import.html", context)


def act(request: SignedInRequest, import_: Import, form: PreviewForm) -> bool:
    valid = form.is_valid()
    seen = form.cleaned_data.get("seen", -1)
    if "discard" in request.POST:
        import_.discard(seen)
        return True
    if seen == import_.revision and not valid:
        return False
    if seen != import_.revision or ("confirm" in request.POST and not form.answers_changed):
        layout = form.cleaned_data.get("layout", "")
        import_.confirm(seen, layout, by=request.user, agreed=form.agreed)
    else:
        import_.answer(form.new_options().as_json(), seen)
        if "confirm" in request.POST:
            messages.info(request, "You changed an answer, so check the preview once more.")
    start(import_)
    return True


@for_admins
def original(request: SignedInRequest, pk: int) -> FileResponse:
    import_ = get_object_or_404(Import, pk=pk)
    if not import_.original:
        raise Http404
    return download(request, import_.original)


@for_admins
def blank(request: SignedInRequest, kind: str) -> FileResponse:
    if kind not in importable(facts := Fact.objects.on_offer()):
        raise Http404
    name = f"{KINDS[kind].title}.xlsx"
    return FileResponse(BytesIO(blank_workbook(kind, facts)), as_attachment=True, filename=name)


@for_admins
@require_POST
def pull(request: SignedInRequest, name: str) -> HttpResponse:
    if name not in configured_feeds():
        raise Http404
    return redirect(start_pull(name, by=request.user))


@for_admins
@require_POST
def forget_layout(request: SignedInRequest, pk: int) -> HttpResponse:
    for layout in Layout.objects.filter(pk=pk):
        layout.forget(by=request.user)
    messages.success(request, "The layout is forgotten. Records that were read with it stand.")
    return redirect("sources:imports")
