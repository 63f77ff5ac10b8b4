"""A reviewer's answers to the checklist, and the checklist itself."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from documents.choices import Answer, Grade
from documents.rules.file_check import Assessment
from sources.forms.fields import prose
from sources.request_forms import IdField, ListField, RequestForm

QUESTION = "q-"


def name_of(question: str) -> str:
    """By its words, so that an answer never moves to another question when the list changes."""
    return QUESTION + hashlib.sha256(question.encode()).hexdigest()[:12]


def changes_in(sent: QueryDict) -> dict[str, str]:
    """The file check's controls that were touched, or that differ from how they were drawn."""
    names = [n for n in sent if n in ("grade", "note") or n.startswith(QUESTION)]
    values = {name: sent.getlist(name)[-1] for name in names if name.isprintable()}
    return {
        name: value
        for name, value in values.items()
        if name in sent.getlist("typed") or value.split() != sent.get(f"was-{name}", "").split()
    }


class DecisionRequest(RequestForm):
    checklist = IdField()  # Its number, when the page was drawn.
    reasons = ListField()


class FileCheckForm(forms.Form):
    """Drawn from the kept answers, which a decision then takes with it."""

    saves_half_done = True

    def __init__(self, questions: Sequence[str], kept: Mapping[str, list[str]], note: str) -> None:
        super().__init__(auto_id="check-%s", initial={k: v[0] for k, v in kept.items()})
        self.questions = {name_of(each): each for each in questions}
        for name, question in self.questions.items():
            self.fields[name] = one_of(question, Answer.choices)
        self.fields["grade"] = one_of("Grade", Grade.choices)
        self.fields["note"] = prose("Note for the file", required=False, initial=note)

    def assessment(self, checklist: int | None, reasons: Sequence[str] = ()) -> Assessment:
        answers = {q: self.initial[n] for n, q in self.questions.items() if n in self.initial}
        grade, note = self.initial.get("grade", ""), self.fields["note"].initial
        return Assessment(answers, grade, reasons, note, seen=checklist)


def one_of(label: str, choices: Any) -> forms.Field:
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=forms.RadioSelect)


class ChecklistForm(forms.Form):
    questions = prose(
        "Questions",
        rows=12,
        most=20_000,
        help_text="One to a line. Word each so that Yes is the answer that a good file gets.",
    )
    seen = forms.IntegerField(widget=forms.HiddenInput)
