from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass
class Outcome:
    """One line of the action register."""

    tried: str
    happened: str  # Shown when there is no gap.
    gaps: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)


def differences(before: Mapping[str, object], after: Mapping[str, object]) -> set[str]:
    return {key for key in {*before, *after} if before.get(key) != after.get(key)}
