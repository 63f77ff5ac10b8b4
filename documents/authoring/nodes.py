"""A section's words as the editor holds them: a tree of nodes, in ProseMirror's JSON."""

from collections.abc import Iterator
from typing import Any, TypeAlias

Node: TypeAlias = dict[str, Any]


def node(type: str, *content: Node, **attrs: object) -> Node:
    parts = {"content": list(content), "attrs": attrs}
    return {"type": type} | {name: part for name, part in parts.items() if part}


def children(parent: Node) -> list[Node]:
    return list(parent.get("content", []))


def attribute(of: Node, name: str) -> Any:
    return of.get("attrs", {}).get(name)


def walk(top: Node) -> Iterator[Node]:
    yield top
    for child in children(top):
        yield from walk(child)
