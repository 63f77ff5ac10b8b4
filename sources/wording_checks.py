"""Whether wording could be printed. Only an app that prints it knows, so that app adds a check."""

from collections.abc import Callable, Iterable

from sources.cells import Cell

CHECKS: list[Callable[[str], str]] = []  # Each gives the fault in a text, or nothing.


def problem_with(cells: Iterable[Cell]) -> str:
    texts = [cell.value for cell in cells if cell.meaning == "wording" and cell.value]
    return next(filter(None, (check(text) for text in texts for check in CHECKS)), "")
