"""The first stage: from a file's bytes to tables of text."""

from dataclasses import dataclass

from sources.importing.dialogue import Dialogue
from sources.importing.formats.files import read_tables
from sources.importing.formats.tables import Table


@dataclass(frozen=True)
class Opened:
    dialogue: Dialogue
    tables: list[Table]
    envelope: dict[str, str]  # In JSON, the keys that stand outside the tables.


def open_file(data: bytes, file_name: str, before: Dialogue) -> Opened | Dialogue:
    """The file's tables, or only why it has none."""
    dialogue = before.continued()
    with dialogue.until_unreadable():
        return Opened(dialogue, *read_tables(data, file_name, dialogue))
    return dialogue
