"""What a review freezes. Nothing later renders Markdown again."""

import hashlib
import json
from dataclasses import asdict
from typing import Any, NotRequired, TypedDict

from documents.choices import Copy
from documents.contents import Contents, Entry
from documents.contents.rows import FrozenSubject, PrintedLine, Valued
from documents.findings import Finding
from documents.findings.advice import checks_advice
from documents.findings.printed import by_valuation
from documents.rendering import Printout, printout
from documents.rendering.appendices import origin
from sources.models import Record


class FrozenLine(PrintedLine):
    """One printed field."""

    section: str
    label: str
    origin: str
    rests_on: list[int]  # The field's record, or those of its inputs.
    basis: NotRequired[str]


class Frozen(TypedDict):
    reference: str
    version: int
    number: int
    edition: int
    as_at: str
    blueprint: str
    printout: Printout
    lines: list[FrozenLine]
    records: list[list[int]]  # Each cited record's id and version.
    in_history: list[int]  # The records whose values the Revision history prints.
    findings: list[dict[str, Any]]
    # Release 0.1.0 froze none of these.
    scope: NotRequired[list[FrozenSubject]]
    names: NotRequired[dict[str, str]]
    dated: NotRequired[str]
    advice_checked: NotRequired[bool]


def freeze(contents: Contents, findings: list[Finding], number: int) -> Frozen:
    document = contents.document
    return Frozen(
        reference=document.reference,
        version=document.version,
        number=number,
        edition=document.edition,
        as_at=document.as_at.isoformat(),
        blueprint=document.blueprint_id,
        printout=printout(contents),
        lines=[
            FrozenLine(
                key=entry.key,
                section=block.name,
                label=entry.spec.label,
                title=entry.title,
                value=entry.display,
                rows=entry.printed_rows,
                origin=origin(entry) if entry.filled else "",
                rests_on=sorted(rests_on(entry)),
                basis=entry.basis,
            )
            for block in contents.blocks
            for entry in block.entries
            if entry.shown
        ],
        records=[[record.pk, record.version] for record in contents.cited_records],
        in_history=sorted(
            r.pk for r in contents.background.ever_cited() if contents.library.owns(r)
        ),
        findings=[asdict(finding) for finding in findings],
        scope=[
            FrozenSubject(
                kind=each.kind,
                reference=each.reference,
                label=each.label,
                client_id=each.client_id,
                account_id=each.account_id,
                left_out=each.left_out,
            )
            for each in contents.subjects
            if contents.library.has(each)
        ],
        names=contents.names(),
        dated=document.dated.isoformat(),
        advice_checked=checks_advice(contents),
    )


def rests_on(entry: Entry) -> set[int]:
    others = [*entry.inputs, *entry.quoted_figures]
    return {record.pk for record in entry.cited_records}.union(*map(rests_on, others))


def foreign_records(frozen: Frozen, contents: Contents, *, history: bool = False) -> set[int]:
    """The records that were cited then, and have since turned out to be another client's."""
    ids = [pk for pk, _ in frozen["records"]] + (frozen["in_history"] if history else [])
    return {
        each.pk for each in Record.objects.filter(pk__in=ids) if not contents.library.owns(each)
    }


def valuations(contents: Contents) -> dict[str, Valued]:
    return {
        str(valuation.account_id): Valued(
            total=total.value, currency=total.unit, as_of=valuation.as_of.isoformat()
        )
        for valuation in by_valuation(contents)
        if (total := valuation.cell_meaning("total_value")) and total.value
    }


def canonical(frozen: Frozen) -> bytes:
    return json.dumps(frozen, sort_keys=True, ensure_ascii=False, indent=1).encode()


def digest_of(frozen: Frozen) -> str:
    return hashlib.sha256(canonical(frozen)).hexdigest()


def markdown_of(frozen: Frozen, copy: str) -> str:
    return frozen["printout"]["file"] if copy == Copy.FILE else frozen["printout"]["client"]
