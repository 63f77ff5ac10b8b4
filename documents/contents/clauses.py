"""Wording and statements: their effective dates, conditions and references to fields."""

from datetime import date

from documents.blueprints.conditions import COMPARISON
from documents.blueprints.schema import SLOT
from documents.contents.conditions import compare
from documents.contents.entries import Entry
from sources.kinds import Kind
from sources.models import Record


def in_effect(record: Record, as_at: date) -> bool:
    day = as_at.isoformat()
    return (
        (record.value_of("effective_from") or day)
        <= day
        <= (record.value_of("effective_to") or day)
    )


def newest_version(entry: Entry) -> Record | None:
    """Of the wording that the field cites or must cite, whether or not it fits."""
    cited, spec = entry.record, entry.spec
    wanted = spec.record_id if spec.kind == "sourced" and Kind.WORDING in spec.kinds else ""
    if not (wanted := cited.record_id if cited and cited.kind == Kind.WORDING else wanted):
        return None
    versions = (r for r in entry.contents.library.of_kind(Kind.WORDING) if r.record_id == wanted)
    return next((r for r in versions if in_effect(r, entry.contents.document.as_at)), None)


def misfit(entry: Entry, record: Record, text: str) -> str:
    if not in_effect(record, entry.contents.document.as_at):
        return "That wording is not in effect on the as-at date."
    for condition in filter(str.strip, (record.value_of("conditions") or "").split(";")):
        if not holds(entry, condition):
            return f"Its condition “{condition.strip()}” is not met."
    return unfilled_slot(entry, record, text)


def occasion(entry: Entry) -> str:
    """The advice that a recommendation's words are about."""
    return advice_around(entry) if entry.spec.usual_meaning == "statement" else ""


def advice_around(entry: Entry) -> str:
    """For a field of a recommendation: its action, and whose it is."""
    subject = entry.subject
    if not (entry.contents.blueprint.advice and subject and subject.kind == "recommendation"):
        return ""
    actions = (each for each in entry.contents.resolve("action", subject) if each is not entry)
    whom = f"person {subject.client_id}" if subject.client_id else "everyone"
    return f"{''.join(each.stored.value for each in actions)}, for {whom}"


def unfilled_slot(entry: Entry, record: Record, text: str) -> str:
    for key in SLOT.findall(text):
        fields = entry.referred_to(key)
        # An adviser's braces that name no field are only text. A clause's slot must be filled.
        names_a_field = fields or key.partition("@")[0] in entry.contents.blueprint.fields
        if (names_a_field or record.kind == Kind.WORDING) and not (
            fields and all(each.filled for each in fields)
        ):
            return f"It refers to {{{key}}}, which has no value that a sentence can take."
    return ""


def holds(entry: Entry, condition: str) -> bool:
    """A condition must hold for every owner of a joint account, and unknown counts as not met."""
    match = COMPARISON.fullmatch(condition)
    fields = entry.referred_to(match[1]) if match else []
    if fields and match and match[1] == "risk_profile":  # The clause speaks for the model too.
        fields += entry.referred_to("model_risk")
    return bool(match and fields and all(compare(each, match[2], match[3]) for each in fields))
