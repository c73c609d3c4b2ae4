"""The students' copy of the questions, built from an allow-list of what they may see."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.errors import InputError
from grader.questions.model import (
    FORMAT,
    Derivation,
    Milestone,
    Numeric,
    Option,
    Order,
    Question,
    Questions,
    Selection,
    Step,
    Table,
)
from grader.questions.numeric import known_values
from grader.questions.variants import all_values

COPY_NAME = "questions.json"

# What the worksheet prints anyway. A field that is not named here stays with the staff.
_PUBLIC = {"id", "title", "prompt", "points", "extras", "tolerance", "expressions", "parameters"}
_PUBLIC |= {"variants", "symbols", "define", "assume", "only", "without"}
_PUBLIC_IN_DERIVATIONS = {"start", "solve_for", "relation", "goal", "steps"}


class StudentCopy(Struct, frozen=True, kw_only=True):
    format: int
    questions: tuple[Question, ...]
    values: dict[str, tuple[tuple[Table, ...], ...]] = {}  # practice keys, for each variant


def student_copy(questions: Questions) -> str:
    """The text of questions.json: every question, with keys for the practice ones only."""
    copy = StudentCopy(
        format=FORMAT,
        questions=tuple(q if q.practice else _without_key(q) for q in questions.questions),
        values={
            question.id: _tabulated(questions, question)
            for question in questions.questions
            if question.practice and isinstance(question, Numeric)
        },
    )
    return msgspec.json.format(msgspec.json.encode(copy), indent=1).decode() + "\n"


def _without_key(question: Question) -> Question:
    public = _PUBLIC | _PUBLIC_IN_DERIVATIONS if isinstance(question, Derivation) else _PUBLIC
    fields = {name: getattr(question, name) for name in public & set(question.__struct_fields__)}
    if isinstance(question, Selection):
        fields["options"] = tuple(Option(text=option.text) for option in question.options)
    elif isinstance(question, Order):
        fields["steps"] = tuple(Step(text=step.text) for step in question.steps)
    elif isinstance(question, Derivation):
        asked = tuple(Milestone(ask=milestone.ask) for milestone in question.milestones)
        return replace(Derivation(**fields), milestones=asked)
    return type(question)(**fields)


def _tabulated(questions: Questions, question: Numeric) -> tuple[tuple[Table, ...], ...]:
    try:
        rows = [known_values(questions, question, n) for n in range(len(all_values(question)))]
    except Exception as error:  # the author's function may raise anything
        message = f"the key of `{question.id}` cannot be computed ({error}). Run `grade verify`."
        raise InputError(message, questions.path) from error
    return tuple(tuple(map(_rounded, row)) for row in rows)


def _rounded(table: Table) -> Table:
    """Without the last bits, which differ between machines and would make the file look stale."""
    noise = 1e-14 * max(abs(entry) for row in table for entry in row)
    return tuple(
        tuple(float(f"{entry:.13g}") if abs(entry) > noise else 0.0 for entry in row)
        for row in table
    )
