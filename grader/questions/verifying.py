"""Proves a topic's questions sound before they are handed out."""

import secrets
import tomllib
from collections.abc import Iterator

from grader.course import Topic
from grader.questions.boxes import fill_worksheet
from grader.questions.choices import entries, is_valid_order, labelled
from grader.questions.marking import judge, mark
from grader.questions.model import (
    Choice,
    Multiple,
    Number,
    Numeric,
    Order,
    Question,
    Questions,
    Symbolic,
    TrueFalse,
)
from grader.questions.numerals import Tolerance
from grader.questions.numeric import from_reference, is_near, known_values, typed
from grader.questions.samples import model_answer
from grader.questions.validation import Fault, mistakes_of
from grader.questions.variants import all_values, written
from grader.questions.worksheet import render_worksheet
from grader.text import read_text
from grader.tomlfile import line_of

SHORTEST_SECRET = 12


def verify_questions(topic: Topic, questions: Questions) -> list[str]:
    """Every problem found, as `file:line: what is wrong. The fix.`"""
    if questions.path is None or not questions.staff:
        return []
    source = read_text(questions.path)
    tables = tomllib.loads(source).get("questions", [])
    found = list(_secret(questions))
    for number, question in enumerate(questions.questions):
        faults = [*_teaching(question, tables[number]), *_key(topic, questions, question)]
        found += [(f"questions[{number}].{w}", f"`{question.id}`: {text}") for w, text in faults]
    return [f"{questions.path}:{line_of(source, where)}: {text}" for where, text in found]


def _secret(questions: Questions) -> Iterator[Fault]:
    shuffled = any(
        isinstance(question, Choice | Multiple | Order) and not question.practice
        for question in questions.questions
    )
    if shuffled and len(questions.secret) < SHORTEST_SECRET:
        fix = f'Put `secret = "{secrets.token_hex(8)}"` under `format`, and never change it.'
        problem = f"without a `secret` of {SHORTEST_SECRET} characters, a shuffle can be undone."
        yield "secret", f"{problem} {fix}"


def _teaching(question: Question, table: dict[str, object]) -> Iterator[Fault]:
    if not question.explanation.strip():
        yield "explanation", "it has no explanation. Add `explanation = '''...'''`."
    if isinstance(question, TrueFalse) and question.wrong is None:
        yield (
            "wrong",
            "the wrong answer has no feedback. Add `wrong = { id = ..., feedback = ... }`.",
        )
    for name, mistake in mistakes_of(question):
        if not mistake.feedback.strip():
            listed = table[name]  # in the author's order, which the question no longer has
            ids = [entry.get("id") for entry in listed] if isinstance(listed, list) else []
            where = f"{name}[{ids.index(mistake.id)}]" if ids else name
            yield where, f"the wrong answer `{mistake.id}` has no feedback. Add `feedback = '...'`."
    if isinstance(question, Choice | Multiple | Order):
        texts = [" ".join(entry.text.split()) for entry in entries(question)]
        if len(set(texts)) < len(texts):
            yield "", "two of its options or steps have the same text. Change one."


def _key(topic: Topic, questions: Questions, question: Question) -> list[Fault]:
    try:
        return list(_by_type(questions, question)) or list(_on_paper(topic, questions, question))
    except Exception as error:  # the author's function may raise anything
        return [("", f"it cannot be marked ({type(error).__name__}: {error}). Correct its key.")]


def _by_type(questions: Questions, question: Question) -> Iterator[Fault]:
    if isinstance(question, Numeric):
        for variant in range(len(all_values(question))):
            if fault := _variant_fault(questions, question, variant):
                yield fault
                return
    elif isinstance(question, Symbolic):
        from grader.questions.premises import symbolic_faults

        yield from symbolic_faults(question)
    elif isinstance(question, Order):
        if is_valid_order(question.steps, [step for step in question.steps if step.right]):
            yield "steps", "nearly any order of its steps is valid. Give more of them an `after`."
    elif isinstance(question, Multiple):
        everything = judge(questions, question, ", ".join(labelled(question)))
        if everything.credit:
            yield "options", "ticking everything earns marks. Add a wrong option."


def _variant_fault(questions: Questions, question: Numeric, variant: int) -> Fault | None:
    values = all_values(question)[variant]
    case = ", ".join(f"{name} = {written(value)}" for name, value in values.items())
    case = f"with {case}, " if case else ""
    key_field = "function" if question.function else "answer"
    tolerance = Tolerance.of(question.tolerance)
    try:
        key, *wrong = known_values(questions, question, variant)
        confirmed = from_reference(questions, question, values) if question.function else key
    except Exception as error:
        fix = "Correct the formula or the function, or drop those values."
        return key_field, f"{case}the key or a known wrong value fails ({error}). {fix}"
    if isinstance(question, Number) != (len(key) == len(key[0]) == 1):
        return key_field, f"{case}the key is {typed(key, 6)}. Correct it, or change `type`."
    if not is_near(key, confirmed, Tolerance(1e-6, relative=True)):
        both = f"`answer` gives {typed(key, 8)} and `function` {typed(confirmed, 8)}"
        return "answer", f"{case}{both}. Correct the one that is wrong."
    zeros = tuple(tuple(0.0 for _ in row) for row in key)
    noise = question.answer is None and key != zeros and is_near(zeros, key, Tolerance(0, False))
    if noise and not is_near(key, zeros, tolerance):
        problem = f"{case}{typed(key, 3)} may be a rounded zero, and 0 would be marked wrong."
        return "function", f"{problem} Add the exact `answer`, or an absolute `tolerance`."
    if key != zeros and not noise and is_near(key, zeros, tolerance):
        return "tolerance", f"{case}zero would pass for {typed(key, 6)}. Tighten `tolerance`."
    if not (question.expressions or tolerance.amount) and typed(key) != typed(key, 10):
        return "tolerance", f"{case}no decimal is exactly {typed(key, 10)}. Allow a tolerance."
    for number, (mistake, value) in enumerate(zip(question.wrong, wrong, strict=True)):
        rivals = {"the key": key} | {
            f"`{earlier.id}`": wrong[n] for n, earlier in enumerate(question.wrong[:number])
        }
        for name, rival in rivals.items():
            if is_near(rival, value, tolerance):
                problem = f"{case}`{mistake.id}` gives {typed(value, 6)}, as {name} does."
                return f"wrong[{number}]", f"{problem} Change the values, or tighten `tolerance`."
    return None


def _on_paper(topic: Topic, questions: Questions, question: Question) -> Iterator[Fault]:
    """The whole way from an empty worksheet to a mark, as it will run for students."""
    alone = Questions(
        topic=questions.topic,
        questions=(question,),
        staff=True,
        reference=questions.reference,
        values=questions.values,
    )
    empty = render_worksheet(topic, alone)
    filled = fill_worksheet(empty, {question.id: model_answer(alone, question, 0)})
    for worksheet, expected in ((empty, "not_started"), (filled, "passed")):
        (item,), _ = mark(topic, alone, worksheet, student=None, graded=True)
        if item.status != expected:
            which = "an empty box" if worksheet is empty else "its own key"
            fix = "Correct the key, or any text in the prompt that looks like a box or a heading."
            yield "", f"{which} is marked {item.status} ({item.message}). {fix}"
