"""One document's evidence, as a zip that can be read without Citebound.

It holds what a person attached to a record, but no imported file, which can feed many clients.
"""

import contextlib
import hashlib
import json
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from io import BytesIO
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from documents.actors import Actor
from documents.contents import Contents
from documents.evidence.log.lines import lines_of_document
from documents.evidence.standing import standing_of
from documents.models import Document, Export, Review, SendBack, StoredBlueprint, Warrant
from documents.output import files
from documents.output.seal import SealFailed
from documents.refusals import Code, Refused
from documents.rules import guards
from documents.rules.freezing import Frozen, canonical, foreign_records
from sources.actions import Action
from sources.models import AuditEvent, Clipping, Fact, Record, StoredFile


def evidence_pack(document: Document, *, by: Actor) -> bytes:
    """Only issued versions are in a pack, so it is no way around the gate."""
    with document.logging_refusals(by, "evidence_pack"):
        guards.require_compliance(by)
        issued = list(document.reviews.issued())
        if not issued:
            raise Refused(Code.APPROVAL_REQUIRED, "Nothing has been issued, so there is no pack.")
        content = zipped(document.reference, members(document, issued))
    document.log(Action.EVIDENCE_DOWNLOADED, by, sha256=hashlib.sha256(content).hexdigest())
    return content


def members(document: Document, issued: list[Review]) -> dict[str, bytes]:
    found, versions = {}, []
    events = AuditEvent.objects.filter(subject=document.chain).order_by("sequence")
    for review in issued:
        with contextlib.suppress(SealFailed):  # A PDF that was never made never left either.
            Export.objects.make_all(review)
        folder, frozen = f"version-{review.version}", review.intact()
        records = list(records_as_they_stood(frozen, review.contents()))
        for record in records:
            if original := record.pop("attachment", None):
                record["evidence"] = f"evidence/{original.sha256[:12]}-{original.name}"
                found[record["evidence"]] = attached(original)
        spots = [(each, picture_of(each)) for record in records for each in record.pop("spots", [])]
        found |= {path: attached(each.page.picture) for each, path in spots if each.page}
        exports = []
        for export in review.exports.order_by("copy", "format"):
            path = f"{folder}/{export.file_name}"
            found[path] = export.read()
            left = events.filter(action=Action.EXPORTED, data__sha256=export.sha256).first()
            exports.append({"path": path, "export": export, "left": left and left.at})
        blueprint = StoredBlueprint.objects.get(pk=frozen["blueprint"])
        found[f"{folder}/blueprint.toml"] = blueprint.text.encode()
        warrant = Warrant.of(blueprint.digest, review.submitted_at)
        found[f"{folder}/blueprint.json"] = as_json(account_of(blueprint, warrant))
        found[f"{folder}/frozen.json"] = canonical(frozen)
        found[f"{folder}/records.json"] = as_json(records)
        versions.append(
            {
                "folder": folder,
                "review": review,
                "warrant": warrant,
                "standing": standing_of(review),
                "exports": exports,
                "records": records,
                "spots": spots,
                "lines": frozen["lines"],
            }
        )
    reviews = list(document.reviews.prefetch_related("acceptances"))
    trail = list(events.select_related("user"))
    found["reviews.json"] = as_json([decision(review) for review in reviews])
    columns = ("edition", "values", "declaration", "by_name", "at")
    if attestations := list(document.attestations.values(*columns)):
        found["attestations.json"] = as_json(attestations)
    found["audit-trail.json"] = as_json(
        [e.content | {"digest": e.digest, "user_name": e.user and str(e.user)} for e in trail]
    )
    context = {
        "document": document,
        "versions": versions,
        "reviews": reviews,
        "trail": lines_of_document(document),
    }
    found["index.html"] = render_to_string("reviews/pack.html", context).encode()
    return found


def account_of(blueprint: StoredBlueprint, warrant: Warrant) -> dict[str, Any]:
    """Who stands behind a blueprint, and what the firm's own facts in it mean."""
    columns = ["number", "note", "written_by_name", "approved_by_name", "approved_at"]
    version, specs = warrant.version, blueprint.spec.fields.values()
    facts = Fact.objects.filter(
        meaning__in=[m for s in specs if s.kind == "sourced" for m in s.meanings]
    )
    return {
        "sha256": blueprint.digest,
        "in_words": str(warrant),
        "approval": version and {name: getattr(version, name) for name in columns},
        "facts": list(facts.values("meaning", "name", "type", "kind")),
    }


def records_as_they_stood(frozen: Frozen, contents: Contents) -> Iterator[dict[str, Any]]:
    cited = {each[0]: each[1] for each in frozen["records"]}
    foreign = foreign_records(frozen, contents)
    rows = Record.history.filter(id__in=cited).order_by("kind", "record_id")
    for row in rows.select_related("source", "sheet__original", "author", "client", "account"):
        if row.version != cited[row.id]:
            continue
        if row.id in foreign:
            yield {"record_id": "withheld", "withheld": "It is now another client’s record."}
            continue
        original = row.sheet.original if row.sheet else None
        record = row.instance
        spots = list(filter(None, contents.library.clippings(record)))
        is_theirs = not record.is_from_a_paper or contents.library.holds(row.sheet.paper)
        yield {
            "source": row.source.label,
            "record_id": row.record_id,
            "as_of": row.as_of,
            "version": row.version,
            "kind": row.kind,
            "client": row.client and row.client.reference,
            "account": row.account and row.account.reference,
            "stored_at": row.history_date,
            "typed_by": row.author and str(row.author),
            "file_sha256": original and original.sha256,
            "attachment": original if original and row.sheet.is_evidence and is_theirs else None,
            "row": row.row,
            "cells": [asdict(cell) for cell in row.cells.values()],
        } | ({"spots": spots, "clippings": list(map(account_of_clipping, spots))} if spots else {})


def picture_of(clipping: Clipping) -> str:
    page = clipping.page
    return f"evidence/paper-{page.paper_id}-page-{page.number}.jpg" if page else ""


def account_of_clipping(clipping: Clipping) -> dict[str, Any]:
    return {
        "cell": clipping.meaning,
        "in_words": clipping.in_words,
        "at": clipping.at,
        "picture": picture_of(clipping),
        "box": clipping.box,
        "speaker": clipping.speaker,
        "passage": clipping.passage and clipping.passage.text,
    }


def attached(original: StoredFile) -> bytes:
    try:
        return files.read(original.path, original.sha256)
    except files.Damaged as damage:
        raise Refused(
            Code.STORED_COPY_ALTERED,
            f"The attached file {original} {damage}. Ask an admin to restore it from a backup.",
        ) from None


def decision(review: Review) -> dict[str, Any]:
    columns = ["number", "version", "digest", "submitted_at", "status", "decided_by_name"]
    columns += ["decided_at", "confirmation", "own_uploads", "comment", "field_comments"]
    return {name: getattr(review, name) for name in columns} | {
        "accepted": list(
            review.acceptances.values("finding_id", "message", "reason", "by_name", "at")
        ),
        "file_checks": list(
            review.file_checks.values(
                *("digest", "decision", "checklist", "answers", "grade", "reasons", "note"),
                *("by_name", "at"),
            )
        ),
        "sent_back": list(SendBack.objects.filter(review=review).values("reason", "by_name", "at")),
        "sent": list(review.sendings.values("sent_on", "method")),
        "restatements": list(
            review.flags.values("differences", "status", "reason", "decided_by_name", "decided_at")
        ),
    }


def as_json(data: object) -> bytes:
    return json.dumps(data, indent=1, ensure_ascii=False, default=str).encode()


def zipped(folder: str, members: dict[str, bytes]) -> bytes:
    manifest = "".join(
        f"{hashlib.sha256(content).hexdigest()}  {path}\n" for path, content in members.items()
    )
    output, now = BytesIO(), timezone.localtime().timetuple()[:6]
    with zipfile.ZipFile(output, "w") as archive:
        for path, content in (members | {"SHA256SUMS": manifest.encode()}).items():
            info = zipfile.ZipInfo(f"{folder}/{path}", now)
            info.external_attr = 0o644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return output.getvalue()
