"""Faults that make a questions.toml unusable, found without any mathematics.

Each is a place such as `questions[2].options[0]`, and a message that ends in the fix.
"""

import math
import re
from collections.abc import Iterator, Sequence

from grader.errors import did_you_mean
from grader.questions.boxes import read_answers, skeleton
from grader.questions.model import (
    Choice,
    Derivation,
    Mistake,
    Numeric,
    Order,
    Question,
    Selection,
    Symbolic,
    TrueFalse,
)
from grader.questions.numerals import Tolerance
from grader.questions.variants import PLACEHOLDER, all_values

Fault = tuple[str, str]

MOST_VARIANTS = 500
_ID = re.compile(r"[a-z][a-z0-9_]*")
_ID_FIX = "Use lower-case letters, digits and underscores, starting with a letter."
_ESCAPES = {"\b": "b", "\t": "t", "\f": "f", "\r": "r", "\x1b": "e"}
# `\nabla` or `\nu` in double quotes leaves a line break and the rest of the command.
_BROKEN_N = re.compile(r"\n(abla|eq?\b|otin\b|u(?=[_^$}]))")


def control_characters(value: object, where: str) -> Iterator[Fault]:
    """Places where a double-quoted string turned a LaTeX command into a control character."""
    if isinstance(value, dict):
        for key, entry in value.items():
            yield from control_characters(entry, f"{where}.{key}")
    elif isinstance(value, list):
        for number, entry in enumerate(value):
            yield from control_characters(entry, f"{where}[{number}]")
    elif isinstance(value, str):
        found = re.search(r"([\b\f\r\x1b]|\t(?=[a-z]))([a-zA-Z]*)", value)
        newline = _BROKEN_N.search(value)
        if found or newline:
            word = _ESCAPES[found[1]] + found[2] if found else f"n{newline and newline[1]}"
            problem = f"`\\{word}` became a control character, as it does between double quotes."
            yield where, f"{problem} Put this text in 'single' or '''triple single''' quotes."


def mistakes_of(question: Question) -> list[tuple[str, Mistake]]:
    """The wrong answers that the author foresaw, each with the name of its table."""
    if isinstance(question, Selection):
        return [("options", option) for option in question.options if not option.right]
    if isinstance(question, Order):
        return [("steps", step) for step in question.steps if not step.right]
    if isinstance(question, TrueFalse):
        return [("wrong", question.wrong)] if question.wrong else []
    return [("wrong", wrong) for wrong in question.wrong]


def faults(questions: Sequence[Question]) -> Iterator[Fault]:
    for number, question in enumerate(questions):
        earlier = questions[:number]
        for where, message in (*_naming(question, earlier), *_content(question)):
            yield f"questions[{number}].{where}".rstrip("."), message


def _naming(question: Question, earlier: Sequence[Question]) -> Iterator[Fault]:
    if not _ID.fullmatch(question.id):
        yield "id", f"`{question.id}` cannot be a question's id. {_ID_FIX}"
    if any(other.id == question.id for other in earlier):
        yield "id", f"two questions have the id `{question.id}`. Rename one."
    if not skeleton(question.title) or "\n" in question.title:
        yield "title", "a title is a few words on one line. Write one."
    if any(skeleton(other.title) == skeleton(question.title) for other in earlier):
        yield "title", "two questions have this title, and worksheets find them by it. Change one."
    if not question.prompt.strip() or read_answers(question.prompt):
        yield "prompt", "the prompt is empty or holds an answer box. Write just the question."
    seen = set()
    for table, mistake in mistakes_of(question):
        if not _ID.fullmatch(mistake.id):
            fix = f"Give each wrong answer an `id` that names the mistake. {_ID_FIX}"
            yield table, f"`{question.id}` has a wrong answer with no usable id. {fix}"
        elif mistake.id in seen:
            yield table, f"`{question.id}` uses the id `{mistake.id}` twice. Rename one."
        seen.add(mistake.id)


def _content(question: Question) -> Iterator[Fault]:
    known: set[str] = set()
    if isinstance(question, Selection):
        yield from _options(question)
    elif isinstance(question, Order):
        yield from _steps(question)
    elif isinstance(question, TrueFalse):
        if question.answer is None:
            yield "", "the key is missing. Add `answer = true` or `answer = false`."
    elif isinstance(question, Numeric):
        yield from _numeric(question)
        known = {*question.parameters, *(question.variants[0] if question.variants else ())}
    else:
        yield from _symbolic(question)
    key = {"answer"} if isinstance(question, Numeric) else set()
    allowed = {"title": set(), "prompt": known, "explanation": known | key}
    for field, names in allowed.items():
        for name in PLACEHOLDER.findall(getattr(question, field)):
            if name not in names:
                fix = did_you_mean(name, names) or " Remove it, or add it to `parameters`."
                yield field, f"`<<{name}>>` names no parameter that `{field}` can show.{fix}"


def _options(question: Selection) -> Iterator[Fault]:
    right = sum(option.right for option in question.options)
    ids = [option.id for option in question.options if option.id]
    if not 2 <= len(question.options) <= 26:
        yield "options", "a question has 2 to 26 options. Add or remove some."
    elif isinstance(question, Choice) and right != 1:
        fix = 'Put `right = true` on exactly one, or use `type = "multiple"`.'
        yield "options", f"`{question.id}` has {right} right options. {fix}"
    elif not 0 < right < len(question.options):
        fix = "Put `right = true` on some options, but not on all."
        yield "options", f"`{question.id}` needs a right option and a wrong one. {fix}"
    if len(set(ids)) < len(ids):
        yield "options", f"two options of `{question.id}` have the same id. Rename one."


def _steps(question: Order) -> Iterator[Fault]:
    if sum(step.right for step in question.steps) < 3 or len(question.steps) > 26:
        yield "steps", "a proof to order has 3 to 26 steps. Add or remove some."
    for number, step in enumerate(question.steps):
        above = question.steps[:number]
        if step.id and any(other.id == step.id for other in above):
            yield f"steps[{number}].id", f"two steps have the id `{step.id}`. Rename one."
        ids = [other.id for other in above if other.right and other.id]
        for name in step.after or ():
            if name not in ids:
                fix = did_you_mean(name, ids) or " Write the steps in a valid order, with ids."
                yield f"steps[{number}].after", f"no right step above has the id `{name}`.{fix}"


def _numeric(question: Numeric) -> Iterator[Fault]:
    if question.answer is None and not question.function:
        yield "", 'the key is missing. Add `answer = ...` or `function = "..."`.'
    try:
        Tolerance.of(question.tolerance)
    except ValueError:
        yield "tolerance", 'write `tolerance` as a distance (0.01) or a percentage ("1%").'
    if any(row.keys() != question.variants[0].keys() for row in question.variants):
        yield "variants", "the rows of `variants` set different names. Give all the same ones."
    sizes = [len(question.variants) or 1, *map(len, question.parameters.values())]
    if not 0 < math.prod(sizes) <= MOST_VARIANTS:
        fix = "Give each parameter at least one value, and use fewer in all."
        yield "parameters", f"a question has 1 to {MOST_VARIANTS} variants. {fix}"
        return
    values = all_values(question)
    for name in sorted(values[0].keys() - set(PLACEHOLDER.findall(question.prompt))):
        yield "prompt", f"the prompt never shows the parameter `{name}`. Add `<<{name}>>` to it."
    if "answer" in values[0]:
        yield "parameters", "a parameter cannot be called `answer`. Rename it."


def _symbolic(question: Symbolic) -> Iterator[Fault]:
    if not isinstance(question, Derivation):
        if not question.answer:
            yield "", "the key is missing. Add `answer = '...'`."
    elif bool(question.answer) == bool(question.goal):
        yield "", "give either `answer` (students find it) or `goal` (they are told it), not both."
    elif question.goal and not (question.steps or question.milestones):
        yield "steps", "with a `goal`, only the working earns marks. Ask for at least one step."
    elif not question.solution.strip():
        yield "", "a derivation needs a model solution. Add `solution = '''...'''`."
    elif not all(milestone.line for milestone in question.milestones):
        yield "milestones", "each milestone needs the line that meets it. Add `line = '...'`."
    if not question.start and (question.solve_for or isinstance(question, Derivation)):
        yield "", "`start` is missing. Add the expression or equation to start from."
