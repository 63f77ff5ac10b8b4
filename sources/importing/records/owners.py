"""Which one account, or which one client, a row is about."""

from sources.importing.columns.column import Column
from sources.importing.formats.tables import Row
from sources.importing.records.lines import Line, TableReader


def account_line(reader: TableReader, row: Row, columns: list[Column] | None = None) -> Line:
    """Read a row that must be about an account."""
    account = reader.whose(row).account
    line = reader.read(row, account, columns)
    reader.note_name(row, account)
    place = reader.table.place(row)
    if not account:
        where = place if "account" in reader.by_meaning else "The file"
        reader.dialogue.need("account", f"{where} does not say which account it is about.")
    reader.parties.note(place, line.values.get("client", ""), account, line.values, declares=False)
    return line


def one_client(reader: TableReader, line: Line, asking: str) -> str:
    """The client that a row is about, or nothing until the admin has said which."""
    place, stated = (
        reader.table.place(line.row),
        line.values.get("client") or reader.title("client"),
    )
    references = reader.parties.note(place, stated, "", line.values, declares=False)
    if len(references) == 1:
        reader.note_name(line.row, references[0])
        return references[0]
    reader.dialogue.need("client", f"{place}: which one client {asking}?")
    return ""
