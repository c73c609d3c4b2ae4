"""Right and wrong answers made from the keys, for verifying a course and for synthetic classes."""

from graphlib import TopologicalSorter

from grader.questions.choices import is_valid_order, labelled
from grader.questions.model import (
    Choice,
    Derivation,
    Formula,
    Numeric,
    Order,
    Question,
    Questions,
    Step,
    TrueFalse,
)
from grader.questions.numerals import Tolerance
from grader.questions.numeric import known_values, typed
from grader.questions.variants import drawn, variant_of


def model_answers(questions: Questions, student: str | None = None) -> dict[str, str]:
    """An answer that earns full marks, for each question whose key is at hand."""
    return {q.id: model_answer(questions, q, variant) for q, variant in _keyed(questions, student)}


def wrong_answers(questions: Questions, student: str | None = None) -> dict[str, list[str]]:
    """Readable answers that fall short, the author's named mistakes first."""
    return {q.id: _wrong(questions, q, variant) for q, variant in _keyed(questions, student)}


def model_answer(questions: Questions, question: Question, variant: int) -> str:
    if isinstance(question, Numeric):
        return typed(known_values(questions, question, variant)[0])
    if isinstance(question, TrueFalse):
        return str(question.answer).lower()
    if isinstance(question, Formula):
        return question.answer
    if isinstance(question, Derivation):
        return question.solution.strip()
    if isinstance(question, Order):
        return _letters(question, _proof(question))
    return ", ".join(label for label, option in labelled(question).items() if option.right)


def _keyed(questions: Questions, student: str | None) -> list[tuple[Question, int]]:
    return [
        (question, drawn(questions.topic, question, variant_of(student)))
        for question in questions.questions
        if questions.staff or question.practice
    ]


def _wrong(questions: Questions, question: Question, variant: int) -> list[str]:
    if isinstance(question, Numeric):
        key, *wrong = known_values(questions, question, variant)
        width = Tolerance.of(question.tolerance).width
        off = tuple(tuple(x + 3 * width(x) + (abs(x) or 1) for x in row) for row in key)
        return [typed(table) for table in wrong or [off]]
    if isinstance(question, TrueFalse):
        return [str(not question.answer).lower()]
    if isinstance(question, Formula):
        from grader.questions.algebra import wrong_formulas

        return wrong_formulas(question)
    if isinstance(question, Derivation):
        from grader.questions.derivations import slipped_derivations

        return slipped_derivations(question)
    if isinstance(question, Order):
        proof = _proof(question)
        orders = [[*proof[:1], step, *proof[1:]] for step in question.steps if not step.right]
        orders += [[proof[1], proof[0], *proof[2:]], proof[::-1]]
        return [_letters(question, o) for o in orders if not is_valid_order(question.steps, o)]
    right = "" if isinstance(question, Choice) else f"{model_answer(questions, question, 0)}, "
    return [right + label for label, option in labelled(question).items() if not option.right]


def _proof(question: Order) -> list[Step]:
    steps = {step.id: step for step in question.steps if step.right}
    order = TopologicalSorter({name: step.after or () for name, step in steps.items()})
    return [steps[name] for name in order.static_order()]


def _letters(question: Order, steps: list[Step]) -> str:
    labels = {step.id: label for label, step in labelled(question).items()}
    return ", ".join(labels[step.id] for step in steps)
