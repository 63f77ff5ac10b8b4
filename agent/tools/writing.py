"""The tools that change a document. Each calls the method that an adviser's click calls."""

from dataclasses import asdict

from agent.tools.reading import Result, gaps, may_be_told
from documents.actors import Actor
from documents.models import Document
from documents.rules.changes import Change


def point_field_at_record(
    document: Document,
    by: Actor,
    field_key: str,
    source_id: str,
    record_id: str,
    record_field: str,
    reason: str,
) -> Result:
    return moved(
        document.point_field_at_record(field_key, source_id, record_id, record_field, reason, by=by)
    )


def choose_option(
    document: Document, by: Actor, field_key: str, option: str, reason: str
) -> Result:
    return moved(document.choose_option(field_key, option, reason, by=by))


def clear_document_field(document: Document, by: Actor, field_key: str, reason: str) -> Result:
    return moved(document.clear_field(field_key, reason, by=by))


def use_valuation(
    document: Document, by: Actor, source_id: str, record_id: str, reason: str
) -> Result:
    return moved(document.use_valuation(source_id, record_id, reason, by=by))


def fill_from_sources(document: Document, by: Actor) -> Result:
    # With the gaps in hand, the model can report without another request.
    changes = [
        each for each in document.fill_from_sources(by=by) if may_be_told(document, each.key)
    ]
    return moved(changes) | gaps(document.contents())


def moved(changes: list[Change]) -> Result:
    return {"changed": [asdict(change) for change in changes]}
