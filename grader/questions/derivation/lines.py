"""Shows how each typed line of an answer was read, and the verdict on it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.questions.derivation import cues
from grader.questions.derivation.statements import Expression, Script, Statement, read_script
from grader.questions.derivation.steps import Step
from grader.questions.givens import Givens
from grader.questions.kinds.derivation import Derivation
from grader.questions.outcome import Outcome, Unreadable
from grader.results import Line

_LATEX = {"<=": r"\le", ">=": r"\ge"}
_WORST_FIRST = ("broken", "undecided", "follows", "sound", "ignored")
NO_MATHEMATICS = "There is no mathematics here that can be read."


def read_derivation(question: Derivation, text: str) -> Outcome:
    """How an answer reads, without any key. Raises Unreadable if one of its steps does not."""
    script = read_script(text, Givens.of(question))
    lines = lines_as_read(text, script)
    if unread := unread_steps(script):
        raise refusal(unread[0], lines)
    if not any(line.latex for line in lines):
        raise Unreadable(NO_MATHEMATICS, lines)
    return Outcome(status="passed", lines=lines)


def refusal(expression: Expression, lines: tuple[Line, ...]) -> Unreadable:
    return Unreadable(f"Line {expression.line}: {expression.error}", lines)


def unread_steps(script: Script) -> list[Expression]:
    """What cannot be read, and is written as a step rather than as a remark."""
    return [x for s in script.statements if _is_a_step(s) for x in s.unread if not _is_name(x, s)]


def _is_a_step(statement: Statement) -> bool:
    passage = statement.passage
    return bool(passage.signs[0]) or not (cues.is_reason(passage) or cues.is_a_rule(passage))


def _is_name(expression: Expression, statement: Statement) -> bool:
    """Whether it may only name what its line has come to, as in `... = a + b = ESS`."""
    *others, last = statement.expressions
    return expression is last and sum(bool(x.formula and x.sign) for x in others) > 0


def _may_be_a_line(mention: Statement) -> bool:
    """Whether a lone expression may be a line of the argument, and is no symbol in a sentence."""
    passage, formula = mention.passage, mention.expressions[0].formula
    ends_a_sentence = formula is not None and formula.size > 3 and not passage.after
    return ends_a_sentence or cues.stands_alone(passage)


def lines_as_read(text: str, script: Script) -> tuple[Line, ...]:
    """One line for each that was typed, blank or not, so that its place is its number."""
    lines = [Line(typed, "", "ignored") for typed in text.split("\n")]
    faults = unread_steps(script)
    for statement in script.statements:
        if statement.is_mention and not _may_be_a_line(statement):
            continue
        for place, expression in enumerate(statement.expressions):
            line = lines[expression.line - 1]
            if expression in faults:
                line = Line(line.text, "", "unreadable", expression.error)
            elif line.status == "unreadable":
                continue
            elif expression.formula:
                follows = not place or statement.expressions[place - 1].formula
                sign = _LATEX.get(expression.sign, expression.sign) if follows else ""
                gap = r" \qquad " if line.latex and not (place and sign) else " "
                latex = f"{line.latex}{gap}{sign} {expression.formula.latex}".strip()
                note = "Your own definition." if statement.defines else line.message
                line = Line(line.text, latex, "read", note)
            elif expression in statement.unread:
                note = f"`{expression.text[:60]}` could not be read, and is taken as a remark."
                line = Line(line.text, line.latex, line.status, note)
            lines[expression.line - 1] = line
    return tuple(lines)


def lines_as_judged(read: Sequence[Line], steps: Iterable[Step]) -> tuple[Line, ...]:
    lines = list(read)
    worst: dict[int, Step] = {}
    for step in sorted(steps, key=lambda step: _WORST_FIRST.index(step.status)):
        worst.setdefault(step.line - 1, step)
    for place, step in worst.items():
        line = lines[place]
        if line.status != "unreadable":
            latex, message = line.latex or step.right.latex, step.message or line.message
            lines[place] = Line(line.text, latex, step.status, message)
    return tuple(lines)


def with_doubt(steps: Sequence[Step], doubted: Step, message: str) -> list[Step]:
    return [replace(s, status="undecided", message=message) if s is doubted else s for s in steps]
