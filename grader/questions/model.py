"""What every kind of question has, and the protocol that each one implements."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.questions.variants import Values, combinations, digest, filled, names_in
from grader.results import Criterion, Kind

if TYPE_CHECKING:
    from grader.questions.outcome import Outcome

FORMAT = 1
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)")

Fault = tuple[str, str]  # a field such as `options[0]`, and a message that ends in the fix
Table = tuple[tuple[float, ...], ...]  # a numeric value as rows; a number is one row of one


class Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table of questions.toml."""


class Mistake(Record, frozen=True, kw_only=True):
    """A wrong answer that the author foresaw."""

    id: str = ""
    title: str = ""
    feedback: str = ""


class Input(Struct, frozen=True):
    """The control that fits a question's answer."""

    form: Literal["one", "many", "order", "grid", "line", "lines", "prose"]
    shape: tuple[int, int] | None = None  # of a grid, where students are told it
    extras: bool = False  # whether some of the steps to order may not belong
    shuffled: bool = False  # whether the options may come in any order
    tolerance: str = ""  # in words, such as "within 1%"


class OptionView(Struct, frozen=True, kw_only=True):
    label: str  # as in `Item.chosen`
    text: str  # authored
    right: bool | None  # None where the key is not to be shown
    mistake: str | None = None


class MarkerGuide(Struct, frozen=True):
    """What a person needs to mark an answer."""

    rubric: tuple[Criterion, ...] = ()
    shows: str = ""  # the id of a check
    model_answer: str = ""


class Question(Record, frozen=True, kw_only=True, tag_field="type"):
    """A question as its author wrote it. A kind is a subclass in `kinds/`.

    A kind implements the methods that raise `NotImplementedError`, and overrides others as it
    needs. Those that write, read, mark or present are called on a posed question: one variant,
    with its `<<name>>` placeholders filled in.
    """

    id: str
    title: str
    prompt: str
    explanation: str = ""
    points: Annotated[float, Meta(gt=0, le=1000)] = 1.0
    practice: bool = False
    hints: tuple[str, ...] = ()
    parameters: dict[str, tuple[Any, ...]] = {}
    variants: tuple[dict[str, Any], ...] = ()
    replaced_by: str = ""

    kind: ClassVar[Kind] = "quiz"
    # The kind's own fields that students may see. Any other stays with the staff.
    public: ClassVar[tuple[str, ...]] = ()
    # Those that set the task, so that an edit makes it another question.
    task: ClassVar[tuple[str, ...]] = ()
    # Fields, at any depth, that hold formulas: a negative parameter gets brackets there.
    mathematical: ClassVar[tuple[str, ...]] = ()
    # Names other than parameters that the explanation may show.
    computed: ClassVar[tuple[str, ...]] = ()
    # Lines for the top of any worksheet that holds this kind.
    introduction: ClassVar[tuple[str, ...]] = ()

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def worth(self) -> float:
        return 0.0 if self.practice else self.points

    @property
    def variant_count(self) -> int:
        return math.prod([len(self.variants) or 1, *map(len, self.parameters.values())])

    def all_values(self) -> list[Values]:
        """The parameters of each variant; one empty set for a question that has none."""
        return combinations(self.parameters, self.variants)

    def shown_names(self) -> set[str]:
        """The parameters that the worksheet prints."""
        return names_in(replace(self.without_key(), hints=(), parameters={}, variants=()))

    def shown_values(self) -> list[Values]:
        """`all_values` without the names that only the key uses."""
        shown = self.shown_names() if self.variants else self.parameters
        return [{n: row[n] for n in sorted(row) if n in shown} for row in self.all_values()]

    def posed(self, variant: int) -> Self:
        values = self.all_values()[variant]
        bare = replace(self, parameters={}, variants=())
        return filled(bare, values, self.mathematical) if values else self

    # Validate

    def faults(self) -> Iterator[Fault]:
        """What makes the question unusable. Runs on every load, so it does no mathematics."""
        raise NotImplementedError

    def mistakes(self) -> Sequence[tuple[str, Mistake]]:
        """The wrong answers that the author foresaw, each with the name of its field."""
        return ()

    def prepared(self, seed: str) -> Self:
        """The question with its defaults filled in, and shuffled by the secret `seed`."""
        return self

    def key_faults(self, case: "Case") -> Iterator[Fault]:
        """What `grade verify` fails in one variant."""
        yield from ()

    def notices(self, case: "Case") -> Iterator[Fault]:
        """What `grade verify` reports in the first variant, without failing it."""
        yield from ()

    # Write the worksheet

    def instructions(self) -> str:
        """Markdown that says what form the answer takes."""
        raise NotImplementedError

    def offered(self, *, keyed: bool = False) -> tuple[OptionView, ...]:
        """What there is to choose from. Only with `keyed` do they say which are right."""
        return ()

    def listed(self) -> str:
        """Markdown to print between the prompt and the instructions."""
        return ""

    def is_relettered(self, section: str) -> bool:
        """Whether a worksheet's text for this question has its options under other letters."""
        return False

    # Read

    def input(self) -> Input:
        return Input("line")

    def read(self, text: str) -> "Outcome":
        """How an answer reads, without looking at the key. Raises `Unreadable`."""
        raise NotImplementedError

    # Mark

    def judge(self, text: str, case: "Case") -> "Outcome":
        """The mark for an answer. Raises `Unreadable`."""
        raise NotImplementedError

    def model_answer(self, case: "Case") -> str:
        raise NotImplementedError

    def wrong_answers(self, case: "Case") -> list[str]:
        """Readable answers that fall short, the author's named mistakes first."""
        raise NotImplementedError

    def known_values(self, case: "Case") -> Sequence[Table]:
        """The key and then the known wrong values, where they are numbers."""
        return ()

    def accepted_range(self, case: "Case") -> tuple[float, float] | None:
        """The key and the distance allowed from it, where the answer is one number."""
        return None

    # Present

    def explained(self, case: "Case", *, answered: bool = True) -> str:
        return self.explanation.strip()

    def mistake_title(self, mistake: Mistake) -> str:
        """A title for a mistake that its author gave none."""
        return mistake.id.replace("_", " ").capitalize()

    def guide(self) -> MarkerGuide:
        return MarkerGuide()

    def working(self) -> list[str]:
        """The lines of a model solution that students are not told."""
        return []

    def without_key(self) -> Self:
        """Only what the worksheet prints anyway."""
        return self.__class__(**self.public_fields())

    def public_fields(self) -> dict[str, Any]:
        common = ("id", "title", "prompt", "points", "practice", "hints", "replaced_by")
        names = (*common, "parameters", "variants", *self.public)
        return {name: getattr(self, name) for name in names}

    def for_students(self) -> Self:
        """The question as it stands in the students' copy."""
        if self.practice:
            return self
        shown = self.shown_names()
        rows = tuple({n: value for n, value in row.items() if n in shown} for row in self.variants)
        return replace(self.without_key(), variants=rows)

    # Editions

    def asked(self) -> list[object]:
        """What was asked, apart from wording and keys, as data for a fingerprint."""
        task = [getattr(self, name) for name in self.task]
        return [self.type, self.shown_values(), sorted(NUMBER.findall(self.prompt)), task]

    def as_asked(self, old: Self) -> Self | None:
        """This question with the variants of `old`, or None where it asks something else."""
        setting = [
            (
                sorted(NUMBER.findall(question.prompt)),
                [getattr(question, name) for name in self.task],
                set(question.all_values()[0]),
                set(question.parameters),
            )
            for question in (self, old)
        ]
        if setting[0] != setting[1]:
            return None
        shown = old.shown_names()

        def mended(row: dict[str, Any]) -> dict[str, Any]:
            same = (new for new in self.variants if all(new[n] == row[n] for n in shown & set(row)))
            return next(same, row)

        return replace(self, parameters=old.parameters, variants=tuple(map(mended, old.variants)))


@dataclass(eq=False, kw_only=True)
class Case:
    """One variant of a question, and what its key is computed from."""

    question: Question  # posed
    variant: int
    values: Values
    name: str  # stands for the parameters that are shown; empty where there are none
    reference: Path | None
    tables: list[Table]  # `known_values`, once they are computed

    @cached_property
    def body(self) -> str:
        """What the worksheet prints between the heading and the box."""
        question = self.question
        parts = (question.prompt.strip(), question.listed(), question.instructions())
        return "\n\n".join(filter(None, parts))


@dataclass(frozen=True, kw_only=True)
class Questions:
    """A topic's questions, with options and steps in the order in which students see them.

    Keep one for a whole class: it remembers the variants and keys that it has computed.
    """

    topic: str
    questions: tuple[Question, ...] = ()
    retired: tuple[Question, ...] = ()  # marked only on worksheets that still hold them
    path: Path | None = None
    staff: bool = False  # whether graded keys are present
    secret: str = ""
    term: str = ""
    reference: Path | None = None
    changed: tuple[str, ...] = ()  # ids that today's course asks otherwise than this edition
    # From the students' copy, by question id: each variant's `known_values`.
    tables: Mapping[str, Sequence[Sequence[Table]]] = field(default_factory=dict, compare=False)
    _cases: dict[tuple[str, int], Case] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def __len__(self) -> int:
        return len(self.questions)

    def named(self, question_id: str) -> Question:
        """The question with this id. Raises `KeyError`."""
        return {q.id: q for q in (*self.questions, *self.retired)}[question_id]

    def case(self, question: Question, variant: int) -> Case:
        if (question.id, variant) not in self._cases:
            shown = question.shown_values()[variant]
            tables = self.tables.get(question.id)
            self._cases[question.id, variant] = Case(
                question=question.posed(variant),
                variant=variant,
                values=question.all_values()[variant],
                name=digest(msgspec.json.encode(shown).decode())[:12] if shown else "",
                reference=self.reference,
                tables=list(tables[variant]) if tables else [],
            )
        return self._cases[question.id, variant]
