"""Which section of one version became which of another. A section has no id of its own."""

from difflib import SequenceMatcher

from documents.authoring.plain import Table

ALIKE = 0.35


def likeness(one: Table, other: Table) -> float:
    def ratio(a: list[str], b: list[str]) -> float:
        return SequenceMatcher(None, a, b).quick_ratio()

    keys = [[spec["key"] for spec in each.get("fields", [])] for each in (one, other)]
    words = [each.get("text", "").split() for each in (one, other)]
    headings = [(each.get("title"), each.get("name")) for each in (one, other)]
    scores = [ratio(*pair) for pair in (keys, words) if any(pair)]
    scores += [float(headings[0] == headings[1])] * any((*headings[0], *headings[1]))
    return sum(scores) / len(scores) if scores else 0


def paired(old: list[Table], new: list[Table]) -> dict[int, int]:
    """For each new section that was there before, its place among the old."""
    scored = sorted(
        (-2 if a == b else -likeness(a, b), abs(before - after), before, after)
        for before, a in enumerate(old)
        for after, b in enumerate(new)
    )
    pairs: dict[int, int] = {}
    for score, _, before, after in scored:
        if -score >= ALIKE and after not in pairs and before not in pairs.values():
            pairs[after] = before
    return dict(sorted(pairs.items()))
