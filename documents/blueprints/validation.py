"""The faults that only show across a blueprint's fields: unknown keys, cycles and units."""

from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from documents.blueprints.schema import (
    BUILT_IN_SLOTS,
    Blueprint,
    Conditional,
    Derived,
    FieldSpec,
    Sourced,
    Table,
)
from sources.kinds import Kind
from sources.vocabulary import type_of

# Percentages are never added: they may have different bases.
RESULTS = {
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
}


def result_type(blueprint: Blueprint, spec: FieldSpec) -> str | None:
    """The type of a field's value, or None when its inputs' units do not go together."""
    if spec.kind != "derived":
        return "table" if spec.kind == "table" else type_of(spec.usual_meaning)
    inputs = [str(result_type(blueprint, blueprint.fields[key])) for key in spec.inputs]
    return RESULTS.get(
        (spec.operation, *(set(inputs) if spec.operation in ("sum", "group") else inputs))
    )


def problems(blueprint: Blueprint) -> list[str]:
    # Each stage relies on the ones before it having found nothing.
    for stage in (unknown_keys, cycles, mismatches):
        if found := list(stage(blueprint)):
            return found
    return []


def unknown_keys(blueprint: Blueprint) -> Iterator[str]:
    keys = Counter(spec.key for section in blueprint.sections for spec in section.fields)
    for key, count in keys.items():
        if count > 1 or key in BUILT_IN_SLOTS:
            yield f"field {key}: that key is already in use"
    for section in blueprint.sections:
        place = f"section “{section.title}”"
        yield from unknown_options(blueprint, section, place)
        for slot in sorted(section.slots - keys.keys() - BUILT_IN_SLOTS):
            yield f"{place}: {{{slot}}} is not a field"
        for spec in section.fields:
            yield from unknown_options(blueprint, spec, f"field {spec.key}")
            for key in filter(None, [*spec.depends_on, spec.looks_back_to]):
                if key not in keys:
                    yield f"field {spec.key}: “{key}” is not a field"


def unknown_options(blueprint: Blueprint, part: Conditional, place: str) -> Iterator[str]:
    for key, options in (*part.when.items(), *part.unless.items()):
        spec = blueprint.fields.get(key)
        if not (spec and spec.choices):
            yield f"{place}: “{key}” is not a negotiated field"
        elif unknown := sorted(set(options) - spec.choices.keys()):
            yield f"{place}: “{unknown[0]}” is not an option of {key}"


def cycles(blueprint: Blueprint) -> Iterator[str]:
    try:
        TopologicalSorter(
            {key: spec.depends_on for key, spec in blueprint.fields.items()}
        ).prepare()
    except CycleError as error:
        yield f"field {error.args[1][0]}: it depends on itself ({' → '.join(error.args[1])})"


def mismatches(blueprint: Blueprint) -> Iterator[str]:
    for section in blueprint.sections:
        for spec in section.fields:
            if problem := mismatch(blueprint, spec):
                yield f"field {spec.key}: {problem}"
            elif section.regulated and spec.choices:
                yield f"field {spec.key}: a regulated section cannot hold a negotiated field"


def mismatch(blueprint: Blueprint, spec: FieldSpec) -> str:
    repeat = blueprint.repeat_of[spec.key]
    match spec:
        case Sourced():
            if len({type_of(meaning) for meaning in spec.meanings}) > 1:
                return "its meanings have different units"
            if Kind.STATEMENT in spec.record and "topic" not in spec.where:
                return 'a statement needs a topic, such as where = { topic = "reason" }'
            for other in filter(None, (spec.then, spec.paired_with)):
                if (
                    not blueprint.fields[other].usual_meaning
                    or blueprint.repeat_of[other] != repeat
                ):
                    return f"{other} must be a sourced field that repeats as this one does"
        case Table():
            if spec.total and (spec.total not in spec.columns or type_of(spec.total) != "money"):
                return "its total must be one of its money columns"
            if spec.cash and "value" not in spec.columns:
                return "a cash row needs the value column"
        case Derived():
            inputs = [blueprint.fields[key] for key in spec.inputs]
            if result_type(blueprint, spec) is None:
                units = " and ".join(str(result_type(blueprint, each)) for each in inputs)
                return f"mismatched units: there is no {spec.operation} of {units}"
            if spec.any_input and spec.operation != "sum":
                return "only a sum can do without some of its inputs"
            if spec.operation == "group":
                if not all(t.kind == "table" and t.total and spec.by in t.columns for t in inputs):
                    return "`by` must be a column of each table, and each table needs a total"
            elif spec.operation != "sum" and any(
                blueprint.repeat_of[key] not in (None, repeat) for key in spec.inputs
            ):
                return f"a {spec.operation} takes single values, so sum the repeated input first"
    return ""
