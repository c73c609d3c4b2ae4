"""Questions as an author writes them. The students' copy has the same shape, without the keys."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from grader.results import Kind

FORMAT = 1

Entry = int | float | str  # a number, or a formula over the question's parameters
Table = tuple[tuple[float, ...], ...]  # a numeric value as rows; a number is one row of one


class _Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Mistake(_Record, frozen=True, kw_only=True):
    """A wrong answer that the author foresaw."""

    id: str = ""
    title: str = ""
    feedback: str = ""


class Option(Mistake, frozen=True, kw_only=True):
    text: str
    right: bool = False


class Step(Mistake, frozen=True, kw_only=True):
    text: str
    after: tuple[str, ...] | None = None  # None: after the right step written above it
    right: bool = True  # False: it does not belong in the proof


class WrongValue(Mistake, frozen=True, kw_only=True):
    answer: Entry | list[Entry | list[Entry]]


class WrongFormula(Mistake, frozen=True, kw_only=True):
    answer: str


class Milestone(_Record, frozen=True, kw_only=True):
    """A line that the derivation must pass through, and the words that tell the student so."""

    ask: str
    line: str = ""


class Common(_Record, frozen=True, kw_only=True, tag_field="type"):
    id: str
    title: str
    prompt: str
    explanation: str = ""
    points: Annotated[float, Meta(gt=0, le=1000)] = 1.0
    practice: bool = False

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def kind(self) -> Kind:
        return "derivation" if isinstance(self, Derivation) else "quiz"

    @property
    def worth(self) -> float:
        return 0.0 if self.practice else self.points


class Selection(Common, frozen=True, kw_only=True):
    options: tuple[Option, ...]
    shuffle: bool = True


class Choice(Selection, frozen=True, kw_only=True, tag="choice"):
    pass


class Multiple(Selection, frozen=True, kw_only=True, tag="multiple"):
    pass


class TrueFalse(Common, frozen=True, kw_only=True, tag="true_false"):
    answer: bool | None = None
    wrong: Mistake | None = None


class Order(Common, frozen=True, kw_only=True, tag="order"):
    steps: tuple[Step, ...]
    extras: bool = False  # whether students are told that some steps may not belong


class Numeric(Common, frozen=True, kw_only=True):
    answer: Entry | list[Entry | list[Entry]] | None = None
    function: str = ""
    arguments: dict[str, Any] = {}
    pick: int | str | None = None
    tolerance: float | str = "0.5%"
    expressions: bool = True
    parameters: dict[str, tuple[Any, ...]] = {}
    variants: tuple[dict[str, Any], ...] = ()
    wrong: tuple[WrongValue, ...] = ()


class Number(Numeric, frozen=True, kw_only=True, tag="number"):
    pass


class Matrix(Numeric, frozen=True, kw_only=True, tag="matrix"):
    pass


class Symbolic(Common, frozen=True, kw_only=True):
    symbols: dict[str, str] = {}
    define: dict[str, str] = {}
    assume: tuple[str, ...] = ()
    start: str = ""
    solve_for: str = ""
    only: tuple[str, ...] | None = None
    without: tuple[str, ...] = ()
    answer: str = ""
    wrong: tuple[WrongFormula, ...] = ()


class Formula(Symbolic, frozen=True, kw_only=True, tag="formula"):
    pass


class Derivation(Symbolic, frozen=True, kw_only=True, tag="derivation"):
    relation: Literal["=", "<=", ">=", "<", ">"] = "="
    goal: str = ""  # in place of `answer`, where the student is told the result: "show that"
    steps: Annotated[int, Meta(ge=0, le=20)] = 1  # lines of working between start and result
    milestones: tuple[Milestone, ...] = ()
    solution: str = ""

    @property
    def result(self) -> str:
        return self.goal or self.answer


Question = Choice | Multiple | TrueFalse | Order | Number | Matrix | Formula | Derivation


@dataclass(frozen=True, kw_only=True)
class Questions:
    """A topic's questions, with options and steps in the order in which students see them.

    Keep one for a whole class: it remembers the keys that it has computed.
    """

    topic: str
    questions: tuple[Question, ...] = ()
    path: Path | None = None
    staff: bool = False  # whether graded keys are present
    secret: str = ""
    reference: Path | None = None
    # By question id and variant: the key, then the known wrong values.
    values: dict[tuple[str, int], tuple[Table, ...]] = field(default_factory=dict, compare=False)

    def __len__(self) -> int:
        return len(self.questions)
