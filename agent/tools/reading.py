"""The tools that only read. What they return goes to the model's provider, so it is kept small."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from django.core.paginator import Paginator
from django.utils.text import Truncator

from documents.actors import Actor
from documents.contents import Contents, Entry
from documents.contents.revisions import revisions
from documents.contents.rows import Choice
from documents.models import Document
from documents.rules import guards, readiness
from documents.states import State
from sources.cells import Cell
from sources.kinds import KINDS, Kind
from sources.models import Record

Result: TypeAlias = dict[str, Any]

RECORDS_PER_PAGE = 10
LATEST_REVISIONS = 30
LONGEST_VALUE = 400
CHOSEN_KINDS = (Kind.WORDING, Kind.STATEMENT)


def list_document_fields(document: Document, by: Actor) -> Result:
    return {"fields": [describe_field(entry) for entry in document.contents().shown]}


def list_source_records(
    document: Document, by: Actor, field_key: str = "", search: str = "", page: int = 1
) -> Result:
    contents = document.contents()
    if field_key:
        choices = guards.require_declared(contents, field_key).candidates()
    else:
        choices = list(everything_citable(contents))
    cells: dict[Record, list[Cell]] = {}
    for choice in choices:
        cells.setdefault(choice.record, []).extend(filter(None, [choice.cell]))
    words = search.casefold().split()
    found = Paginator([r for r in cells if matches(r, words)], RECORDS_PER_PAGE).get_page(page)
    return {
        "records": [describe_record(record, cells[record]) for record in found],
        "page": found.number,
        "pages": found.paginator.num_pages,
    }


def show_revisions(document: Document, by: Actor) -> Result:
    history = revisions(document.contents())
    return {
        "total": len(history),
        "revisions": [
            {
                "key": revision.key,
                "before": revision.before,
                "after": revision.after,
                "reason": revision.reason.value,
                "by": revision.author,
                "on": revision.at.date().isoformat(),
            }
            for revision in history[-LATEST_REVISIONS:]
        ],
    }


def render_document(document: Document, by: Actor) -> Result:
    """This returns none of the document's text, and writes no file."""
    contents = document.contents()
    readiness.require_whole_citations(contents)
    findings = document.findings()
    return gaps(contents) | {
        "findings": [{"message": each.message, "blocks": each.blocks} for each in findings],
        "ready_to_submit": document.state == State.DRAFT
        and not readiness.obstacle(contents, findings),
    }


def gaps(contents: Contents) -> Result:
    return {
        "required_blank": {entry.key: entry.why_blank for entry in contents.required_blank},
        "optional_blank": [entry.key for entry in contents.blank if not entry.required],
    }


def describe_field(entry: Entry) -> Result:
    spec, record = entry.spec, None if entry.withheld else entry.record
    described = {
        "key": entry.key,
        "label": entry.title,
        "value": entry.filled and shorten(entry.display),
        "cites": record and [record.source_id, record.record_id, entry.stored.cell],
        "worked_out": spec.kind == "derived" and f"{spec.operation} of {', '.join(spec.inputs)}",
        "blank": entry.why_blank,
        "broken": entry.broken,
        "options": not spec.is_verdict and list(spec.choices),
        "adviser_only": spec.is_verdict,
        "optional": not entry.required,
        "regulated": entry.section.regulated,
    }
    return {name: value for name, value in described.items() if value}


def everything_citable(contents: Contents) -> Iterator[Choice]:
    """A column with no known meaning fits no field, so its cells are never sent anywhere."""
    library = contents.library
    records = [r for kind in KINDS if kind not in CHOSEN_KINDS for r in library.of_kind(kind)]
    in_use = {entry.valuation_id for entry in contents.entries.values()}
    in_use |= {v.pk for account in library.accounts for v in library.newest_valuations(account)}
    for valuation in library.of_kind(Kind.VALUATION):
        records += library.positions(valuation) if valuation.pk in in_use else []
    for record in records:
        yield from (Choice(record, cell) for cell in record.cells.values() if cell.meaning)
    # A clause is on offer only while its conditions hold for some field of this document.
    for entry in contents.shown:
        prose = [r for k in CHOSEN_KINDS if k in entry.spec.kinds for r in library.of_kind(k)]
        yield from entry.choices_in(prose)


def matches(record: Record, words: list[str]) -> bool:
    if not words:
        return True
    about = [record.source_id, record.record_id, record.kind, record.client, record.account]
    about += [str(record.as_of), f"{record.as_of:%d %B %Y}"]
    about += [f"{c.name} {c.meaning} {c.value}" for c in record.cells.values() if c.meaning]
    text = " ".join(str(each) for each in about if each).casefold()
    return all(word in text for word in words)


def describe_record(record: Record, cells: list[Cell]) -> Result:
    about = record.account or record.client
    return {
        "source_id": record.source_id,
        "record_id": record.record_id,
        "kind": record.kind,
        "as_of": record.as_of.isoformat(),
        "about": about.reference if about else "the firm",
        "cells": {cell.name: shorten(cell.display) for cell in cells},
    }


def shorten(value: str) -> str:
    return value if len(value) <= LONGEST_VALUE else Truncator(value).chars(LONGEST_VALUE)
