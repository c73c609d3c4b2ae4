"""Questions, and how an answer reads, as data for pages."""

from msgspec import Struct

from grader.questions.marks import check_length, is_blank
from grader.questions.model import Input, MarkerGuide, OptionView, Questions, Table
from grader.questions.outcome import Unreadable
from grader.questions.responses import responses
from grader.results import Criterion, Kind, Line


class QuestionView(Struct, frozen=True, kw_only=True):
    id: str
    title: str  # authored
    type: str
    kind: Kind
    practice: bool
    points: float
    prompt: str  # authored, with the parameters filled in
    instructions: str  # Markdown: the symbols, and the form that the answer must take
    options: tuple[OptionView, ...]
    input: Input
    variant: int
    variants: int  # how many there are
    hints: tuple[str, ...]  # authored, to be shown one at a time
    # The rest is for the staff only.
    rubric: tuple[Criterion, ...]
    shows: str
    model_answer: str


class Reading(Struct, frozen=True, kw_only=True):
    """How the grader reads an answer. It says nothing of whether that is right."""

    lines: tuple[Line, ...] = ()
    problem: str = ""  # why it cannot be marked as it stands
    span: tuple[int, int] | None = None  # where, if that is one place in the text
    blank: bool = False
    chosen: tuple[str, ...] = ()  # labels of options or steps
    table: Table = ()
    markdown: str = ""  # an answer that is all prose; a student's text


def view(
    questions: Questions, question_id: str, variant: int = 0, *, staff: bool = False
) -> QuestionView:
    """One variant of a question. Only with `staff` does it hold a key or a rubric."""
    authored = questions.named(question_id)
    question = questions.case(authored, variant).question
    keyed = staff and (questions.staff or question.practice)
    guide = question.guide() if keyed else MarkerGuide()
    return QuestionView(
        id=question.id,
        title=question.title,
        type=question.type,
        kind=question.kind,
        practice=question.practice,
        points=question.worth,
        prompt=question.prompt.strip(),
        instructions=question.instructions(),
        options=question.offered(keyed=keyed),
        input=question.input(),
        variant=variant,
        variants=authored.variant_count,
        hints=tuple(hint.strip() for hint in question.hints),
        rubric=guide.rubric,
        shows=guide.shows,
        model_answer=guide.model_answer,
    )


def views(
    questions: Questions,
    student: str | None = None,
    *,
    staff: bool = False,
    worksheet: str | None = None,
) -> tuple[QuestionView, ...]:
    """The questions as `worksheet` asks them, or else as they are drawn for `student`."""
    cases = [response.case for response in responses(questions, worksheet or "", student)[0]]
    return tuple(view(questions, case.question.id, case.variant, staff=staff) for case in cases)


def preview(questions: Questions, question_id: str, text: str, variant: int = 0) -> Reading:
    """How `text` reads as an answer. The question is stripped of its key first."""
    case = questions.case(questions.named(question_id), variant)
    answer = text.strip()
    if is_blank(answer):
        return Reading(blank=True)
    try:
        check_length(case, answer)
        read = case.question.without_key().read(answer)
    except Unreadable as error:
        shift = len(text) - len(text.lstrip())
        return Reading(
            lines=error.lines or (Line(answer[:1000], "", "unreadable", str(error)),),
            problem=str(error),
            span=(error.span[0] + shift, error.span[1] + shift) if error.span else None,
        )
    return Reading(lines=read.lines, chosen=read.chosen, table=read.table, markdown=read.markdown)
