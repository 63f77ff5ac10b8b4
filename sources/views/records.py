from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from sources import entering
from sources.cells import BLANK
from sources.doubts import doubts_about_valuation
from sources.forms.addresses import RecordFilter
from sources.forms.records import CorrectionForm, ReasonForm
from sources.kinds import KINDS, Kind, kind_choices
from sources.models import Client, Paper, Record, Source
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, User, is_staff, roles_of
from sources.search import search
from sources.views.shared import (
    download,
    errors_on,
    for_admins,
    for_everyone,
    for_staff,
    form_page,
    posted,
)
from sources.vocabulary import label_of

SORTS = {"added": "-pk", "id": "record_id", "date": "as_of", "kind": "kind"}
SUMS_FOLLOW = " Any sum that was worked out from its valuation’s holdings will follow."
SEARCHED = (
    *("record_id", "client__name", "client__reference"),
    *("account__reference", "account__owners__name", "account__owners__reference"),
)


@for_staff
def index(request: SignedInRequest) -> HttpResponse:
    records = search(request, Record.objects.all(), *SEARCHED)
    sources, asked = Source.objects.all(), RecordFilter.read(request.GET)
    if asked["kind"]:
        records = records.filter(kind=asked["kind"])
    if asked["source"] in [source.id for source in sources]:
        records = records.filter(source=asked["source"])
    if asked["import"] is not None:
        records = records.filter(batch=asked["import"])
    # Joins would be made for every row before the sort, so related rows are fetched for the page.
    page = page_of(request, records.prefetch_related("source", "sheet", "client", "account"), SORTS)
    context = {
        "page": page,
        "sources": sources,
        "kinds": kind_choices(),
        "roles": roles_of(request.user),
    }
    return render(request, "sources/records.html", context)


def versions_of(record: Record, *, all_owners: bool) -> list[dict[str, Any]]:
    """The versions, newest first, with what each changed. Another client's is withheld."""

    def shown(version: Any) -> dict[str, str]:
        ours = (version.client_id, version.account_id) == (record.client_id, record.account_id)
        return {
            name: c.display if ours or all_owners else "withheld"
            for name, c in version.cells.items()
        }

    history = record.history.select_related("sheet", "history_user").order_by("-version")
    versions = []
    for new, old in pairwise([*history, None]):
        after, before = shown(new), shown(old) if old else {}
        changes = [
            (name, before.get(name, BLANK), after.get(name, BLANK))
            for name in before | after
            if old and before.get(name) != after.get(name)
        ]
        ours = all_owners or "withheld" not in (*before.values(), *after.values())
        versions.append(
            {
                "version": new,
                "changes": changes,
                "restored": bool(old and old.withdrawn and not new.withdrawn),
                "reason": new.history_change_reason if ours else "",
            }
        )
    return versions


def may_download(record: Record, user: User) -> bool:
    """An imported file may hold other advisers' clients, and a paper the rest of a household."""
    sheet = None if record.is_from_a_paper else record.sheet
    return bool(sheet and sheet.original_id and (not sheet.kind or is_staff(user)))


@for_everyone
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    record = get_object_or_404(Record.objects.visible_to(request.user).readable(), pk=pk)
    roles = roles_of(request.user)
    positions = Record.objects.filter(valuation=record).readable()
    others = Record.objects.visible_to(request.user).filter(
        record_id=record.record_id, kind=record.kind
    )
    visible = Client.objects.visible_to(request.user)
    context = {
        "record": record,
        "cells": [(cell, label_of(cell.meaning)) for cell in record.cells.values()],
        "owners": [record.client]
        if record.client
        else visible.filter(accounts=record.account)
        if record.account
        else [],
        "versions": versions_of(record, all_owners=is_staff(request.user)),
        "other_dates": others.exclude(pk=pk).order_by("-as_of")[:24],
        "page": page_of(request, positions, {"id": "record_id", "date": "as_of", "kind": "kind"}),
        "is_admin": Role.ADMIN in roles,
        "correctable": KINDS[record.kind].is_correctable,
        "cited": [record.pk],
        "may_download": may_download(record, request.user),
        "paper": Paper.objects.visible_to(request.user).filter(sheet=record.sheet_id).first(),
    }
    return render(request, "sources/record.html", context)


@for_everyone
def original(request: SignedInRequest, pk: int) -> FileResponse:
    record = get_object_or_404(Record.objects.visible_to(request.user), pk=pk)
    if not (record.sheet and record.sheet.original and may_download(record, request.user)):
        raise Http404
    return download(request, record.sheet.original)


def cited(record: Record) -> list[int]:
    """The records that a change to this one can reach."""
    return [pk for pk in (record.pk, record.valuation_id) if pk]


def to_changed(request: SignedInRequest, record: Record) -> HttpResponse:
    """A valuation and its holdings are put right one at a time, so a gap is only pointed out."""
    valuation = record if record.kind == Kind.VALUATION else record.valuation
    if valuation and not valuation.withdrawn:
        held = entering.values_held(valuation)
        for doubt in doubts_about_valuation(valuation.cells.values(), held):
            stopped = "Documents that cite the valuation are held up until the two agree."
            messages.warning(request, f"{doubt.text} {stopped}")
    return redirect(record)


@for_admins
def correct(request: SignedInRequest, pk: int) -> HttpResponse:
    kinds = [name for name, kind in KINDS.items() if kind.is_correctable]
    record = get_object_or_404(Record, kind__in=kinds, pk=pk)
    form = CorrectionForm(*posted(request), record=record)
    if form.is_valid():
        given = form.cleaned_data
        with errors_on(form):
            saved = entering.correct(
                record,
                form.changed_cells(),
                given["reason"],
                given["seen"],
                given["since"],
                by=request.user,
            )
            messages.success(
                request,
                "The newer record is saved, and the old one stands."
                if given["since"]
                else "The record is corrected. Documents that cite an old value must be refreshed.",
            )
            return redirect(saved) if given["since"] else to_changed(request, saved)
    intro = SUMS_FOLLOW.strip() if record.valuation_id else ""
    return form_page(
        request,
        form,
        f"Change {record}",
        "Save the change",
        record,
        intro=intro,
        cited=cited(record),
    )


@for_admins
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    record = get_object_or_404(Record.objects.exclude(kind=Kind.STATEMENT), pk=pk)
    form = ReasonForm(*posted(request), initial={"seen": record.version})
    if form.is_valid():
        with errors_on(form):
            entering.withdraw(record, **form.cleaned_data, by=request.user)
            messages.success(request, "The record is withdrawn, and can no longer be cited.")
            return to_changed(request, record)
    intro = "It stays in the history, and documents that cite it will be stopped."
    if record.kind == Kind.VALUATION:
        intro += " Its positions are withdrawn with it."
    intro += SUMS_FOLLOW if record.valuation_id else ""
    return form_page(
        request, form, f"Withdraw {record}", "Withdraw", record, intro=intro, cited=cited(record)
    )


@for_admins
def restore(request: SignedInRequest, pk: int) -> HttpResponse:
    record = get_object_or_404(Record.objects.exclude(kind=Kind.STATEMENT), pk=pk)
    form = ReasonForm(*posted(request), initial={"seen": record.version})
    if form.is_valid():
        with errors_on(form):
            back = entering.restore(record, **form.cleaned_data, by=request.user)
            also = "".join(f" {party} is back in use." for party in back)
            messages.success(request, f"The record is restored, and can be cited again.{also}")
            return to_changed(request, record)
    intro = "It will say what it said when it was withdrawn, and documents can cite it again."
    if record.kind == Kind.VALUATION:
        intro += " The positions that were withdrawn with it are restored too."
    intro += SUMS_FOLLOW if record.valuation_id else ""
    return form_page(
        request, form, f"Restore {record}", "Restore", record, intro=intro, cited=cited(record)
    )
