"""Lines that a blueprint may legally hold, and that would mislead a client once they are filled."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from documents.authoring.lines import as_read, condition_in, rules_in, slots_in, split_rules
from documents.authoring.plain import is_written
from documents.authoring.work import Part, Work
from documents.blueprints.conditions import read_condition
from documents.blueprints.schema import REPEATS, SLOT, Blueprint, FieldSpec
from documents.blueprints.validation import result_type, spec_of
from documents.figure_patterns import PER_CENT
from sources.kinds import Kind
from sources.vocabulary import FIGURES

Found: TypeAlias = Iterator[tuple[str, bool]]  # What to say, and whether it stops the blueprint.

ANOTHER_SENTENCE = re.compile(r"[.!?]\s+\S")
TYPED_SIGN = {"money": r"([£$€¥])[*\s]*‹{}›", "percent": rf"‹{{}}›[*\s]*(%|{PER_CENT})"}
UNREPEATED = "“{0}” is a value for each {1}. Repeat its line, or this section, for each {1}."
MISREPEATED = "“{0}” is a value for each {1}. Put it in a section that repeats for each {1}."
NOT_ALONE = "“{}” is a table or a picture, so it needs a paragraph to itself."
NOT_REGULATED = "“{}” is the adviser’s to give, so it cannot be in a regulated section."
NESTED = (
    "A line for each {0} would list every {0} under each {1}, whether or not they go together. "
    "Put it in a section that prints once."
)
NAMELESS = "What repeats for each {0} never says which {0} it is about. Insert each {0}’s name."
TAKES_THE_REST = (
    "Whenever “{}” is blank, its whole paragraph is left out. Give it a paragraph of its own."
)
TAKES_ITS_ROW = (
    "Whenever “{0}” is blank, that {1} would be missing with nothing said. Click it, and let the "
    "adviser say “None” or “Not available” instead."
)
A_DASH = (
    "Whenever “{}” is blank, its row shows a dash, which a client may take for nil. Make it "
    "required, and let the adviser say “None” or “Not available” where there is no record."
)
OWN_SIGN = "“{}” prints its own “{}”, so the letter would have two. Delete the one that is typed."
COUNTED_TWICE = "“{}” counts “{}” twice. Make the total again, without what another part holds."
NO_OPTION = "A condition here asks for an option that “{}” no longer has. Set it again."
BOTH_TEXTS = "“{}” is regulated, so it must be in both of this section’s texts."


def may_be_blank(spec: FieldSpec, blueprint: Blueprint) -> bool:
    if spec.kind != "derived":
        return not spec.required or (spec.kind == "sourced" and bool(spec.then))
    if spec.operation in ("greeting", "first") or spec.any_input:
        return False
    return any(may_be_blank(blueprint.fields[key], blueprint) for key in spec.depends_on)


class Misreadings:
    def __init__(self, work: Work, blueprint: Blueprint, trusted: Sequence[Blueprint]) -> None:
        self.work, self.blueprint, self.trusted = work, blueprint, trusted

    def within(self, part: Part) -> Found:
        for line in part.words.splitlines():
            yield from self.in_the_line(part, line)
            yield from ((said, True) for said in self.doubled_signs(line))
        for key, rules in slots_in(part.words):
            if key in self.blueprint.fields and (said := self.misplaced(part, key, rules)):
                yield said, True
            if key in self.blueprint.fields and (twice := self.counted_twice(key)):
                yield COUNTED_TWICE.format(self.blueprint.fields[key].label, twice.label), True
        for condition in (part.section.get("only_if"), *map(condition_in, rules_in(part.words))):
            yield from ((NO_OPTION.format(label), True) for label in self.lost_options(condition))
        if beside := part.section.get("text_beside_previous"):
            lacking = set(SLOT.findall(part.section.get("text", ""))) - set(SLOT.findall(beside))
            for key in sorted(lacking & self.blueprint.regulated):
                yield BOTH_TEXTS.format(self.blueprint.fields[key].label), True
        if part.repeat in ("person", "account") and part.words.strip():
            runs = (list(run) for _, run in groupby(self.work.kept, lambda each: each.repeat))
            together = next(run for run in runs if part in run)
            if not self.names_its(part.repeat, " ".join(each.words for each in together)):
                yield NAMELESS.format(part.repeat), True

    def names_its(self, repeat: str, text: str) -> bool:
        name = "name" if repeat == "person" else "account_label"
        keys = SLOT.findall(text)
        own = (key for key in keys if self.blueprint.repeat_of.get(key) == repeat)
        is_named = any(self.blueprint.fields[key].usual_meaning == name for key in own)
        return is_named or not {"subject", "account"}.isdisjoint(keys)

    def is_accepted(self, part: Part, line: str, key: str) -> bool:
        """Whether a supplied or approved blueprint has this line, and lets that value be blank."""
        return any(
            may_be_blank(each.fields[key], each)
            for each in self.trusted
            for section in each.sections
            if line in f"{section.text}\n{section.text_beside_previous}".splitlines()
            and section.regulated >= bool(part.section.get("regulated"))
            and key in each.fields
        )

    def fields_in(self, line: str) -> list[FieldSpec]:
        fields = self.blueprint.fields
        return [fields[key] for key in SLOT.findall(line) if key in fields]

    def in_the_line(self, part: Part, line: str) -> Found:
        rules, words = split_rules(line)
        specs = self.fields_in(words)
        blanks = [spec for spec in specs if may_be_blank(spec, self.blueprint)]
        for repeat in (rule for rule in rules if rule in REPEATS):
            if part.repeat:
                yield NESTED.format(repeat, part.repeat), True
            elif repeat != "recommendation" and not self.names_its(repeat, words):
                yield NAMELESS.format(repeat), True
            elif blanks and blanks == specs and words.startswith("|"):
                yield TAKES_ITS_ROW.format(blanks[0].label, repeat), True
        if words.startswith("|"):
            dashes = [s for s in blanks if result_type(self.blueprint, s) in FIGURES]
            if dashes and blanks != specs and not self.is_accepted(part, line, dashes[0].key):
                yield A_DASH.format(dashes[0].label), False
            return
        doubtful = [s for s in specs if s in blanks or s.only_if or s.when or s.unless]
        wording = [
            s for s in specs if s.key in self.blueprint.regulated and Kind.WORDING in s.kinds
        ]
        has_more = ANOTHER_SENTENCE.search(as_read(words.lstrip("0123456789. "), lambda key: "X"))
        for spec in doubtful:
            if any(each is not spec for each in wording):
                yield TAKES_THE_REST.format(spec.label), True
            elif has_more and spec in blanks and not self.is_accepted(part, line, spec.key):
                yield TAKES_THE_REST.format(spec.label), bool(part.section.get("regulated"))

    def doubled_signs(self, line: str) -> Iterator[str]:
        """A Word letter has "£[Value]", since a merge field is a bare number."""
        specs = self.fields_in(line)
        said = as_read(line, lambda key: f"‹{key}›") if specs else ""
        for spec in specs:
            pattern = TYPED_SIGN.get(result_type(self.blueprint, spec) or "")
            if pattern and (found := re.search(pattern.format(spec.key), said)):
                yield OWN_SIGN.format(spec.label, found[1])

    def counted_twice(self, key: str) -> FieldSpec | None:
        counts = Counter[str]()
        for term, sign in self.terms(key):
            counts[term] += sign
        twice = (term for term, count in counts.items() if abs(count) > 1)
        return next((spec_of(self.blueprint, term) for term in twice), None)

    def terms(self, key: str, sign: int = 1) -> Iterator[tuple[str, int]]:
        """What a total adds and takes away, through any totals within it."""
        spec = self.blueprint.fields.get(key)
        if spec and spec.kind == "derived" and spec.operation == "sum":
            for keys, own in ((spec.inputs, sign), (spec.less, -sign)):
                yield from (term for each in keys for term in self.terms(each, own))
        else:
            yield key, sign

    def misplaced(self, part: Part, key: str, rules: list[str]) -> str:
        """Several values in one place would be run together, with nothing to say whose is which."""
        spec, repeat = self.blueprint.fields[key], self.blueprint.repeat_of[key]
        repeats = (rule for rule in rules if not condition_in(rule))
        each = {part.repeat, *(rule if rule in REPEATS else "account" for rule in repeats)}
        if repeat and each.isdisjoint({repeat, "recommendation"}) and spec.usual_meaning != "name":
            return (MISREPEATED if each != {""} else UNREPEATED).format(spec.label, repeat)
        lines = (split_rules(line)[1].strip() for line in part.words.splitlines())
        is_a_block = not spec.fits_in_a_sentence and spec.usual_meaning in ("", "picture")
        if is_a_block and any(f"{{{key}}}" in line != f"{{{key}}}" for line in lines):
            return NOT_ALONE.format(spec.label)
        is_the_advisers = is_written(self.work.declared[spec.head or key].spec)
        if is_the_advisers and part.section.get("regulated") and Kind.WORDING not in spec.kinds:
            return NOT_REGULATED.format(spec.label)
        return ""

    def lost_options(self, condition: str | None) -> Iterator[str]:
        is_read = condition and self.blueprint.format > 1
        for test in (t for tests in (read_condition(condition) if is_read else ()) for t in tests):
            spec = self.blueprint.fields.get(test.key)
            wanted = {each.strip() for each in test.wanted.split("|")}
            if spec and spec.choices and test.sign in ("=", "!=") and wanted - spec.choices.keys():
                yield spec.label
