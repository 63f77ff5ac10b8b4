"""The faults that only show across a blueprint's fields: unknown keys, cycles and units."""

import re
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from documents.blueprints.conditions import keys_in
from documents.blueprints.schema import (
    BUILT_IN_SLOTS,
    FORMAT_2_SLOTS,
    REPEATS,
    Blueprint,
    Derived,
    FieldSpec,
    Negotiated,
    Section,
    Selection,
    Sourced,
    Table,
)
from sources.kinds import KINDS, Kind
from sources.vocabulary import PRIVATE, type_of

# Percentages are never added: they may have different bases. `charges` names their one base.
RESULTS: dict[tuple[str, ...], str] = {
    ("sum", "money"): "money",
    ("sum", "number"): "number",
    ("difference", "money", "money"): "money",
    ("difference", "number", "number"): "number",
    ("product", "money", "percent"): "money",
    ("product", "money", "number"): "money",
    ("product", "number", "number"): "number",
    ("ratio", "money", "money"): "percent",
    ("ratio", "number", "number"): "percent",
    ("group", "table"): "groups",
    ("mix", "table"): "groups",
    ("greeting", "text"): "text",
    **{("first", each): each for each in ("money", "percent", "number", "date")},
}
ANY_NUMBER_OF_INPUTS = ("sum", "group", "mix", "greeting", "first")
FORMAT_2_KEYS = {
    *("advice", "replaced_by", "file_only", "only_if", "required_if", "omit_blank", "numbers"),
    *("chosen", "up_to", "follows", "describes", "year_before", "less", "over_one_period"),
}
FORMAT_2_OPERATIONS = ("charges", "first", "mix", "greeting")
FROM_ELSEWHERE = "It holds a value from another blueprint. Delete that, and insert it afresh."
PRIVATE_ANSWER = "It is private, so it needs a section for the file only, repeated for each person."


class Fault(NamedTuple):
    """One thing that is wrong, and the field or the section that it is in."""

    said: str  # To someone who is reading the file.
    place: FieldSpec | Section | None = None
    in_the_editor: str = ""  # To someone who is not, where the editor can cause it.

    def __str__(self) -> str:
        if isinstance(self.place, Section):
            return f"section “{self.place.title or self.place.name}”: {self.said}"
        return f"field {self.place.key}: {self.said}" if self.place else self.said


def spec_of(blueprint: Blueprint, key: str) -> FieldSpec:
    return blueprint.fields[key.rpartition(".")[2]]


def result_type(blueprint: Blueprint, spec: FieldSpec) -> str | None:
    """The type of a field's value, or None when its inputs' units do not go together."""
    if spec.kind == "negotiated" and spec.numbers:
        return "number"
    if spec.kind != "derived":
        return "table" if spec.kind == "table" else type_of(spec.usual_meaning)
    inputs = [
        str(result_type(blueprint, spec_of(blueprint, k))) for k in (*spec.inputs, *spec.less)
    ]
    if spec.operation == "charges":
        return "money" if inputs[0] == "money" and set(inputs) <= {"money", "percent"} else None
    return RESULTS.get(
        (spec.operation, *(set(inputs) if spec.operation in ANY_NUMBER_OF_INPUTS else inputs))
    )


def problems(blueprint: Blueprint) -> list[Fault]:
    # Each stage relies on the ones before it having found nothing.
    for stage in (too_new, unreadable_lines, unknown_keys, cycles, mismatches, leaks):
        if found := list(stage(blueprint)):
            return found
    return []


def too_new(blueprint: Blueprint) -> Iterator[Fault]:
    specs = blueprint.fields.values()
    used = {
        key for part in (blueprint, *blueprint.sections, *specs) for key in part.model_fields_set
    }
    new = used & FORMAT_2_KEYS | {spec.kind for spec in specs if spec.kind == "selection"}
    new |= {
        s.operation for s in specs if s.kind == "derived" and s.operation in FORMAT_2_OPERATIONS
    }
    if new and blueprint.format == 1:
        yield Fault(f"{min(new)} needs format = 2")


def unreadable_lines(blueprint: Blueprint) -> Iterator[Fault]:
    for section in blueprint.sections if blueprint.format > 1 else ():
        try:
            for condition in section.conditions:
                keys_in(condition)
        except ValueError as error:
            yield Fault(str(error), section)
        text = f"{section.text}\n{section.text_beside_previous}"
        for word in re.findall(r"(?m)(?:^|\| |\) )@(?!if\([^()]*\) )(\S+)", text):
            if word not in REPEATS and not isinstance(blueprint.fields.get(word), Selection):
                yield Fault(f"@{word} is no selection, and nothing that repeats", section)


def unknown_keys(blueprint: Blueprint) -> Iterator[Fault]:
    keys = Counter(spec.key for section in blueprint.sections for spec in section.fields)
    built_in = BUILT_IN_SLOTS | (FORMAT_2_SLOTS if blueprint.format > 1 else set())
    for key, count in keys.items():
        if count > 1 or key in built_in:
            yield Fault("that key is already in use", blueprint.fields[key])
    for section in blueprint.sections:
        yield from unknown_options(blueprint, section)
        for slot in sorted(section.slots - keys.keys() - built_in):
            yield Fault(f"{{{slot}}} is not a field", section, FROM_ELSEWHERE)
        conditions = section.conditions if blueprint.format > 1 else []
        for key in sorted({key for each in conditions for key in keys_in(each)} - keys.keys()):
            said = f"a condition names “{key}”, which is not a field"
            yield Fault(said, section, FROM_ELSEWHERE)
        for spec in section.fields:
            yield from unknown_options(blueprint, spec)
            for key in filter(None, [*spec.depends_on, spec.looks_back_to]):
                if key not in keys:
                    yield Fault(f"“{key}” is not a field", spec)


def unknown_options(blueprint: Blueprint, part: FieldSpec | Section) -> Iterator[Fault]:
    for key, options in (*part.when.items(), *part.unless.items()):
        spec = blueprint.fields.get(key)
        if not (spec and spec.choices):
            yield Fault(f"“{key}” is not a negotiated field", part)
        elif unknown := sorted(set(options) - spec.choices.keys()):
            gone = f"It prints only for an option that “{spec.label}” no longer has."
            yield Fault(f"“{unknown[0]}” is not an option of {key}", part, gone)


def rests_on(section: Section, spec: FieldSpec) -> list[str]:
    return [*spec.depends_on, *keys_in(spec.only_if), *keys_in(section.only_if)]


def cycles(blueprint: Blueprint) -> Iterator[Fault]:
    graph = {spec.key: rests_on(each, spec) for each in blueprint.sections for spec in each.fields}
    for key, others in blueprint.others_of.items():
        graph[key] += others
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        said = f"it depends on itself ({' → '.join(error.args[1])})"
        plain = "It is worked out from itself, or decides whether it is itself printed."
        yield Fault(said, blueprint.fields[error.args[1][0]], plain)


def leaks(blueprint: Blueprint) -> Iterator[Fault]:
    """Nothing that is for the file alone may show in the client's copy, even by its effect."""
    if blueprint.file_only and blueprint.client_copy == "record":
        yield Fault("a client copy that is the whole record cannot have a file-only section")
    for section in (each for each in blueprint.sections if not each.file_only):
        used = {*section.slots, *section.when, *section.unless}
        conditions = section.conditions if blueprint.format > 1 else []
        used.update(key for each in conditions for key in keys_in(each))
        for spec in section.fields:
            used.update(spec.depends_on, spec.when, spec.unless, [spec.looks_back_to])
            if spec.kind == "sourced" and PRIVATE.intersection([*spec.meanings, *spec.where]):
                said = "its meaning is private, so its section must be file_only"
                yield Fault(said, spec, PRIVATE_ANSWER)
        for key in sorted(used & blueprint.file_only):
            plain = f"“{blueprint.fields[key].label}” is for the file only, and this is not."
            yield Fault(f"{key} is for the file only", section, plain)


def mismatches(blueprint: Blueprint) -> Iterator[Fault]:
    for section in blueprint.sections:
        for spec in section.fields:
            if problem := mismatch(blueprint, spec):
                yield Fault(problem, spec)
            elif section.regulated and (spec.choices or spec.kind == "selection"):
                said = f"a regulated section cannot hold a {spec.kind} field"
                yield Fault(said, spec, "A regulated section cannot hold a choice.")


def mismatch(blueprint: Blueprint, spec: FieldSpec) -> str:
    repeat = blueprint.repeat_of[spec.key]
    for other in (spec.looks_back_to, *(spec.depends_on if spec.kinds else ())):
        if other and (
            not blueprint.fields[other].usual_meaning or blueprint.repeat_of[other] != repeat
        ):
            return f"{other} must be a sourced field that repeats as this one does"
    match spec:
        case Sourced():
            if len({type_of(meaning) for meaning in spec.meanings}) > 1:
                return "its meanings have different units"
            if Kind.STATEMENT in spec.record and "topic" not in spec.where:
                return 'a statement needs a topic, such as where = { topic = "reason" }'
            if spec.up_to > 1 and not spec.paired_with and not spec.is_chosen:
                return "only what is chosen can be several"
            if spec.up_to > 1 and Kind.STATEMENT in spec.record:
                return "a statement cannot be several"
        case Table():
            return table_mismatch(spec)
        case Negotiated() if spec.numbers and spec.numbers.keys() != spec.options.keys():
            return "each of its options needs a number"
        case Selection() if repeat != "recommendation" or "account" not in blueprint.repeats:
            return "a selection is a recommendation’s, in a blueprint that covers accounts"
        case Derived():
            return derived_mismatch(blueprint, spec)
    return ""


def table_mismatch(spec: Table) -> str:
    kind = KINDS[spec.record[0]]
    if not (kind.rows or kind.lines):
        return f"a {kind.name} record has no rows"
    units = ("money", "percent") if kind.lines else ("money",)
    if spec.total and (spec.total not in spec.columns or type_of(spec.total) not in units):
        return "its total must be one of its money columns"
    if spec.cash and ("value" not in spec.columns or kind.lines):
        return "a cash row needs the value column"
    return ""


def derived_mismatch(blueprint: Blueprint, spec: Derived) -> str:
    keys, repeat = [*spec.inputs, *spec.less], blueprint.repeat_of[spec.key]
    inputs = [spec_of(blueprint, key) for key in keys]
    for chooser, _, key in (each.partition(".") for each in keys if "." in each):
        if blueprint.fields[chooser].kind != "selection" or blueprint.repeat_of[key] != "account":
            return f"{chooser}.{key} must be a selection, and a field of each account"
    if result_type(blueprint, spec) is None:
        if spec.operation == "charges":
            return "a charge needs a base: an amount first, then its rates and any fixed fees"
        units = " and ".join(str(result_type(blueprint, each)) for each in inputs)
        return f"mismatched units: there is no {spec.operation} of {units}"
    if (spec.any_input and spec.operation not in ("sum", "charges")) or (
        spec.less and spec.operation != "sum"
    ):
        return "only a sum can do without some of its inputs"
    if spec.operation in ("group", "mix"):
        if not all(t.kind == "table" and t.total and spec.by in t.columns for t in inputs):
            return "`by` must be a column of each table, and each table needs a total"
    elif spec.operation not in ("sum", "greeting") and any(
        blueprint.repeat_of[key] not in (None, repeat) for key in keys if "." not in key
    ):
        return f"a {spec.operation} takes single values, so sum the repeated input first"
    return ""
