"""Values that are worked out once, until any field of the document changes."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

T = TypeVar("T")
Memory: TypeAlias = list[tuple[object, str]]


class Remembers(Protocol):
    @property
    def memory(self) -> Memory: ...


class remembered(Generic[T]):
    """A cached property that `forget` drops."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Remembers, owner: type) -> T:
        name = self.compute.__name__
        value = vars(instance)[name] = self.compute(instance)
        instance.memory.append((instance, name))
        return value


def forget(memory: Memory) -> None:
    while memory:
        instance, name = memory.pop()
        vars(instance).pop(name, None)
