"""What is wrong with a blueprint that is being edited, said where it is and in plain words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from documents.authoring.figures import typed_figures
from documents.authoring.lines import as_read, split_rules
from documents.authoring.misreadings import Misreadings
from documents.authoring.work import Part, Work
from documents.blueprints.schema import SLOT, Blueprint, FieldSpec, Section, Sourced
from documents.blueprints.validation import Fault, problems
from sources.kinds import Kind, is_about
from sources.vocabulary import OWN

PLACEHOLDER = re.compile(r"\[[^\[\]]*\]|\{+[^{}]*\}+|«[^»]*»|<<[^>]*>>")
MARKUP = re.compile(r"(?<!\\)(?:</?[A-Za-z!][^>]*>|\]\(|\]:\s)")

NO_SECTION = "Write at least one section."
NO_RECORD = "Insert at least one value from the records, such as the client’s name."
UNMATCHED = "Match the blank “{}” to a value, or delete it."
LIVE = "A blueprint cannot hold HTML, a link or an image. Take out “{}”."
TYPED = "“{}” is typed, so no record stands behind it and every letter will say the same."
AS_IT_IS = "“{}” would be printed just as it is."
TWO_TABS = "This section was changed in another tab too, so both are here. Remove one of them."
# Each of these follows a field's label.
FOR_ONE = (
    "is for a letter to one person, but this one can go to a couple. Delete it, and insert each "
    "person’s instead."
)
NO_SUCH_FACT = "is not one of this firm’s facts. Add the fact, and insert it afresh."
RETIRED = "is a fact that the firm has retired."
NO_WORDING = "needs the wording {}. No letter can be finished until Compliance approves that."
UNFILLABLE = "refers to “{}”, which this blueprint does not print. Insert that too."
NO_DRAWBACK = "has a drawback that goes with it, which must be printed too. Insert that again."


@dataclass(frozen=True)
class Note:
    part: int  # The id of its section, or nought for the blueprint as a whole.
    said: str
    stops: bool = True  # It cannot be sent for approval until this is put right.
    blank: str = ""  # The key of a blank to match.
    typed: str = ""  # Words that could be a value instead.
    is_a_figure: bool = False


class Examination:
    def __init__(
        self,
        work: Work,
        facts: Mapping[str, bool],
        wording: Mapping[str, str],
        trusted: Sequence[Blueprint],
        *,
        is_a_file: bool,
    ) -> None:
        """`facts` says whether each of the firm's own is on offer. `wording` is by its id."""
        self.work, self.facts, self.wording = work, facts, wording
        self.trusted, self.is_a_file = trusted, is_a_file
        self.laid_out, self.users = work.laid_out(), work.users()
        self.blueprint: Blueprint | None = None  # While it is sound enough to be previewed.
        self.notes = list(self.in_the_words())
        self.notes = list(dict.fromkeys([*self.notes, *self.in_the_whole()]))

    @property
    def stopping(self) -> list[Note]:
        return [note for note in self.notes if note.stops]

    def in_the_words(self) -> Iterator[Note]:
        for each in typed_figures({"title": self.work.head["title"]}):
            yield Note(0, TYPED.format(each.figure), stops=False, is_a_figure=True)
        for part in self.work.kept:
            yield from self.in_the_text(part)
            own = [key for key, users in self.users.items() if users[0] is part]
            fields = [self.work.declared[key].spec for key in own]
            for each in typed_figures(part.section | {"fields": fields}):
                typed = each.figure if each.is_in_the_text else ""
                yield Note(part.id, TYPED.format(each.figure), False, "", typed, is_a_figure=True)

    def in_the_text(self, part: Part) -> Iterator[Note]:
        for key in (key for key in SLOT.findall(part.words) if key in self.work.blanks):
            yield Note(part.id, UNMATCHED.format(self.work.blanks[key]), blank=key)
        if part.copy_of and not any(p.removed for p in self.work.parts if p.id == part.copy_of):
            yield Note(part.id, TWO_TABS, stops=False)
        for _, line in map(split_rules, part.words.splitlines()):
            if found := MARKUP.search(line):
                yield Note(part.id, LIVE.format(line[found.start() :][:40]))
                continue
            for found in PLACEHOLDER.finditer(as_read(line, lambda key: "")):
                yield Note(part.id, AS_IT_IS.format(found[0]), stops=False, typed=found[0])

    def in_the_whole(self) -> Iterator[Note]:
        if not self.laid_out:
            yield Note(0, NO_SECTION)
            return
        try:
            blueprint = Blueprint.model_validate(self.work.data())
        except ValidationError as error:
            yield from (Note(0, f"{each['loc'][-1]}: {each['msg']}.") for each in error.errors())
            return
        if faults := problems(blueprint):
            yield from (self.note_for(each, blueprint) for each in faults)
            return
        self.blueprint, specs = blueprint, blueprint.fields.values()
        has_blanks = any(note.blank for note in self.notes)
        if not has_blanks and all(spec.kinds[:1] in ([], [Kind.STATEMENT]) for spec in specs):
            yield Note(0, NO_RECORD)
        for spec in (each for each in specs if each.kind == "sourced"):
            for said, stops in self.in_the_field(spec, blueprint):
                yield Note(self.part_of(spec), f"“{spec.label}” {said}", stops)
        misreadings = Misreadings(self.work, blueprint, self.trusted)
        for part in self.work.kept:
            # A file on the server may be in use already, so its approver is told, and decides.
            for said, stops in misreadings.within(part):
                yield Note(part.id, said, stops and not self.is_a_file)

    def part_of(self, spec: FieldSpec) -> int:
        """Where a person would look for a field, which may not be where it is declared."""
        users = self.users.get(spec.head or spec.key, [])
        printers = [part for part in users if spec.key in SLOT.findall(part.words)]
        return next((part.id for part in (*printers, *users)), 0)

    def note_for(self, fault: Fault, blueprint: Blueprint) -> Note:
        said = fault.in_the_editor or f"{fault.said[:1].upper()}{fault.said[1:]}."
        if isinstance(fault.place, Section):
            number = [each is fault.place for each in blueprint.sections].index(True)
            return Note(self.laid_out[number][0].id, said)
        if fault.place:
            return Note(self.part_of(fault.place), f"“{fault.place.label}”: {said}")
        return Note(0, said)

    def in_the_field(self, spec: Sourced, blueprint: Blueprint) -> Iterator[tuple[str, bool]]:
        kind = spec.record[0]
        is_an_answer = is_about(kind, "person") and kind not in (Kind.CLIENT, Kind.STATEMENT)
        is_the_clients = not (blueprint.repeat_of[spec.key] or spec.about or spec.leader)
        if is_an_answer and is_the_clients and blueprint.repeats & {"person", "account"}:
            yield FOR_ONE, True
        for meaning in filter(OWN.fullmatch, spec.meanings):
            if not self.facts.get(meaning):
                yield (RETIRED, False) if meaning in self.facts else (NO_SUCH_FACT, True)
        if spec.required and kind == Kind.WORDING and spec.record_id not in ("", *self.wording):
            yield NO_WORDING.format(spec.record_id), False
        for key in SLOT.findall(self.wording.get(spec.record_id, "")):
            if key.partition("@")[0] not in blueprint.fields:
                yield UNFILLABLE.format(self.work.names.label(key)), spec.required
        paired = (
            k for k, each in self.work.declared.items() if each.spec.get("paired_with") == spec.key
        )
        if any(key not in blueprint.fields for key in paired):
            yield NO_DRAWBACK, True
