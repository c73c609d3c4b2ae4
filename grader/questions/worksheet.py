"""Questions as students see them: on the Markdown worksheet, and as data for other pages."""

from dataclasses import dataclass
from textwrap import fill

from grader.course import Topic
from grader.questions.boxes import CUE, blank_box
from grader.questions.choices import labelled
from grader.questions.model import (
    FORMAT,
    Choice,
    Derivation,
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
from grader.questions.variants import all_values, drawn, substitute, variant_of
from grader.results import Kind

_INTRODUCTION = """\
Write each answer inside its box, between the two fence lines, and leave the rest as it is.
`grade check` marks the practice questions, and shows how it read your other answers."""
_NOTATION = r"""
Formulas can be plain (`2X^T(X w - y)`), numpy (`2 * X.T @ (X @ w - y)`), Unicode or LaTeX."""
_DERIVATIONS = """
In a derivation, write one step on each line. Anything after a `#` is a remark, and is not marked.
Write derivatives as `diff(f, x)`, `grad(f, w)` or `jacobian(f, w)`."""
_BOUNDS = {"<=": "an upper", "<": "a strict upper", ">=": "a lower", ">": "a strict lower"}


@dataclass(frozen=True, kw_only=True)
class OptionView:
    label: str  # as in `Item.chosen`
    text: str  # authored
    right: bool | None  # None where the key is not to be shown
    mistake: str | None = None


@dataclass(frozen=True, kw_only=True)
class QuestionView:
    id: str
    title: str  # authored
    type: str
    kind: Kind
    practice: bool
    points: float
    prompt: str  # authored, with the parameters filled in
    instructions: str  # Markdown: the symbols, and the form that the answer must take
    options: tuple[OptionView, ...]


def views(
    questions: Questions, student: str | None = None, *, staff: bool = False
) -> tuple[QuestionView, ...]:
    """The questions for display. Only with `staff` do they say which options are right."""
    variant = variant_of(student)
    return tuple(
        QuestionView(
            id=question.id,
            title=question.title,
            type=question.type,
            kind=question.kind,
            practice=question.practice,
            points=question.worth,
            prompt=prompt_of(question, drawn(questions.topic, question, variant)),
            instructions=instructions(question),
            options=options_of(question, staff and (questions.staff or question.practice)),
        )
        for question in questions.questions
    )


def render_worksheet(topic: Topic, questions: Questions, student: str | None = None) -> str:
    """The empty worksheet, with parameters drawn for `student`."""
    variant = variant_of(student)
    asked = questions.questions
    parts = [
        f"# {topic.title}: worksheet",
        f"<!-- mlgrade worksheet, format {FORMAT}, topic {topic.id} -->",
        f"Variant: {variant}",
        _INTRODUCTION
        + _NOTATION * any(isinstance(question, Symbolic) for question in asked)
        + _DERIVATIONS * any(isinstance(question, Derivation) for question in asked)
        if asked
        else "This topic has no written questions.",
    ]
    for number, question in enumerate(asked, start=1):
        text = section(question, number, drawn(questions.topic, question, variant))
        parts += [text, CUE, blank_box(question.id)]
    return "\n\n".join(parts) + "\n"


def section(question: Question, number: int, variant: int) -> str:
    """All that stands above a question's box."""
    points = f"{question.points:g} point{'s' * (question.points != 1)}"
    heading = f"## Question {number}: {question.title} ({points if question.worth else 'practice'})"
    options = "" if isinstance(question, TrueFalse) else _listed(question)
    parts = [heading, prompt_of(question, variant), options, instructions(question)]
    return "\n\n".join(part for part in parts if part)


def prompt_of(question: Question, variant: int) -> str:
    return substitute(question.prompt.strip(), all_values(question)[variant])


def options_of(question: Question, keyed: bool = False) -> tuple[OptionView, ...]:
    if isinstance(question, TrueFalse):
        mistake = question.wrong.id if question.wrong and keyed else None
        return tuple(
            OptionView(
                label=str(value).lower(),
                text=str(value),
                right=value == question.answer if keyed else None,
                mistake=None if value == question.answer else mistake,
            )
            for value in (True, False)
        )
    if not isinstance(question, Choice | Multiple | Order):
        return ()
    return tuple(
        OptionView(
            label=label,
            text=entry.text.strip(),
            right=entry.right if keyed else None,
            mistake=entry.id if keyed and not entry.right else None,
        )
        for label, entry in labelled(question).items()
    )


def instructions(question: Question) -> str:
    if isinstance(question, Symbolic):
        return "\n".join(f"- {line}" for line in _symbolic(question))
    if isinstance(question, Numeric):
        text = _numeric(question)
    elif isinstance(question, Choice):
        text = "Choose one, and write its letter."
    elif isinstance(question, Multiple):
        text = "Write the letters of all that are right. Wrong choices cancel right ones."
    elif isinstance(question, TrueFalse):
        text = "Write `true` or `false`."
    else:
        text = "Write the letters in an order that makes the argument, first step first."
        text += " Leave out any step that does not belong." * question.extras
    return fill(text, 100)


def _listed(question: Question) -> str:
    return "\n".join(
        f"- ({option.label}) " + option.text.replace("\n", "\n  ")
        for option in options_of(question)
    )


def _numeric(question: Numeric) -> str:
    tolerance = Tolerance.of(question.tolerance)
    if isinstance(question, Number):
        text = f"Give a number, right {tolerance}."
    else:
        text = (
            f"Write a vector as `[1, 2]`, a matrix as `[[1, 2], [3, 4]]`; each entry {tolerance}."
        )
    if question.expressions:
        return f"{text} An exact expression is fine too."
    return f"{text} Use decimals, not fractions or other expressions."


def _symbolic(question: Symbolic) -> list[str]:
    kinds: dict[str, list[str]] = {}
    for name, kind in question.symbols.items():
        kinds.setdefault(kind, []).append(name)
    symbols = "; ".join(f"{_code(names)} ({_in_words(kind)})" for kind, names in kinds.items())
    lines = [f"Symbols: {symbols}."] if symbols else []
    lines += [f"Defined: `{name} = {value}`" for name, value in question.define.items()]
    lines += [f"Given: `{fact}`" for fact in question.assume]
    lines += _task(question) if isinstance(question, Derivation) else ["Write one formula."]
    if question.only is not None:
        lines.append(f"The result may use only {_code(list(question.only)) or 'numbers'}.")
    if question.without:
        lines.append(f"The result may not use {_code(list(question.without))}.")
    return lines


def _task(question: Derivation) -> list[str]:
    lines = [f"Start from `{question.start}`."]
    if question.solve_for:
        aim = f"solve for `{question.solve_for}`"
        if question.goal:
            solved = "" if set(question.goal) & set("=<>≤≥") else question.solve_for
            aim = f"reach `{f'{solved} {question.relation} ' * bool(solved)}{question.goal}`"
        lines.append(f"Rearrange it, one statement on each line, to {aim}.")
    elif question.relation == "=":
        aim = f", and end with `= {question.goal}`" if question.goal else ""
        lines.append(f"Begin each line with `=`{aim}.")
    else:
        aim = f"`{question.goal}`" if question.goal else f"{_BOUNDS[question.relation]} bound"
        sign = question.relation
        signs = f"`=` or `{sign}`" if "=" in sign else f"`=`, `{sign}=` or (at least once) `{sign}`"
        lines.append(f"Begin each line with {signs}, and end at {aim}.")
    if question.steps:
        count = f"{question.steps} line{'s' * (question.steps > 1)}"
        lines.append(f"Show at least {count} of working between the start and the result.")
    return lines + [f"On the way: {milestone.ask.strip()}" for milestone in question.milestones]


def _code(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _in_words(kind: str) -> str:
    *words, last = kind.split()
    if words[-2:-1] == ["matrix"]:
        return f"{' '.join(words[:-1])}, {words[-1]} by {last}"
    if words[-1:] == ["vector"]:
        return f"{' '.join(words)} of length {last}"
    if words == ["index"]:
        return f"index from 1 to {last}"
    square = {"spd": "positive definite", "psd": "positive semidefinite"}
    if words and words[0] in (*square, "symmetric", "diagonal", "orthogonal", "stochastic"):
        rows = words[1] if len(words) > 1 else last
        return f"{square.get(words[0], words[0])} matrix, {rows} by {last}"
    return {"sign": "-1 or +1", "binary": "0 or 1"}.get(kind, kind)
