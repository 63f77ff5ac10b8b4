"""Whether the advice fits the person, and whether its reasons are their own."""

import re
from collections.abc import Iterator

from django.utils.text import get_text_list

from documents.contents import Contents, Entry
from documents.findings import Doubt
from documents.findings.advice import about_advice, given, recommendations
from documents.findings.printed import current, phrases
from documents.findings.thresholds import threshold
from sources.cells import is_something, is_yes
from sources.vocabulary import OBJECTIVES


@about_advice
def drawdown_unwarned(contents: Contents) -> Iterator[Doubt]:
    """Drawdown lacks one of its warnings."""
    for advice in recommendations(contents):
        keys = [key for key in contents.blueprint.fields if key.startswith("drawdown_")]
        if missing := advice.blank(*keys):
            labels = get_text_list([f"“{each.spec.label}”" for each in missing], "and")
            message = f"{advice} lacks {labels}. Compliance approves each in the wording library."
            yield Doubt(missing, message, blocks=True, facts=[])


@about_advice
def risk_above_attitude(contents: Contents) -> Iterator[Doubt]:
    """The model is higher on the firm's scale than its owner is, or cannot be placed on it."""
    scale = contents.library.scale
    for advice in recommendations(contents):
        if not (model := advice.one("model_risk")):
            continue
        for attitude in advice.all("risk_profile"):
            ours, theirs = (scale.level(each.value or "") for each in (model, attitude))
            if ours and theirs and ours.rank <= theirs.rank:
                continue
            why = "which is higher" if ours and theirs else "and the firm’s scale lacks one of them"
            yield Doubt(
                [attitude, model],
                f"{attitude.title} is {attitude.display}. The risk of the model in recommendation "
                f"{advice.subject.reference} is {model.display}, {why}.",
                facts=[bool(ours and theirs)],
            )


@about_advice
def objective_unserved(contents: Contents) -> Iterator[Doubt]:
    """An objective is neither served nor set aside, or the report says both."""
    if not (cited := given(contents, "goal", None)):
        return
    served, set_aside = (
        {e.record for e in each} for each in (cited, given(contents, "set_aside", None))
    )
    for entry in (each for key in OBJECTIVES for each in given(contents, key, None)):
        if (is_both := entry.record in served) == (entry.record in set_aside):
            what = "both served and" if is_both else "neither served nor"
            message = f"{entry.title} is {what} set aside: “{entry.display}”"
            yield Doubt([entry], message, blocks=is_both, facts=[])


def reasons(contents: Contents) -> list[Entry]:
    return [
        entry
        for entry, _ in current(contents)
        if entry.stored.meaning == "statement" and entry.spec.topic in ("reason", "drawback")
    ]


@about_advice
def reason_thin(contents: Contents) -> Iterator[Doubt]:
    """A reason or a drawback is only a few words."""
    least = threshold(contents, "CITEBOUND_REASON_MIN_WORDS")
    for entry in reasons(contents):
        if len(re.findall(r"[\w’']+", entry.stored.value)) < least:
            yield Doubt(
                [entry],
                f"{entry.title} says only “{entry.display}”, which is under {least} words.",
                facts=[],
            )


@about_advice
def reason_reused(contents: Contents) -> Iterator[Doubt]:
    """A reason or a drawback is nearly the same as one that was written for another client."""
    written = {entry: entry.record for entry in reasons(contents) if entry.record}
    if not written:
        return
    client, newest = contents.document.client, max(written.values(), key=lambda record: record.pk)
    ours = [*contents.library.people, *filter(None, [client.household_id])]
    theirs = [
        (record.pk, phrases(record.value_of("statement") or ""))
        for record in contents.background.earlier_statements(newest, ours)
        if record.value_of("topic") in ("reason", "drawback")
    ]
    least = threshold(contents, "CITEBOUND_REASON_ALIKE_PERCENT") / 100
    for entry, record in written.items():
        own = phrases(entry.stored.value)
        if own and any(
            pk < record.pk and len(own & each) >= least * len(own) for pk, each in theirs
        ):
            message = f"{entry.title} is nearly the same as words written for another client."
            yield Doubt([entry], message, facts=[])


@about_advice
def risk_changed(contents: Contents) -> Iterator[Doubt]:
    """Attitude to risk has changed since the last review, and an account is "still suitable"."""
    name_for = contents.library.scale.name_for
    for then in given(contents, "risk_profile_then", None):
        verdicts = [
            e for e in given(contents, "verdict", then.subject) if e.value == "still_suitable"
        ]
        for now in given(contents, "risk_profile", then.subject):
            was, is_now = (name_for(each.value or "").casefold() for each in (then, now))
            if verdicts and was != is_now:
                yield Doubt(
                    [now, then, *verdicts],
                    f"{now.title} has changed from {then.display} to {now.display}, and the "
                    "verdict is “still suitable”.",
                    facts=[],
                )


@about_advice
def vulnerability_unadjusted(contents: Contents) -> Iterator[Doubt]:
    """A vulnerability is recorded, and no adjustment is, or the file copy does not show it."""
    for entry in contents.resolve("vulnerability", None):
        person = entry.subject.client_id if entry.subject else None
        latest = contents.library.answer(person, "vulnerability")
        if not (latest and is_something(latest.value_of("vulnerability"))):
            continue
        agreed = [is_something(e.value) for e in given(contents, "adjustments", entry.subject)]
        agreed += [is_yes(each.value) for each in given(contents, "large_print", entry.subject)]
        if not entry.filled:
            message = f"{entry.title} is recorded, and this document was prepared without it."
            yield Doubt([entry], message, facts=[latest])
        elif not any(agreed):
            message = f"{entry.title} is recorded, and no adjustment has been agreed."
            yield Doubt([entry], message, facts=[])
