"""What kind of table it is, and what each of its columns means."""

from collections.abc import Mapping, Sequence
from itertools import islice

from sources.importing.columns.choosing import (
    IN_PARTS,
    ask_which,
    choose,
    combine,
    distinct_names,
    rivals_for,
    settle_twins,
    take_turns,
)
from sources.importing.columns.column import NO_MEANING, WEAK, Column, meanings_of, rank
from sources.importing.columns.facts import assign_facts, note_facts_left
from sources.importing.columns.people import understand_people
from sources.importing.columns.strays import ask_about_stray_money
from sources.importing.dialogue import Dialogue, quoted
from sources.importing.formats.finding import OTHER_SECTION
from sources.importing.formats.tables import Table
from sources.importing.headers import PARTS, kind_rules
from sources.importing.values import BLANKS, is_currency, is_figure, unit_named
from sources.kinds import Kind, OwnFact, importable
from sources.vocabulary import FIGURES, type_of

LEFT_OUT = ("transactions", OTHER_SECTION)


def has_column(columns: list[Column], meanings: str, *, sure: bool) -> bool:
    ranks = (rank(column.heading, meaning) for column in columns for meaning in meanings.split())
    return any(order is not None and not (sure and order >= WEAK) for order in ranks)


def recognise(columns: list[Column], named_kind: str) -> str:
    kinds = [
        str(rule["kind"])
        for rule in kind_rules()
        if all(has_column(columns, group, sure=rule.get("sure", False)) for group in rule["needs"])
        and not has_column(columns, rule.get("unless", ""), sure=True)
    ]
    return named_kind if named_kind in (*kinds, *LEFT_OUT) else next(iter(kinds), "")


def lists_holdings(columns: list[Column], table: Table) -> bool:
    """Beside a column of cash, a value is an account's total, unless the account has several."""
    whose = [c for c in columns if has_column([c], "account client valuation_date", sure=False)]
    rows = [row for row in table.rows[:200] if len(row.filled) > 1]
    repeats = len({tuple(column.cell(row) for column in whose) for row in rows}) < len(rows)
    named = [c for c in columns if has_column([c], "holding code", sure=True)]
    return repeats and any(distinct_names(column, table) > 1 for column in named)


def assign_meanings(
    columns: list[Column],
    kind: str,
    facts: Sequence[OwnFact],
    table: Table,
    saved: Mapping[str, str],
    dialogue: Dialogue,
) -> None:
    """First what an admin has said, then good names, then doubtful ones, and then ask."""
    readable, needs = (its := importable(facts)[kind]).readable_columns, its.needs
    free = follow_answers(columns, readable, table, saved, dialogue)
    assign_facts(free, kind, [each for each in facts if each.meaning not in meanings_of(columns)])
    for meaning in its.meanings if its.own else ():
        if len(twins := [column for column in free if column.meaning == meaning]) > 1:
            settle_twins(twins, meaning, table, dialogue)
    for weak in (False, True):
        for meaning in readable:
            taken = meanings_of(columns)
            # Beside a price and no quantity, "Amount" may be either that or the value.
            unsure = weak and meaning == "value" and "price" in taken and "quantity" not in taken
            if meaning == "currency" or not (meaning in taken or unsure):
                candidates = named_for(meaning, free, table, weak=weak)
                if weak and meaning in PARTS:
                    combine([c for c in candidates if "%" not in c.sample(table)[0]], meaning)
                else:
                    choose(candidates, meaning, table, taken, dialogue)
    if kind == Kind.CLIENT:
        understand_people(columns, free, table, dialogue)
    else:
        correct_by_content(columns, free, kind, table)
    ask_after_lost_columns(columns, free, readable, saved, dialogue)
    for group in needs:
        if meanings_of(columns).isdisjoint(group):
            spare = [c for c in columns if not c.meaning or (c.meaning == "cash" and c in free)]
            for column in ask_which(spare, group[0], table, dialogue):
                column.meaning = group[0]
    ask_about_stray_money(columns, free, kind, table, saved, dialogue)
    note_facts_left(columns, facts, dialogue)


def follow_answers(
    columns: list[Column],
    readable: Sequence[str],
    table: Table,
    saved: Mapping[str, str],
    dialogue: Dialogue,
) -> list[Column]:
    """Give columns the meanings that an admin or a layout gave them. Returns the others."""
    now = {c.name: said for c in columns if (said := dialogue.answer(f"column:{c.name}"))}
    free = []
    for column in columns:
        meaning = now.get(column.name) or saved.get(f"column:{column.name}", "")
        if column.name not in now and meaning in now.values() and meaning not in IN_PARTS:
            meaning = NO_MEANING  # The admin has moved it to another column.
        if meaning in readable:
            column.meaning = meaning
        elif meaning != NO_MEANING:
            free.append(column)
    for meaning in sorted(meanings_of(columns) - {"", "currency"}):
        twins = [column for column in columns if column.meaning == meaning]
        if len(twins) == 1 or (table.format == "json" and take_turns(twins, table)):
            continue
        if all(saved.get(f"column:{column.name}") == meaning for column in twins):
            combine(twins, meaning)
        else:
            settle_twins(twins, meaning, table, dialogue)
    return free


def named_for(meaning: str, columns: list[Column], table: Table, *, weak: bool) -> list[Column]:
    """The columns whose headers name this meaning, best first."""
    ranked: list[tuple[int, int, Column]] = sorted(
        (order, column.index, column)
        for column in columns
        if not column.meaning
        and (order := rank(column.heading, meaning)) is not None
        and (order >= WEAK) == weak
    )
    named = [column for _, _, column in ranked]
    rivals = rivals_for(meaning, columns) if named or weak else []
    if type_of(meaning) not in FIGURES:
        return named + rivals
    sure = [] if weak or meaning == "weight" else named
    return [c for c in named + rivals if c in sure or any(map(is_figure, c.sample(table)))]


def ask_after_lost_columns(
    columns: list[Column],
    free: list[Column],
    readable: Sequence[str],
    saved: Mapping[str, str],
    dialogue: Dialogue,
) -> None:
    present = {f"column:{column.name}" for column in columns}
    for key, meaning in saved.items():
        lost = key.startswith("column:") and key not in present
        if lost and meaning in set(readable) - meanings_of(columns):
            spare = {column.name: column for column in free if not column.meaning}
            name = quoted(key.removeprefix("column:"))
            question = f"The layout’s column {name} is not in this file. Which is it now?"
            choices = {name: name for name in spare} | {NO_MEANING: "It has gone"}
            if (answer := dialogue.ask(f"meaning:{meaning}", question, choices)) in spare:
                spare[answer].meaning = meaning


def correct_by_content(columns: list[Column], free: list[Column], kind: str, table: Table) -> None:
    about_clients = "client" in meanings_of(columns)
    for column in free:
        if column.meaning == "name" and not about_clients:
            column.meaning = ""
        if column.meaning == "cash" and kind == Kind.POSITION:
            column.meaning = "cash" if any(map(is_figure, column.sample(table))) else ""
    # Platforms put currency codes under any header, or under none.
    for column in free if kind == Kind.POSITION else ():
        if not column.meaning and (not column.heading.phrase or "value" in column.heading.phrase):
            texts = [text for text in islice(column.texts(table), 200) if text not in BLANKS]
            if sum(is_currency(unit_named(text) or "") for text in texts) * 2 > len(texts):
                column.meaning = "price_currency" if column.heading.phrase else "currency"
