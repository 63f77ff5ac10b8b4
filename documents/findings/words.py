"""Whether the letter's sentences print as their writers meant them."""

import re
from collections.abc import Iterator

from documents.blueprints.slots import mistyped
from documents.contents import Contents, Entry, clauses
from documents.findings import Doubt
from documents.findings.printed import current
from sources.kinds import Kind

YEARLY = re.compile(r"(?<![\w-])(?<!half )(?<!twice )(yearly|annual) review\b", re.IGNORECASE)


def wording_cannot_print(contents: Contents) -> Iterator[Doubt]:
    """The newest wording does not fit this document, so older words, or none, would go out."""
    for entry in contents.shown:
        if not (newest := clauses.newest_version(entry)) or newest == entry.record:
            continue
        text = newest.value_of("wording") or ""
        # Conditions are there to keep a clause out, so a blank is no fault of theirs.
        check = clauses.misfit if entry.filled else clauses.unfilled_slot
        if not entry.was_cleared and (problem := check(entry, newest, text)):
            yield Doubt(
                [entry],
                f"The newest wording for {entry.title} cannot be printed here. {problem} "
                "Put that right, or ask Compliance to approve other wording.",
                blocks=True,
                facts=[newest],
            )


def reference_mistyped(contents: Contents) -> Iterator[Doubt]:
    """A reference to a field has spare spaces or braces, and would be printed as it was typed."""
    texts: list[tuple[list[Entry], str, str]] = [
        *(([e], e.title, e.stored.value) for e, _ in current(contents) if e.is_prose),
        *(([], "The blueprint", section.text) for section in contents.blueprint.sections),
    ]
    for entries, where, text in texts:
        for typed, key in mistyped(text).items():
            if key.partition("@")[0] in contents.blueprint.slots | contents.blueprint.fields.keys():
                message = f"{where} holds {typed}, which would print wrongly. Write {{{key}}}."
                yield Doubt(entries, message, blocks=True, facts=[typed])


def withdrawal_costed(contents: Contents) -> Iterator[Doubt]:
    """A yearly charge is worked out on money that is taken out, as an earlier blueprint did."""
    for entry in contents.shown:
        if not (entry.result and entry.filled and entry.type == "money"):
            continue
        stated = (each for each in entry.inputs if Kind.STATEMENT in each.spec.kinds)
        if {each.spec.topic for each in stated} == {"amount", "yearly_rate"} and any(
            each.value == "withdraw" for each in contents.resolve("action", entry.subject)
        ):
            yield Doubt(
                [entry],
                f"{entry.title} is worked out on the amount that is taken out. "
                "Move to the current blueprint, on the Scope tab.",
                blocks=True,
                facts=[],
            )


def review_not_yearly(contents: Contents) -> Iterator[Doubt]:
    """A review calls itself yearly, and the client's service has another interval."""
    blueprint = contents.blueprint
    words = "\n".join([*(section.text for section in blueprint.sections), blueprint.title])
    called = blueprint.looks_back and YEARLY.search(words)
    if called and (months := contents.background.review_interval) not in (0, 12):
        interval = "month" if months == 1 else f"{months} months"
        yield Doubt(
            [],
            f"The letter says “{called[0]}”, but they pay for a review every {interval}. "
            "Use a copy of the blueprint that is worded for their service.",
            facts=[months],
        )
