from documents.blueprints.schema import ABSENCES, Sourced
from documents.contents import clauses
from documents.contents.cited import CitedEntry
from documents.contents.rows import Choice, FieldValue, owner_of
from sources.kinds import KINDS, Kind
from sources.models import Record
from sources.vocabulary import label_of


class SourcedEntry(CitedEntry):
    """One cell of one record."""

    spec: Sourced

    def applies(self) -> bool:
        if self.spec.then:
            return self.cited_last_time() is not None
        return not self.spec.paired_with or self.paired_id() not in ("", *self.clauses_beside)

    @property
    def absences(self) -> dict[str, str]:
        return {key: ABSENCES[key] for key in self.spec.absent}

    def read(self, choice: Choice) -> FieldValue:
        record, cell = choice.record, choice.cell
        assert cell, "Only a cell fits."
        held = cell.name, cell.meaning, cell.value or "", cell.unit
        return FieldValue(record, record.version, owner_of(record), *held)

    # The slot

    def misfit(self, choice: Choice) -> str:
        spec, record, cell = self.spec, choice.record, choice.cell
        if cell is None:
            return super().misfit(choice)
        if record.kind == Kind.STATEMENT:
            again = "The adviser must attest it again."
            if record.value_of("document") != self.contents.document.reference:
                return f"That statement was written for another document. {again}"
            if record.value_of("field") != self.key:
                return f"That statement was written for another field. {again}"
            if cell.meaning == "absence" and cell.value in self.absences.values():
                return ""
        if record.kind not in spec.record or cell.meaning not in spec.meanings:
            return f"It takes {self.wanted()}."
        if cell.value is None or not cell.value.strip():
            return "That cell is empty."
        if cell.type == "money" and not cell.unit:
            return "That amount has no currency."
        if not self.meets_conditions(record):
            return f"It takes {self.wanted()}."
        if record.kind in (Kind.WORDING, Kind.STATEMENT) and (
            problem := clauses.misfit(self, record, cell.value)
        ):
            return problem
        return "" if KINDS[record.kind].is_cited_by_anyone else self.wrong_owner(record)

    def wanted(self) -> str:
        spec = self.spec
        if spec.then:
            return "the record that the previous review cited"
        if spec.paired_with:
            return "the drawback that is paired with the chosen clause"
        conditions = [f"{label_of(m).lower()} “{text}”" for m, text in spec.where.items()]
        conditions += [f"the id {spec.record_id}"] if spec.record_id else []
        conditions += [label_of(meaning).lower() for meaning in spec.having]
        record = f"a {' or '.join(spec.record)} record"
        record += f" with {' and '.join(conditions)}" if conditions else ""
        return f"the {label_of(spec.usual_meaning).lower()} in {record}"

    def meets_conditions(self, record: Record) -> bool:
        spec = self.spec
        if spec.then:
            return record == self.cited_last_time()
        if spec.paired_with:
            return record.record_id == self.paired_id()
        return (
            spec.record_id in ("", record.record_id)
            and all(record.value_of(meaning) for meaning in spec.having)
            and all(
                (record.value_of(m) or "").casefold() == text.casefold()
                for m, text in spec.where.items()
            )
        )

    def wrong_owner(self, record: Record) -> str:
        subject, contents = self.subject, self.contents
        if self.spec.follows_account:
            return super().wrong_owner(record)
        if self.spec.about == "anyone":
            people = contents.people_of(subject) if subject else set(contents.library.people)
        elif subject and subject.kind == "person":
            people = {subject.client_id or 0}
        else:
            people = {contents.document.client_id}
        return "" if record.client_id in people else "That record is about someone else."

    def cited_last_time(self) -> Record | None:
        key = self.key.replace(self.spec.key, self.spec.then, 1)
        field = self.contents.previous_fields.get(key)
        record = field.record if field else None
        usable = (
            record
            and record.kind != Kind.STATEMENT
            and not record.withdrawn
            and self.contents.library.owns(record)
        )
        return record if usable else None

    def paired_id(self) -> str:
        clause = self.contents.resolve(self.spec.paired_with, self.subject)[0]
        record = clause.record if clause.record and clause.shown else None
        return (record and record.value_of("paired_drawback")) or ""

    # Picking

    def choices_in(self, records: list[Record]) -> list[Choice]:
        choices = (
            Choice(record, cell)
            for record in records
            for cell in record.cells.values()
            if cell.meaning in self.spec.meanings
        )
        return [choice for choice in choices if not self.misfit(choice)]

    def candidates(self, valuations: list[Record] | None = None) -> list[Choice]:
        if self.spec.then:
            return self.choices_in(list(filter(None, [self.cited_last_time()])))
        return super().candidates(valuations)

    def pick(self, valuation: Record | None = None) -> Choice | str:
        if not self.spec.is_chosen:
            return super().pick(valuation)
        if self.takes_statement:
            return "The adviser has not written it."
        return "No clause has been chosen."

    def nothing_fits(self) -> str:
        spec = self.spec
        if spec.then or spec.paired_with:
            return f"No record fits. It takes {self.wanted()}."
        if spec.record_id:
            return f"No record fits: there is no {spec.record_id} in effect."
        if spec.where:
            return f"No record fits: none is for “{' and '.join(spec.where.values())}”."
        return f"No record fits: none gives the {label_of(spec.usual_meaning).lower()}."

    def distance(self, choice: Choice) -> int:
        return self.spec.meanings.index(choice.cell.meaning) if choice.cell else 0

    def prefers(self, record: Record) -> bool:
        if self.spec.then or record.kind == Kind.WORDING:
            return bool(self.choices_in([record]))
        return super().prefers(record)
