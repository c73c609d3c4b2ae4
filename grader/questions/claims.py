"""What a topic's keys and model solutions claim, for `grade verify` to prove."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from grader.questions.kinds.derivation import Derivation
from grader.questions.kinds.symbolic import Symbolic
from grader.questions.model import Questions

if TYPE_CHECKING:
    from grader.formulas import Formula


class ModelClaim(Struct, frozen=True):
    question: str
    line: int | None  # of the model solution, or None for the key
    sides: "tuple[Formula, str, Formula]"
    at: "tuple[Formula, Formula] | None" = None  # it holds where this unknown has this value


def model_claims(questions: Questions) -> list[ModelClaim]:
    """Those of each question's first variant. The questions must be sound."""
    asked = [questions.case(q, 0).question for q in questions.questions if not q.replaced_by]
    return [claim for q in asked if isinstance(q, Symbolic) and q.start for claim in _claims(q)]


def _claims(question: Symbolic) -> Iterator[ModelClaim]:
    from grader.questions.derivation import standard_of
    from grader.questions.givens import Givens

    givens = Givens.of(question)
    start, key, at = givens.start, givens.result, None
    if start.right is None:
        yield ModelClaim(question.id, None, (start.left, givens.relation, key.left))
    else:
        if key.right is None or (key.relation == "=" and key.left == givens.unknown):
            at = givens.unknown, key.sides[-1]
        yield ModelClaim(question.id, None, start.equation, at)
    for step in standard_of(question).models[0].steps if isinstance(question, Derivation) else ():
        if step.status == "sound" and (step.relation != "=" or step.left != step.right):
            sides = step.left, step.relation, step.right
            yield ModelClaim(question.id, step.line, sides, at if step.is_equation else None)
