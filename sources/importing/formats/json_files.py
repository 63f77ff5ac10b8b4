"""JSON as tables: each list of objects is one, wherever it stands."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sources.importing import limits
from sources.importing.dialogue import quoted
from sources.importing.formats.tables import Row, Table
from sources.importing.headers import LABELS, kind_called, words
from sources.importing.limits import Unreadable
from sources.importing.values import Typed

TOO_DEEP = f"The JSON is nested more than {limits.NESTING} levels deep."
INHERITED = ("account", "client", "as_of", "currency")


class Absent(str):
    """Stands for a key that one object lacks and others in its list have."""

    __slots__ = ()


ABSENT = Absent()


@dataclass
class Collected:
    key: str
    objects: list[tuple[str, dict[str, str]]] = field(default_factory=list)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise Unreadable(f"One JSON object has the key {quoted(ascii(key)[1:-1])} twice.")
            seen.add(key)
    return found


def _constant(name: str) -> None:
    raise Unreadable(f"The JSON holds {name}, which is no figure. Use null for a missing value.")


DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=Typed, parse_int=Typed, parse_constant=_constant
)


def parse(text: str) -> list[Any]:
    """One value, or several that follow each other, as in JSON Lines."""
    values, end = [], 0
    try:
        while (end := json.decoder.WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[attr-defined]
            value, end = DECODER.raw_decode(text, end)
            values.append(value)
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"The JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    return values


def is_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def flatten(value: Any, path: str, name: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """An object's cells and its lists of objects, by dotted name."""
    if depth > limits.NESTING:
        raise Unreadable(TOO_DEEP)
    if isinstance(value, dict):
        for key, item in value.items():
            limits.check_cell(key, path or "A key")
            yield from flatten(item, path, f"{name}.{key}" if name else key, depth + 1)
    elif is_table(value) or (value == [] and kind_called(name)):
        yield name, value
    elif isinstance(value, list):
        parts = [str(part) for item in value for _, part in flatten(item, path, name, depth + 1)]
        yield from flatten("; ".join(parts), path, name, depth)
    else:
        text = "" if value is None else json.dumps(value) if isinstance(value, bool) else value
        limits.check_cell(text, f"{path}.{name}".lstrip("."))
        yield name, text if isinstance(text, Typed) else text.strip()


class Collector:
    def __init__(self) -> None:
        self.lists: dict[str, Collected] = {}
        self.count = 0

    def visit(self, value: Any, path: str, inherited: dict[str, str], depth: int) -> dict[str, str]:
        """Collect the object's lists, and return its own cells."""
        members = list(flatten(value, path, depth=depth))
        cells = {name: item for name, item in members if isinstance(item, str)}
        own = {LABELS.get(words(name)) for name in cells}
        cells |= {name: text for name, text in inherited.items() if LABELS[words(name)] not in own}
        # A position inside an account is about that account. The file's own keys are its titles.
        passed = {
            n: text for n, text in cells.items() if path and LABELS.get(words(n)) in INHERITED
        }
        for name, items in members:
            if isinstance(items, list):
                self.collect(name, items, f"{path}.{name}".lstrip("."), passed, depth + 2)
        return cells

    def collect(
        self, key: str, items: list[Any], path: str, inherited: dict[str, str], depth: int
    ) -> None:
        collected = self.lists.setdefault(key, Collected(key))
        before = len(collected.objects) if path == key else 0  # On earlier pages.
        self.count += len(items)
        if self.count > limits.ROWS:
            raise Unreadable(limits.TOO_LONG)
        for index, item in enumerate(items):
            place = f"{path}[{index + before}]"
            if not isinstance(item, dict):
                raise Unreadable(f"{place} is not an object. Each record must be one.")
            collected.objects.append((place[-120:], self.visit(item, place, inherited, depth)))


def collect(text: str) -> tuple[dict[str, Collected], list[dict[str, str]]]:
    """The lists of objects, and each page's own keys. A feed's pages follow one another."""
    values, collector = parse(text), Collector()
    if all(isinstance(value, dict) for value in values) and (
        len(values) == 1 or any(isinstance(item, list) for _, item in flatten(values[0], ""))
    ):
        pages = values
    else:
        pages = [{"$": [item for v in values for item in (v if isinstance(v, list) else [v])]}]
    envelopes = [collector.visit(page, "", {}, 0) for page in pages]
    return collector.lists, envelopes


def read_json(text: str) -> tuple[list[Table], dict[str, str]]:
    """The tables, and the keys that stand outside them."""
    lists, envelopes = collect(text)
    envelope = envelopes[0] if envelopes else {}
    for later in envelopes[1:]:
        for name, said in later.items():
            lasting = name == "_source_id" or LABELS.get(words(name)) in INHERITED
            if envelope.setdefault(name, said) != said and lasting:
                raise Unreadable(f"The pages disagree about {quoted(name)}.")
    if not lists and "record_id" in envelope:
        lists, envelope = {"$": Collected("$", [("$", envelope)])}, {}
    sizes = {str(len(collected.objects)) for collected in lists.values()}
    titles = [
        Row(name[:120], (label, said))
        for name, said in envelope.items()
        if (label := name.rpartition(".")[2]) != "total" or said not in sizes  # A count of rows.
    ]
    tables = []
    for key, collected in lists.items():
        names = list({name: None for _, cells in collected.objects for name in cells})
        if len(names) > limits.COLUMNS:
            raise Unreadable(f"{quoted(key)} is over the limit of {limits.COLUMNS} different keys.")
        if len(names) * len(collected.objects) > limits.CELLS:
            raise Unreadable(limits.TOO_MANY_CELLS)
        rows = [
            Row(path, tuple(cells.get(name, ABSENT) for name in names))
            for path, cells in collected.objects
        ]
        kind = kind_called(key.rpartition(".")[2])
        tables.append(Table(key[:200], Row(key[:120], names), rows, titles, kind, "json"))
    return tables, envelope
