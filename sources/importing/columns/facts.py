"""Columns that hold a firm's own facts, which are known by the names that the firm gave them."""

from collections.abc import Sequence

from sources.importing.columns.column import Column, rank, unit_suits
from sources.importing.dialogue import Dialogue, quoted
from sources.importing.formats.tables import read_heading
from sources.importing.headers import words
from sources.kinds import KINDS, OwnFact

BESIDE_FACTS = ("client", "account", "name", "as_of", "currency")


def fact_in(column: Column, facts: Sequence[OwnFact]) -> OwnFact | None:
    named = (each for each in facts if words(each.name) == words(column.name))
    with_a_unit = (
        each
        for each in facts
        if column.heading.phrase == read_heading(each.name).phrase != ""
        and unit_suits(column.heading, each.meaning)
    )
    return next(named, None) or next(with_a_unit, None)


def kind_of_facts(columns: list[Column], facts: Sequence[OwnFact], otherwise: str) -> str:
    """A platform's file may share a header with a fact, so a table must hold little else."""
    held = [fact for column in columns if (fact := fact_in(column, facts))]
    others = [column for column in columns if not fact_in(column, facts)]
    only = all(any(rank(c.heading, m) is not None for m in BESIDE_FACTS) for c in others)
    return held[0].kind if held and (only or not otherwise) else otherwise


def assign_facts(columns: list[Column], kind: str, facts: Sequence[OwnFact]) -> None:
    for column in columns:
        if (fact := fact_in(column, facts)) and fact.kind == kind:
            column.meaning = fact.meaning


def note_facts_left(columns: list[Column], facts: Sequence[OwnFact], dialogue: Dialogue) -> None:
    for column in columns:
        if not column.meaning and (fact := fact_in(column, facts)):
            dialogue.assume(
                f"Column {quoted(column.name)} is kept as text, and no letter can print it. To "
                f"store it as one of {KINDS[fact.kind].title.lower()}, import it in a table of "
                "those."
            )
