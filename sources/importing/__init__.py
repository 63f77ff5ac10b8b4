"""From a file's bytes to records: read it right, or ask.

files → tables → columns → rows (holdings, valuations) → parties → plan → store
"""

from sources.importing.reading import Options
from sources.importing.run import Result, import_file

__all__ = ["Options", "Result", "import_file"]
