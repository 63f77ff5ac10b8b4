"""From a file's bytes to records: read it right, or ask.

`run.py` takes a file through the stages: formats, columns, records and store.
The rest of the project uses only `limits` and the names below.
"""

from sources.importing.blanks import blank_kinds, blank_workbook
from sources.importing.columns.column import NO_MEANING
from sources.importing.columns.recognising import table_choices
from sources.importing.columns.strays import SIGNS
from sources.importing.dialogue import ROLES, Options
from sources.importing.formats.text_files import ENCODINGS
from sources.importing.horizons import read_horizon
from sources.importing.jobs import advance
from sources.importing.plain import PlainFile, PlainRow
from sources.importing.result import Result
from sources.importing.run import import_file
from sources.importing.store.queueing import clear_abandoned, someone_is_writing
from sources.importing.store.undo import Undoing
from sources.importing.values import CURRENCIES, BadValue, read_figure

__all__ = [
    "CURRENCIES",
    "ENCODINGS",
    "NO_MEANING",
    "ROLES",
    "SIGNS",
    "BadValue",
    "Options",
    "PlainFile",
    "PlainRow",
    "Result",
    "Undoing",
    "advance",
    "blank_kinds",
    "blank_workbook",
    "clear_abandoned",
    "import_file",
    "read_figure",
    "read_horizon",
    "someone_is_writing",
    "table_choices",
]
