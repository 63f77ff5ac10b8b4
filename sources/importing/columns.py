"""What kind of table it is, and what each of its columns means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from xlsxwriter.utility import xl_col_to_name

from sources.importing.headers import KIND_MEANINGS, KIND_RULES, NAMES, WEAK_NAMES, words
from sources.importing.reading import Reading, quoted
from sources.importing.tables import OWN_NAMES, Heading, Table, read_heading
from sources.importing.values import BLANKS, is_currency, is_figure, unit_named
from sources.vocabulary import FIGURES, label_of, type_of

NO_MEANING = "none"
WEAK = 1000
# A table of this kind is no use without one of these.
ESSENTIAL = {
    "position": [("value",), ("holding", "code", "asset_class")],
    "valuation": [("total_value", "invested")],
    "instrument": [("code", "holding"), ("asset_class",)],
    "charge": [("ongoing_charge", "advice_fee", "charge_basis")],
    "wording": [("wording",), ("record_id",)],
}


@dataclass
class Column:
    index: int
    name: str
    heading: Heading
    meaning: str = ""
    unit: str = ""
    scale: int = 0
    mark: str = "."
    order: str = ""
    currency_column: int | None = None

    def texts(self, table: Table) -> Iterator[str]:
        index = self.index
        return (cells[index] for _, cells in table.rows if len(cells) > index and cells[index])


def name_columns(table: Table) -> list[Column]:
    """Each gets a name of its own, though headers may be blank or repeated."""
    columns: dict[str, Column] = {}
    for index, text in enumerate(table.header.cells):
        stem = name = " ".join(text.split())[:100] or f"Column {xl_col_to_name(index)}"
        copies = 1
        while name in columns:
            name = f"{stem} ({(copies := copies + 1)})"
        column = Column(index, name, read_heading(text))
        if text or holds_a_column(column, table):
            columns[name] = column
    return list(columns.values())


def holds_a_column(column: Column, table: Table) -> bool:
    """Under a blank last header, a few stray cells are rows that have slipped."""
    filled = sum(1 for _ in column.texts(table))
    return filled > 0 and (any(table.header.cells[column.index :]) or filled * 2 > len(table.rows))


@lru_cache(maxsize=4096)
def rank(heading: Heading, meaning: str) -> int | None:
    """How well a heading names a meaning. Lower is better."""
    kind = type_of(meaning)
    if (is_currency(heading.unit) and kind != "money") or (
        heading.unit in ("%", "bps", "fraction") and kind != "percent"
    ):
        return None
    names = NAMES.get(meaning, [])
    if heading.phrase in names:
        return names.index(heading.phrase) + 1
    if heading.phrase in WEAK_NAMES.get(meaning, []):
        return WEAK + WEAK_NAMES[meaning].index(heading.phrase)
    return 0 if heading.phrase in OWN_NAMES.get(meaning, ()) else None


def meaning_of(text: str, among: list[str]) -> str:
    """The meaning that a question or a cost's category names."""
    heading = read_heading(text)
    return next((meaning for meaning in among if rank(heading, meaning) is not None), "")


def recognise(columns: list[Column], named_kind: str) -> str:
    def has(meanings: str, worst: int) -> bool:
        ranks = (rank(c.heading, meaning) for c in columns for meaning in meanings.split())
        return any(order is not None and order < worst for order in ranks)

    kinds = [
        str(rule["kind"])
        for rule in KIND_RULES
        if all(has(group, WEAK if rule.get("sure") else WEAK * 2) for group in rule["needs"])
        and not has(rule.get("unless", ""), WEAK)
    ]
    return named_kind if named_kind in (*kinds, "transactions") else next(iter(kinds), "")


def assign_meanings(
    columns: list[Column], kind: str, table: Table, saved: Mapping[str, str], reading: Reading
) -> None:
    """First what an admin has said, then good names, then doubtful ones."""
    allowed = KIND_MEANINGS[kind]
    free = []
    for column in columns:
        key = f"column:{column.name}"
        said = reading.options.answers.get(key, saved.get(key))
        if said in allowed:
            column.meaning = said
        elif said != NO_MEANING:
            free.append(column)
    for weak in (False, True):
        for meaning in allowed:
            if meaning == "currency" or all(column.meaning != meaning for column in columns):
                ranked = sorted(
                    (order, column.index, column)
                    for column in free
                    if not column.meaning
                    and (order := rank(column.heading, meaning)) is not None
                    and (order >= WEAK) == weak
                )
                for column in choose([c for *_, c in ranked], meaning, table, reading):
                    column.meaning = meaning
    if kind == "position":
        settle_holdings_columns(columns, free, table)
    if kind == "client" and all(column.meaning != "client" for column in columns):
        for column in columns:
            if column.meaning == "record_id" and words(column.name) != "record id":
                column.meaning = "account" if "account" in words(table.sheet) else "client"
    for key, meaning in saved.items():
        name = key.removeprefix("column:")
        gone = key != name and all(column.name != name for column in columns)
        if gone and meaning in allowed and all(column.meaning != meaning for column in columns):
            spare = {c.name: c for c in free if not c.meaning}
            question = f"The layout’s column {quoted(name)} is not in this file. Which is it now?"
            choices = {name: name for name in spare} | {NO_MEANING: "It has gone"}
            if (answer := reading.ask(f"meaning:{meaning}", question, choices)) in spare:
                spare[answer].meaning = meaning
    for group in ESSENTIAL.get(kind, []):
        if not any(column.meaning in group for column in columns):
            spare = [column for column in columns if not column.meaning]
            for column in ask_which(spare, group[0], table, reading):
                column.meaning = group[0]
    for meaning in {column.meaning for column in columns} - {"", "currency"}:
        twins = [column for column in columns if column.meaning == meaning]
        if len(twins) > 1 and not take_turns(twins, table):
            names = " and ".join(quoted(column.name) for column in twins)
            reading.problem(f"{names} cannot both be read as {quoted(label_of(meaning))}.")


def take_turns(columns: list[Column], table: Table) -> bool:
    """Whether no row fills more than one of them."""
    return all(
        sum(bool(cells[c.index]) for c in columns if c.index < len(cells)) <= 1
        for _, cells in table.rows
    )


def choose(candidates: list[Column], meaning: str, table: Table, reading: Reading) -> list[Column]:
    if len(candidates) < 2 or meaning == "currency":
        return candidates
    filled = [column for column in candidates if next(column.texts(table), None)] or candidates[:1]
    if type_of(meaning) not in FIGURES:
        if meaning == "holding":  # "Holding" is sometimes the number of units held.
            filled = [c for c in filled if not is_figure(next(c.texts(table), ""))] or filled
        twins = [column for column in filled if column.heading == filled[0].heading]
        filled = (
            twins if meaning in ("account", "client", "as_of", "valuation_date") else filled[:1]
        )
    if all(list(column.texts(table)) == list(filled[0].texts(table)) for column in filled[1:]):
        return filled[:1]
    if table.format == "json" and take_turns(filled, table):
        return filled
    wanted = [c for c in filled if c.heading.unit and c.heading.unit == reading.options.currency]
    return wanted if len(wanted) == 1 else ask_which(filled, meaning, table, reading) or filled[:1]


def ask_which(
    candidates: list[Column], meaning: str, table: Table, reading: Reading
) -> list[Column]:
    label = quoted(label_of(meaning))
    if not candidates:
        reading.problem(f"{table.place(table.header)}: no column holds {label}.")
        return []
    choices = {
        column.name: f"{column.name}, such as {quoted(next(column.texts(table), ''))}"
        for column in candidates
    }
    key, text = f"meaning:{meaning}", f"{table.place(table.header)}: which column holds {label}?"
    answer = reading.ask(key, text, choices)
    if reading.options.answers.get(key) == NO_MEANING:
        reading.problem(f"The table cannot be imported without {label}.")
    return [column for column in candidates if column.name == answer]


def settle_holdings_columns(columns: list[Column], free: list[Column], table: Table) -> None:
    """Platforms put currency codes under any header, or under none."""
    for column in free:
        if not column.meaning and (not column.heading.phrase or "value" in column.heading.phrase):
            texts = set(column.texts(table)) - BLANKS
            if texts and all(is_currency(unit_named(text) or "") for text in texts):
                column.meaning = "price_currency" if column.heading.phrase else "currency"
