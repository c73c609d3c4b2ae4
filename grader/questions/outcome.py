"""What judging one answer gives, before points and visibility are applied."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import TYPE_CHECKING

from grader.questions.model import Mistake
from grader.results import Line, Status

if TYPE_CHECKING:
    from grader import formulas


@dataclass(frozen=True, kw_only=True)
class Outcome:
    status: Status
    credit: float = 0.0  # the share of the points
    message: str = ""
    lines: tuple[Line, ...] = ()
    chosen: tuple[str, ...] = ()
    mistake: Mistake | None = None
    identity: str = ""  # equal for equal answers

    def identified(self, identity: str) -> "Outcome":
        return replace(self, identity=identity)

    def judged(self, credit: float, message: str = "", mistake: Mistake | None = None) -> "Outcome":
        """This reading with its mark. Full credit drops the message and the mistake."""
        if credit >= 1:
            return replace(self, status="passed", credit=1.0, message="")
        status: Status = "partial" if credit > 0 else "failed"
        return replace(self, status=status, credit=credit, message=message, mistake=mistake)


class Unreadable(Exception):
    """An answer that cannot be judged as it stands.

    `wrong` is for one that was understood, and could not be right however it is read.
    """

    def __init__(self, message: str, lines: tuple[Line, ...] = (), *, wrong: bool = False):
        super().__init__(message)
        self.lines = lines
        self.wrong = wrong

    @classmethod
    def at(cls, error: "formulas.Unreadable", text: str) -> "Unreadable":
        """A formula's refusal, with a caret under the character."""
        return cls(f"{error}\n{error.pointer(text)}")


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()
