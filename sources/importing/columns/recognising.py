"""Working out what one table holds: from its headers, a saved layout, or an admin's answer."""

from sources.importing.columns.labels import Labelled
from sources.importing.columns.meanings import Column, assign_meanings, name_columns, recognise
from sources.importing.columns.notation import Notation
from sources.importing.columns.understood import UnderstoodTable
from sources.importing.dialogue import Dialogue, listed, quoted
from sources.importing.formats.tables import Table
from sources.importing.known import Known, KnownLayout
from sources.importing.limits import Unreadable
from sources.importing.values import is_figure
from sources.installed import STATEMENTS
from sources.kinds import KINDS, Kind, importable, whole_of


def table_choices() -> dict[str, str]:
    """The answers to "What does this table hold?"."""
    return {name: kind.title for name, kind in importable().items()} | {"skip": "Nothing to import"}


class Recogniser:
    def __init__(
        self, known: Known, source: str, notation: Notation, dialogue: Dialogue, *, alone: bool
    ) -> None:
        """`source` is the one given for the file, and `alone` is whether it has one table."""
        self.layouts, self.sources = known.layouts(), known.sources()
        self.source, self.notation, self.dialogue, self.alone = source, notation, dialogue, alone

    def understand(
        self, table: Table, number: int, titles: dict[str, Labelled]
    ) -> UnderstoodTable | None:
        """What the table holds, or None for a table that is left out."""
        dialogue, columns = self.dialogue, name_columns(table)
        if not columns:
            return None
        kind, layout = self.kind_of(table, number, columns)
        if kind == Kind.STATEMENT or self.source == STATEMENTS:
            raise Unreadable(
                "Statements cannot be imported. An adviser writes each one in its document."
            )
        if table.format != "json":
            dialogue.account_for("header", table.place(table.header), table.header.cells)
        if kind not in importable():
            self.leave_out(table, columns, kind)
            return None
        source, saved = self.source_of(table, kind, layout), layout.answers if layout else {}
        assign_meanings(columns, kind, table, saved, dialogue)
        self.notation.observe(table, columns)
        titles = date_in_header(table, columns) | titles
        return UnderstoodTable(
            table, number, kind, source, columns, titles, layout.name if layout else "", saved
        )

    def kind_of(
        self, table: Table, number: int, columns: list[Column]
    ) -> tuple[str, KnownLayout | None]:
        dialogue, kind = self.dialogue, recognise(columns, table.named_kind)
        if table.format == "json":
            nested = table.named_kind == "client" and kind == "valuation"  # Accounts with totals.
            kind = kind if nested else table.named_kind or kind
        layout = find_layout(columns, self.layouts, dialogue.options.layout)
        if layout and (self.alone or kind in ("", layout.kind)):
            kind = layout.kind
            dialogue.assume(f"The saved layout {quoted(layout.name)} was used.")
        else:
            layout = None
        has_figures = any(is_figure(cell) for row in table.rows[:20] for cell in row.filled)
        key = f"kind:{number}"
        if (
            key in dialogue.options.answers
            or (not kind and has_figures)
            or (self.alone and kind in ("", "transactions"))
        ):
            place, names = table.place(table.header), listed(quoted(c.name) for c in columns)
            question = f"{place}: what does the table with columns {names} hold?"
            if kind == "transactions":
                question += " It looks like transactions, which cannot be imported."
            kind = dialogue.ask(key, question, table_choices())
        return kind, layout

    def leave_out(self, table: Table, columns: list[Column], kind: str) -> None:
        self.notation.observe(table, columns)
        place, count = table.place(table.header), len(table.rows)
        what = "lists transactions" if kind == "transactions" else "was not recognised"
        self.dialogue.roles["ignored"] += count
        self.dialogue.assume(f"{place}: this table {what}, and its {count:,} rows were left out.")

    def source_of(self, table: Table, kind: str, layout: KnownLayout | None) -> str:
        source = self.source or (layout.source if layout else KINDS[kind].sources[0])
        if source not in self.sources:
            known = listed(each for each in self.sources if each != STATEMENTS)
            raise Unreadable(f"Unknown source {quoted(source)}. The sources are {known}.")
        for needed in sorted({kind, whole_of(kind).name} - set(self.sources[source])):
            place = table.place(table.header)
            self.dialogue.problem(f"{place}: {source} is not authoritative for {needed} records.")
        return source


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

    if name:
        return next(layout for layout in layouts if layout.name == name)
    best = max(layouts, key=likeness, default=None)
    return best if best and likeness(best) >= 0.6 else None
