"""Giving each instrument an asset class, which platforms' files leave out."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Max
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from sources import entering
from sources.forms.addresses import AssetClasses
from sources.kinds import Kind
from sources.models import Record
from sources.paging import PAGE_SIZE
from sources.roles import SignedInRequest
from sources.search import search
from sources.views.shared import (
    for_admins,
)

USUAL_CLASSES = [
    "Global equities",
    "UK equities",
    "Sterling corporate bonds",
    "Government bonds",
    "Property funds",
    "Multi-asset",
    "Alternatives",
    "Money market",
]


@for_admins
def index(request: SignedInRequest) -> HttpResponse:
    held = Record.objects.current().filter(instrument__gt="")
    if request.method == "POST":
        return classify(request)
    classified = Record.objects.current().filter(kind=Kind.INSTRUMENT)
    if request.GET.get("show") != "all":
        held = held.exclude(instrument__in=classified.values("record_id"))
    held = search(request, held, "instrument", "packed_cells")
    groups = held.values("instrument").annotate(count=Count("pk"), example=Max("pk"))
    page = Paginator(groups.order_by("-count", "instrument"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    examples = Record.objects.select_related("sheet").in_bulk([row["example"] for row in page])
    known = classified.select_related("sheet").order_by("as_of")
    classes = {
        r.record_id: r.value_of("asset_class")
        for r in known.filter(record_id__in=[row["instrument"] for row in page])
    }
    rows = [
        {
            "position": (example := examples[row["example"]]),
            "count": row["count"],
            "name": example.value_of("holding") or example.value_of("code"),
            "code": example.value_of("code") or "",
            "asset_class": classes.get(row["instrument"]) or "",
        }
        for row in page
    ]
    used = {record.value_of("asset_class") or "" for record in known.reverse()[:200]}
    context = {"page": page, "rows": rows, "classes": sorted(used | set(USUAL_CLASSES))}
    return render(request, "sources/instruments.html", context)


def classify(request: SignedInRequest) -> HttpResponse:
    changed = AssetClasses.changed(request.POST)
    positions = Record.objects.filter(pk__in=list(changed)[:PAGE_SIZE], instrument__gt="")
    try:
        with transaction.atomic():
            for each in positions:
                name = each.value_of("holding") or each.value_of("code") or each.instrument
                entering.classify(each.instrument, name, *changed[each.pk], by=request.user)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        messages.success(
            request, f"Classified {len(positions)} instrument{pluralize(len(positions))}."
        )
    return redirect(reverse("sources:instruments", query=request.GET))
