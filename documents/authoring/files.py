"""Writing a blueprint as TOML, keeping the comments and layout of the file that it came from."""

import tomllib
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable

from documents.authoring.pairing import paired
from documents.authoring.plain import Table


def as_toml(data: Table, like: str = "") -> str:
    old = tomllib.loads(like)
    if same(old, data):
        return like
    document = tomlkit.parse(like)
    tables = document.pop("sections", None)
    sources = old["sections"] if isinstance(tables, AoT) else []
    pairs = paired(sources, data["sections"])
    update(document, without("sections", old), without("sections", data))
    texts = [document.as_string()]
    for number, section in enumerate(data["sections"]):
        was = sources[pairs[number]] if number in pairs else {}
        table = tables[pairs[number]] if was else tomlkit.table()
        update(table, without("fields", was), without("fields", section))
        update_fields(table, was.get("fields", []), section.get("fields", []))
        alone = tomlkit.aot()
        alone.append(table)
        texts.append(tomlkit.dumps({"sections": alone}))
    return "".join(map(spaced, texts)).rstrip() + "\n"


def spaced(text: str) -> str:
    """A comment at the end of a section is about the next, and stays against it."""
    ends_in_a_comment = text.strip().rpartition("\n")[2].startswith("#")
    return text.strip() + ("\n" if ends_in_a_comment else "\n\n")


def same(one: object, other: object) -> bool:
    """The order of a choice's options matters, and equality would pass over it."""
    if isinstance(one, dict) and isinstance(other, dict):
        options = (list(each.get("options", ())) for each in (one, other))
        alike = one.keys() == other.keys() and next(options) == next(options)
        return alike and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return one == other


def without(name: str, table: Table) -> Table:
    return {key: value for key, value in table.items() if key != name}


def update(table: Any, old: Table, new: Table) -> None:
    for name in old.keys() - new.keys():
        del table[name]
    for name, value in new.items():
        if not same({name: old.get(name)}, {name: value}):
            table[name] = item(value)


def update_fields(section: Any, old: list[Table], new: list[Table]) -> None:
    if [spec["key"] for spec in old] == [spec["key"] for spec in new]:
        for table, was, spec in zip(section.get("fields", []), old, new, strict=True):
            update(table, was, spec)
        return
    tables = section.pop("fields", [])
    kept = {was["key"]: t for was, t in zip(old, tables, strict=True) if was in new}
    fields = tomlkit.array()
    for spec in new:
        table = kept.get(spec["key"])
        fields.add_line(table if isinstance(table, InlineTable) else item(spec), indent="  ")
    if new:
        fields.add_line(indent="")
        section["fields"] = fields


def item(value: object) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        return table
    if isinstance(value, str) and "\n" in value:
        lines = (tomlkit.string(line).as_string()[1:-1] for line in value.split("\n"))
        return tomlkit.value('"""\n' + "\n".join(lines) + '"""')
    return value
