"""What judging one answer gives, before points and visibility are applied."""

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from grader.questions.model import Mistake, Table
from grader.results import Line, Status

if TYPE_CHECKING:
    from grader import formulas


class Outcome(Struct, frozen=True, kw_only=True):
    status: Status
    credit: float = 0.0  # the share of the points
    message: str = ""
    lines: tuple[Line, ...] = ()
    chosen: tuple[str, ...] = ()
    mistake: Mistake | None = None
    table: Table = ()  # a numeric answer's value
    markdown: str = ""  # an answer that is all prose
    identity: str = ""  # equal for equal answers; empty where only the same text is the same
    personal: bool = False  # whether it is never the same as another student's answer
    route: tuple[str, ...] = ()  # as in `Item`
    unreadable: bool = False

    def identified(self, identity: str) -> "Outcome":
        return replace(self, identity=identity)

    def held(self, message: str, status: Status = "needs_review") -> "Outcome":
        """This reading with no mark, for a person to decide."""
        return replace(self, status=status, credit=0.0, message=message, mistake=None)

    def judged(self, credit: float, message: str = "", mistake: Mistake | None = None) -> "Outcome":
        """This reading with its mark. Full credit drops the message and the mistake."""
        if credit >= 1:
            return replace(self, status="passed", credit=1.0, message="")
        credit = float(credit)
        status: Status = "partial" if credit > 0 else "failed"
        return replace(self, status=status, credit=credit, message=message, mistake=mistake)


class Unreadable(Exception):
    """An answer that cannot be judged as it stands.

    `wrong` is for one that was understood, and could not be right however it is read.
    """

    def __init__(
        self,
        message: str,
        lines: tuple[Line, ...] = (),
        *,
        wrong: bool = False,
        span: tuple[int, int] | None = None,
    ):
        super().__init__(message)
        self.lines = lines
        self.wrong = wrong
        self.span = span  # the characters at fault

    @classmethod
    def at(cls, error: "formulas.Unreadable", text: str) -> "Unreadable":
        """A formula's refusal, with a caret under the character."""
        start = max(0, min(error.position, len(text) - 1))
        return cls(f"{error}\n{error.pointer(text)}", span=(start, start + 1))
