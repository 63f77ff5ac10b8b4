"""A blueprint's keys, rules and settings in the words of someone who has never seen its file."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import count
from typing import Any, TypeAlias

from django.utils.text import get_text_list

from documents.authoring.lines import RULE_ROW, as_read, condition_in, split_rules
from documents.blueprints.conditions import ONCE_KNOWN, Test, read_condition, true_of_none
from documents.blueprints.schema import REPEATS
from sources.kinds import KINDS, Kind
from sources.vocabulary import in_a_sentence, label_of, phrase_for, type_of

Table: TypeAlias = dict[str, Any]  # A blueprint, a section or a field, as TOML gives it.

BUILT_IN = {
    "adviser": "The adviser’s name",
    "as_at": "The as-at date",
    "previous_date": "The date of the last review",
    "subject": "Each one’s name",
    "account": "The account’s name",
    "number": "The recommendation’s number",
}
SIGNS = {
    "=": "is",
    "!=": "is not",
    ">=": "is at least",
    "<=": "is at most",
    ">": "is more than",
    "<": "is less than",
}
QUESTIONS = {
    "": ("has a value", "is nil or blank"),
    "known": ("is known", "is not known"),
    "blank": ("is blank", "is not blank"),
}
OPERATIONS = {
    "sum": " plus ",
    "difference": " less ",
    "product": " times ",
    "ratio": " as a percentage of ",
}
# A key that none of `Names.field` speaks of is shown as the file has it.
SPOKEN_OF = {
    *("key", "label", "kind", "record", "meanings", "record_id", "options", "operation", "inputs"),
    *("less", "required", "omit_blank", "person_only", "hint", "columns", "only_if", "when"),
    *("unless", "required_if", "chosen", "follows", "absent"),
}


def listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def first_free(stem: str, joiner: str, taken: Collection[str]) -> str:
    names = (f"{stem}{joiner}{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def fields_of(data: Table) -> dict[str, Table]:
    return {spec["key"]: spec for each in data["sections"] for spec in each.get("fields", [])}


def type_in(spec: Table) -> str:
    """Of a value for a sum or a condition. Checking the blueprint has the last word."""
    match spec.get("kind"):
        case "sourced":
            return type_of(listed(spec["meanings"])[0])
        case "derived":
            return {"ratio": "percent", "group": "", "mix": "", "greeting": ""}.get(
                spec["operation"], "money"
            )
    return ""


def is_optional(spec: Table) -> bool:
    return not spec.get("required", not spec.get("omit_blank"))


def is_written(spec: Table) -> bool:
    """Whether the adviser gives it, in their own words or from a closed list."""
    kinds = listed(spec.get("record", ""))
    return spec["kind"] in ("negotiated", "selection") or kinds[0] == Kind.STATEMENT


class Names:
    def __init__(self, fields: Mapping[str, Table], blanks: Mapping[str, str] = {}) -> None:
        self.fields, self.blanks = fields, blanks
        self.labels = Counter([*BUILT_IN.values(), *(spec["label"] for spec in fields.values())])

    def label(self, key: str) -> str:
        """Two values never read alike, or one could be put for the other unseen."""
        key = key.rpartition(".")[2].partition("@")[0]
        if key in self.fields:
            label: str = self.fields[key]["label"]
            return label if self.labels[label] == 1 else f"{label} ({key.replace('_', ' ')})"
        return self.blanks.get(key) or BUILT_IN.get(key) or label_of(key)

    def chip(self, key: str) -> dict[str, object]:
        return {"key": key, "label": self.label(key), "blank": key in self.blanks}

    def rule(self, rule: str) -> str:
        if condition := condition_in(rule):
            return f"Only if {self.condition(condition)}"
        return f"For each {rule}" if rule in REPEATS else f"For each of “{self.label(rule)}”"

    def condition(self, text: str) -> str:
        try:
            parts = read_condition(text)
        except ValueError:
            return text
        last = parts[-1][-1]
        nil = f"“{self.label(last.key)}” is known to be nil"
        if text == f"{last.key} is known; not {last.key}":
            return nil
        if text == true_of_none(last.key):
            return f"{nil} in every case"
        if last.wanted and text == true_of_none(f"{last.key} {last.sign} {last.wanted}"):
            return f"{self.test(last)}, and is known in every case"
        return ", or ".join(" and ".join(map(self.test, tests)) for tests in parts)

    def test(self, test: Test) -> str:
        subject = f"“{self.label(test.key)}”"
        if test.sign in QUESTIONS:
            return f"{subject} {QUESTIONS[test.sign][test.negated]}"
        options = self.fields.get(test.key, {}).get("options", {})
        wanted = (options.get(each.strip(), each.strip()) for each in test.wanted.split("|"))
        verb = SIGNS[test.sign].replace("is", "is never") if test.negated else SIGNS[test.sign]
        return f"{subject} {verb} {' or '.join(wanted)}"

    def only_if(self, part: Table) -> str:
        """All the conditions of a section or a field, or nothing if it has none."""
        tests = [
            self.test(Test(key, sign, "|".join(listed(options))))
            for name, sign in (("when", "="), ("unless", "!="))
            for key, options in part.get(name, {}).items()
        ]
        return " and ".join([*tests, *map(self.condition, filter(None, [part.get("only_if")]))])

    def lines(self, text: str) -> Iterator[str]:
        """With each value's name in angle brackets, and each rule before its line."""
        for rules, line in map(split_rules, text.strip().splitlines()):
            if not RULE_ROW.fullmatch(line):
                said = as_read(line.lstrip("#> "), lambda key: f"‹{self.label(key)}›")
                yield "".join(f"({self.rule(each)}) " for each in rules) + said

    def heading(self, section: Table) -> str:
        title = "".join(self.lines(section.get("title", "")))
        return title or str(section.get("name", "")) or "Section with no heading"

    def settings(self, section: Table) -> list[str]:
        repeat, condition = section.get("repeat"), self.only_if(section)
        said = {
            f"Repeats for each {repeat}": repeat,
            "May repeat for none": repeat and section.get("required") is False,
            f"Only if {condition}": condition,
            "Regulated": section.get("regulated"),
            "For the file only": section.get("file_only"),
        }
        return [words for words, holds in said.items() if holds]

    def field(self, spec: Table) -> str:
        """Where a field's value comes from, and all else that its declaration says."""
        needed = spec.get("required_if", "")
        said = {
            self.origin(spec): True,
            f"Only if {self.only_if(spec)}.": self.only_if(spec),
            "It may be left blank.": is_optional(spec) and not needed and spec["kind"] != "derived",
            "It is required once a record gives it.": needed == ONCE_KNOWN,
            f"It is required if {self.condition(needed)}.": needed not in ("", ONCE_KNOWN),
            "The adviser may say that there is no figure.": spec.get("absent"),
            "The assistant cannot set it.": spec.get("person_only"),
            f"Its hint is “{spec.get('hint')}”": spec.get("hint"),
        }
        return " ".join(words for words, holds in said.items() if holds)

    def origin(self, spec: Table) -> str:
        match spec["kind"]:
            case "negotiated":
                options = [f"“{each}”" for each in spec["options"].values()]
                return f"The adviser chooses {get_text_list(options, 'or')}."
            case "selection":
                return "The adviser selects accounts."
            case "table":
                columns = [in_a_sentence(label_of(each)) for each in spec["columns"]]
                return f"A table of each holding’s {get_text_list(columns, 'and')}."
            case "derived" if spec["operation"] == "greeting":
                return "Their first names, unless the adviser writes something else."
            case "derived":
                inputs, less = (
                    [f"“{self.label(k)}”" for k in spec.get(n, [])] for n in ("inputs", "less")
                )
                if (operation := spec["operation"]) not in OPERATIONS:
                    return f"Worked out ({operation}) from {get_text_list(inputs, 'and')}."
                whole = "the total of " if operation == "sum" else ""
                worked = " less ".join([OPERATIONS[operation].join(inputs), *less])
                return f"Worked out as {whole}{worked}."
        kinds, meanings = listed(spec["record"]), listed(spec["meanings"])
        if kinds[0] == Kind.STATEMENT:
            return (
                "The adviser writes it." if len(kinds) == 1 else "The adviser writes or chooses it."
            )
        if kinds[0] == Kind.WORDING:
            return (
                f"The approved wording {spec['record_id']}."
                if "record_id" in spec
                else "An approved clause."
            )
        what = get_text_list([phrase_for(each) for each in meanings], "or")
        where = get_text_list([f"“{KINDS[k].title if k in KINDS else k}”" for k in kinds], "or")
        which = f", from the record {spec['record_id']}" if "record_id" in spec else ""
        which += ", from the record that the adviser chooses" if spec.get("chosen") else ""
        if "follows" in spec:
            which += f", from the same record as “{self.label(spec['follows'])}”"
        return f"It prints {what} in {where}{which}."

    def field_in_full(self, spec: Table) -> str:
        spoken_of = SPOKEN_OF | ({"where"} if is_written(spec) else set())
        rest = (f"{key} = {value}" for key, value in spec.items() if key not in spoken_of)
        return f"“{spec['label']}”. {self.field(spec)}" + "".join(f" ({each})" for each in rest)
