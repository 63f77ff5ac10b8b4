"""What a reviewer says of the advice itself, and which decisions that allows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from documents.choices import Answer, Grade, ReturnReason
from documents.refusals import Code, PageOutOfDate, Refused
from documents.rules import guards

MOST_QUESTIONS = 40
LONGEST_QUESTION = 300


@dataclass(frozen=True)
class Assessment:
    answers: Mapping[str, str] = field(default_factory=dict)  # By question.
    grade: str = ""
    reasons: Collection[str] = ()  # For a return.
    note: str = ""
    seen: int | None = None  # The number of the checklist on the reviewer's screen.

    @property
    def is_empty(self) -> bool:
        return not (self.answers or self.grade or self.reasons or self.note.strip())


def require_valid(said: Assessment, number: int, questions: Sequence[str]) -> None:
    if said.seen not in (None, number) and not said.is_empty:
        raise PageOutOfDate(
            "The checklist changed after you opened this page. Check your answers first."
        )
    closed_lists: list[tuple[Collection[str], Collection[str], str]] = [
        (said.answers, questions, "Answer the questions of this blueprint’s checklist."),
        (said.answers.values(), Answer.values, f"Answer with: {', '.join(Answer.values)}."),
        ([said.grade], ["", *Grade.values], f"Grade it with: {', '.join(Grade.values)}."),
        (said.reasons, ReturnReason.values, f"The reasons are: {', '.join(ReturnReason.values)}."),
    ]
    for given, allowed, remedy in closed_lists:
        if not set(given) <= set(allowed):
            raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, remedy)
    if said.note.strip():
        guards.require_note(said.note, "the file check’s note")


def require_fit_to_approve(said: Assessment, questions: Sequence[str], is_compulsory: bool) -> None:
    if said.grade in (Grade.UNCLEAR, Grade.UNSUITABLE) or said.reasons:
        raise Refused(
            Code.FILE_CHECK_INCOMPLETE,
            "A file that is unclear or unsuitable cannot be approved. Return it, or regrade it.",
        )
    if Answer.NO in said.answers.values() and not said.note.strip():
        raise Refused(
            Code.FILE_CHECK_INCOMPLETE,
            "You answered No in the file check. Say in its note why the letter can still go.",
        )
    if is_compulsory and not (said.grade and said.answers.keys() >= set(questions)):
        raise Refused(
            Code.FILE_CHECK_INCOMPLETE,
            "The firm requires a file check. Answer each of its questions, and give a grade.",
        )


def require_fit_to_return(said: Assessment, is_compulsory: bool, *, graded: bool) -> None:
    if is_compulsory and not (said.reasons and (said.grade or not graded)):
        also = ", and give a grade" * graded
        raise Refused(
            Code.FILE_CHECK_INCOMPLETE,
            f"The firm requires a file check. Tick at least one reason for the return{also}.",
        )


def require_questions(lines: Sequence[str]) -> list[str]:
    questions = list(dict.fromkeys(filter(None, (" ".join(each.split()) for each in lines))))
    if not 0 < len(questions) <= MOST_QUESTIONS or max(map(len, questions)) > LONGEST_QUESTION:
        raise Refused(
            Code.VALUE_NOT_IN_ALLOWED_SET,
            f"Give from 1 to {MOST_QUESTIONS} questions, one to a line, "
            f"of at most {LONGEST_QUESTION} characters each.",
        )
    return [guards.require_note(each, "each question") for each in questions]
