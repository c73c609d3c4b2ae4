"""Texts made from the keys, for verifying a course, for synthetic classes and for leak scans."""

from msgspec import Struct

from grader.questions.model import Case, Question, Questions
from grader.questions.variants import variant_of
from grader.questions.worksheet import case_for


class KeyTexts(Struct, frozen=True, kw_only=True):
    """The texts of one question that must stay with the staff."""

    explanation: str
    answers: list[str]  # the key, as the author and as a student would write it
    working: list[str]
    rubric: list[str]


def model_answers(questions: Questions, student: str | None = None) -> dict[str, str]:
    """The model answer to each question whose key is at hand."""
    return {c.question.id: c.question.model_answer(c) for c in _keyed(questions, student)}


def wrong_answers(questions: Questions, student: str | None = None) -> dict[str, list[str]]:
    """Readable answers that fall short, the author's named mistakes first."""
    return {c.question.id: c.question.wrong_answers(c) for c in _keyed(questions, student)}


def key_texts(questions: Questions, question: Question) -> KeyTexts:
    case = case_for(questions, question, variant_of(None))
    posed = case.question
    return KeyTexts(
        explanation=question.explanation,
        answers=[posed.model_answer(case), str(getattr(posed, "answer", None) or "")],
        working=posed.working(),
        rubric=[item.text for item in posed.guide().rubric],
    )


def _keyed(questions: Questions, student: str | None) -> list[Case]:
    return [
        case_for(questions, question, variant_of(student))
        for question in questions.questions
        if questions.staff or question.practice
    ]
