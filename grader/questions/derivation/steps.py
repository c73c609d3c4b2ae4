"""The steps of an argument, as they are checked."""

from typing import Literal

from msgspec import Struct, field

from grader.formulas import Formula
from grader.questions.derivation.statements import Expression
from grader.questions.givens import Claim

Soundness = Literal["sound", "follows", "broken", "undecided", "ignored"]
# "main": on the way from the start to the result. "side": a calculation that may be used there.
# "remark": it can be true or false, but is never working.
Role = Literal["main", "side", "remark"]

FOLLOWS = "This follows, but from a line with a slip."
UNCHECKED = "This could not be checked, and was left out."


class Step(Struct, frozen=True):
    """One relation between two formulas, and the verdict on it."""

    line: int
    left: Formula
    relation: str
    right: Formula
    role: Role = "side"
    status: Soundness = "sound"
    message: str = ""
    hedged: bool = False  # its sentence may be about another case than the question's
    is_equation: bool = False  # it constrains the unknown, and is no identity

    @property
    def claim(self) -> Claim:
        """What its line says: the whole equation, or the expression that it comes to."""
        return (
            Claim(self.left, self.relation, self.right) if self.is_equation else Claim(self.right)
        )


class Conclusion(Struct, frozen=True):
    """A line of the main argument, which may be its result."""

    claim: Claim
    line: int
    status: Soundness = "sound"
    hedged: bool = False
    one_of_several: bool = False


class Tail(Struct, frozen=True):
    """Where a chain stands: it began at `head`, and `head relation last` has been claimed."""

    head: Formula
    last: Formula
    relation: str = "="  # "" once it has pointed both ways
    interrupted: Expression | None = None  # what could not be read since `last`
    loose: bool = False  # as in `Expression`, of `last`

    def extended(self, sign: str, formula: Formula) -> "Tail":
        signs = {self.relation, sign} - {"="}
        opposed = "" in signs or len({s[0] for s in signs}) > 1
        return Tail(self.head, formula, "" if opposed else min(signs, key=len, default="="))


class Argument(Struct):
    steps: list[Step] = field(default_factory=list)
    conclusions: list[Conclusion] = field(default_factory=list)
    unread: list[Expression] = field(default_factory=list)  # and what could not be checked
