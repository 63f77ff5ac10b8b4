"""Working out what one table holds: from its headers, a saved layout, or an admin's answer."""

import hashlib
import re
from collections.abc import Sequence

from sources.doubts import CHARGES
from sources.importing.columns.column import Column, name_columns
from sources.importing.columns.facts import kind_of_facts
from sources.importing.columns.labels import Labelled
from sources.importing.columns.meanings import (
    assign_meanings,
    has_column,
    lists_holdings,
    recognise,
)
from sources.importing.columns.notation import Notation
from sources.importing.columns.said_roles import SaidRoles
from sources.importing.columns.titles import (
    account_in_title,
    heading_over,
    read_above,
    titles_among,
    undated,
)
from sources.importing.columns.understood import UnderstoodTable
from sources.importing.dialogue import Dialogue, listed, quoted
from sources.importing.formats.tables import Table
from sources.importing.headers import says
from sources.importing.known import Known, KnownLayout
from sources.importing.limits import Unreadable
from sources.importing.values import is_figure
from sources.installed import STATEMENTS
from sources.kinds import KINDS, Kind, OwnFact, importable, whole_of

SKIP = "skip"


def table_choices(facts: Sequence[OwnFact] = ()) -> dict[str, str]:
    """The answers to "What does this table hold?"."""
    titles = {name: kind.title for name, kind in importable(facts).items()}
    return titles | {SKIP: "Nothing to import"}


class Recogniser:
    def __init__(
        self, tables: list[Table], known: Known, source: str, notation: Notation, dialogue: Dialogue
    ) -> None:
        """`source` is the one given for the file."""
        self.tables, self.known, self.sources = tables, known, known.sources()
        self.source, self.notation, self.dialogue = source, notation, dialogue
        self.alone, self.facts = len(tables) == 1, known.facts()
        self.columns = [name_columns(table) for table in tables]
        layouts, named = known.layouts(), dialogue.options.layout
        self.layouts = [find_layout(columns, layouts, named) for columns in self.columns]
        # What is remembered about the file as a whole is in the layout of each of its tables.
        self.saved = next((layout.answers for layout in self.layouts if layout), {})
        self.titles: dict[str, Labelled] = {}
        self.kept: list[UnderstoodTable] = []

    def understand_all(self) -> list[UnderstoodTable]:
        dialogue, roles = self.dialogue, SaidRoles(self.dialogue, self.saved)
        if dialogue.encoding and (encoding := self.saved.get("encoding")):
            dialogue.work_out({"encoding": encoding}, f"The layout says that it is in {encoding}.")
        for number, table in enumerate(self.tables, 1):
            stated = read_above(table, roles, dialogue)
            stated += account_in_title(table, self.known) if self.alone else []
            self.titles |= titles_among(stated, self.notation, self.known)
            if table.format == "json" and number == 1:
                check_envelope(table, stated, dialogue)
            if self.columns[number - 1]:
                self.understand(table, number, stated)
        for each in self.kept:  # Its headers cannot tell it from one that was left out.
            dialogue.lasting.pop(shape_of(each.table), None)
        return self.kept

    def understand(self, table: Table, number: int, stated: list[Labelled]) -> None:
        dialogue, columns = self.dialogue, self.columns[number - 1]
        kind, layout = self.kind_of(table, number, columns)
        if kind == Kind.STATEMENT or self.source == STATEMENTS:
            raise Unreadable(
                "Statements cannot be imported. An adviser writes each one in its document."
            )
        if table.format != "json":
            dialogue.account_for("header", table.place(table.header), table.header.cells)
        if kind not in importable(self.facts):
            self.leave_out(table, columns, kind)
            return
        source, saved = self.source_of(table, kind, layout), layout.answers if layout else {}
        assign_meanings(columns, kind, self.facts, table, saved, dialogue)
        self.notation.observe(table, columns)
        titles = date_in_header(table, columns) | self.titles
        several_sheets = table.format != "json" and self.tables[0].sheet != self.tables[-1].sheet
        heading = heading_over(table, stated, several_sheets=several_sheets)
        if not heading and self.kept and self.kept[-1].table.sheet == table.sheet:
            heading = self.kept[-1].heading
        name = layout.name if layout else ""
        self.kept.append(
            UnderstoodTable(
                table,
                number,
                self.alone,
                kind,
                source,
                columns,
                titles,
                stated,
                heading,
                name,
                saved,
            )
        )

    def kind_of(
        self, table: Table, number: int, columns: list[Column]
    ) -> tuple[str, KnownLayout | None]:
        dialogue, kind = self.dialogue, recognise(columns, table.named_kind)
        if kind == Kind.VALUATION and table.format != "json" and lists_holdings(columns, table):
            kind = Kind.POSITION
        if table.format == "json":
            nested = table.named_kind == "client" and kind == "valuation"  # Accounts with totals.
            kind = kind if nested else table.named_kind or kind
        kind = kind_of_facts(columns, self.facts, kind)
        layout, key = self.layouts[number - 1], f"kind:{number}"
        is_its_own = layout and layout.headers == [column.name for column in columns]
        if not self.alone and self.saved.get(shape_of(table)) == SKIP:
            kind, layout = SKIP, None
        elif layout and (self.alone or is_its_own or kind in ("", layout.kind)):
            kind = layout.kind
            dialogue.assume(f"The saved layout {quoted(layout.name)} was used.")
        else:
            layout = None
        has_figures = any(is_figure(cell) for row in table.rows[:20] for cell in row.filled)
        if (
            key in dialogue.options.answers
            or (not kind and has_figures)
            or (self.alone and kind in ("", "transactions"))
            or (not layout and self.may_be_payments(kind, columns))
            or (not layout and may_be_costs(kind, columns, table))
            or (kind == Kind.POSITION and self.kept and is_no_longer_held(table))
        ):
            place, names = table.place(table.header), listed(quoted(c.name) for c in columns)
            question = f"{place}: what does the table with columns {names} hold?"
            if kind == "transactions":
                question += " It looks like transactions, which cannot be imported."
            kind = dialogue.ask(key, question, table_choices(self.facts))
            dialogue.lasting[shape_of(table)] = SKIP if kind == SKIP else ""
        return kind, layout

    def may_be_payments(self, kind: str, columns: list[Column]) -> bool:
        """After the holdings, a date, a name and an amount are as likely to be dividends."""
        return (
            kind == Kind.POSITION
            and has_column(columns, "as_of", sure=True)
            and not has_column(columns, "value quantity", sure=True)
            and any(
                each.kind == kind and each.columns[0].name != columns[0].name for each in self.kept
            )
        )

    def leave_out(self, table: Table, columns: list[Column], kind: str) -> None:
        self.notation.observe(table, columns)
        place, count = table.place(table.header), len(table.rows)
        what = {"transactions": "lists transactions", SKIP: "is not wanted"}
        self.dialogue.roles["ignored"] += count
        self.dialogue.assume(
            f"{place}: this table {what.get(kind, 'was not recognised')}, and its {count:,} rows "
            "were left out."
        )

    def source_of(self, table: Table, kind: str, layout: KnownLayout | None) -> str:
        source = self.source or (layout.source if layout else KINDS[kind].sources[0])
        if source not in self.sources:
            known = listed(each for each in self.sources if each != STATEMENTS)
            raise Unreadable(f"Unknown source {quoted(source)}. The sources are {known}.")
        for needed in sorted({kind, whole_of(kind).name} - set(self.sources[source])):
            place = table.place(table.header)
            self.dialogue.problem(f"{place}: {source} is not authoritative for {needed} records.")
        return source


def may_be_costs(kind: str, columns: list[Column], table: Table) -> bool:
    """Over a period, an advice fee of 500 is in pounds."""
    unmarked = (column for column in columns if not column.heading.unit)
    rates = [column for column in unmarked if has_column([column], " ".join(CHARGES), sure=True)]
    is_large = any(column.glance(row) > 20 for column in rates for row in table.rows[:200])
    return kind == Kind.CHARGE and is_large and has_column(columns, "period_end", sure=True)


def is_no_longer_held(table: Table) -> bool:
    titles = (row.filled[0] for row in table.above[-1:] if len(row.filled[0]) < 40)
    return any(says(title, "former") for title in (table.sheet, *titles))


def shape_of(table: Table) -> str:
    """The key under which a layout remembers that such a table is left out."""
    shape = "\n".join(map(undated, (table.sheet, *table.header.cells)))
    return f"table:{hashlib.sha256(shape.encode()).hexdigest()[:12]}"


def check_envelope(table: Table, stated: list[Labelled], dialogue: Dialogue) -> None:
    for row in table.above:
        if row.label == "_as_of" and row.cells[1] and all(each.row is not row for each in stated):
            dialogue.problem(f"_as_of: {quoted(row.cells[1])} is not a date.")


def date_in_header(table: Table, columns: list[Column]) -> dict[str, Labelled]:
    """The date in a header such as "Value at 30/06/2026"."""
    worth = (c for meaning in ("value", "total_value") for c in columns if c.meaning == meaning)
    if (column := next(worth, None)) and column.heading.date:
        return {"as_of": Labelled("as_of", column.name, column.heading.date, table.header)}
    return {}


def find_layout(columns: list[Column], layouts: list[KnownLayout], name: str) -> KnownLayout | None:
    """The layout that was named, or else the one whose headers are most like these."""
    names = {column.name for column in columns}

    def likeness(layout: KnownLayout) -> float:
        return len(names & set(layout.headers)) / len(names | set(layout.headers))

    if not names:
        return None
    if name:
        # A file with several shapes of table leaves a layout for each: "Acme" and "Acme (2)".
        family = re.compile(rf"{re.escape(name)}( \([0-9]+\))?")
        return max((each for each in layouts if family.fullmatch(each.name)), key=likeness)
    best = max(layouts, key=likeness, default=None)
    return best if best and likeness(best) >= 0.6 else None
