"""Marks a worksheet: has each answer judged, and decides what may be said of it."""

import re
from functools import lru_cache

from msgspec.structs import replace

from grader.course import Topic
from grader.questions.boxes import BoxText
from grader.questions.model import Case, Questions
from grader.questions.outcome import Outcome, Unreadable
from grader.questions.responses import ABSENT, Response, responses
from grader.questions.variants import digest
from grader.results import Item, Line

LONGEST_ANSWER = 20_000
LONGEST_PROSE = 200_000
_NO_ANSWER = re.compile(
    r"[\s?.…_-]*(?:todo|tbd|idk|n/a|skip(?:ped)?|no idea|not sure|(?:i )?do ?n[o'’]?t know)?"
    r"[\s?.…_-]*",
    re.IGNORECASE,
)
_READ = "Your answer was read. It is marked after you submit."
_REVIEW = "Your instructor will look at it; it has not been marked wrong."


def mark(
    topic: Topic, questions: Questions, worksheet: str | None, *, student: str | None, graded: bool
) -> tuple[tuple[Item, ...], tuple[str, ...]]:
    """An item for each question, and warnings about the worksheet as a whole.

    Without `graded`, only practice questions are judged; the others are read, and no more.
    """
    if not questions:
        return (), ()
    found, warnings = responses(questions, worksheet or "", student)
    items = tuple(_item(questions, response, student, graded=graded) for response in found)
    if worksheet is None:
        items = tuple(replace(item, fault="no_file") for item in items)
    return items, tuple(topic.worksheet.name + warning for warning in warnings)


def try_answer(questions: Questions, question_id: str, text: str, variant: int = 0) -> Item:
    """The mark for one answer to a practice question. An answer to a graded one is only read."""
    case = questions.case(questions.named(question_id), variant)
    return _item(questions, Response(case=case, box=BoxText(text.strip())), None, graded=False)


def is_blank(text: str) -> bool:
    return len(text) < 200 and bool(_NO_ANSWER.fullmatch(text))


def check_length(case: Case, text: str) -> None:
    """Raise `Unreadable` for an answer that is past the limit."""
    if len(text) > (limit := _longest(case)):
        raise Unreadable(f"The limit is {limit:,} characters.", wrong=limit == LONGEST_ANSWER)


def _longest(case: Case) -> int:
    return LONGEST_PROSE if case.question.input().form == "prose" else LONGEST_ANSWER


def _item(questions: Questions, response: Response, student: str | None, *, graded: bool) -> Item:
    case, box = response.case, response.box
    question = case.question
    judged = question.practice or graded
    explanation = ""
    try:
        if judged and not (question.practice or questions.staff):
            raise LookupError("this is a student's copy of the course, which has no graded keys")
        outcome = _settled(response, judged)
        answered = outcome.status != "not_started" and not response.absent
        # A practice question's explanation gives its key away, so it waits for an attempt.
        if judged and (answered or not question.practice):
            explanation = question.explained(case, answered=answered)
    except Exception as error:
        message = f"Marking this question failed: {type(error).__name__}: {error}"
        outcome = Outcome(status="grader_error", message=message)
    worth = question.worth if graded else 0.0
    mistake = outcome.mistake
    guide = question.guide()
    return Item(
        topic=questions.topic,
        id=question.id,
        kind=question.kind,
        status=outcome.status,
        score=round(worth * outcome.credit, 6),
        max_score=worth,
        mistake=mistake.id if mistake else None,
        message=outcome.message,
        title=question.title,
        hidden=not question.practice,
        mistake_title=(mistake.title or question.mistake_title(mistake)) if mistake else "",
        hint=mistake.feedback.strip() if mistake else "",
        prompt=question.prompt.strip(),
        answer="\n".join(filter(None, [box.text, box.elsewhere]))[: _longest(case)],
        lines=outcome.lines,
        chosen=outcome.chosen,
        explanation=explanation,
        signature=_signature(response, outcome, student) if judged else "",
        unreadable=outcome.unreadable,
        absent=response.absent,
        route=outcome.route,
        rubric=guide.rubric if graded else (),
        shows=guide.shows if graded else "",
    )


def _signature(response: Response, outcome: Outcome, student: str | None) -> str:
    """The one definition of the same answer: equal only where one decision is right for both."""
    if outcome.status in ("not_started", "grader_error"):
        return ""
    case, box = response.case, response.box
    lines = f"{box.text}\0{box.elsewhere}".split("\n")
    as_typed = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    parts = [case.question.id, outcome.identity or as_typed, "" if response.absent else case.name]
    parts += [box.section] if response.doubt else []
    parts += [student or ""] if outcome.personal else []
    return digest("\0".join(parts))[:16]


def _settled(response: Response, judged: bool) -> Outcome:
    """The outcome, held where the worksheet may not have asked what the key answers."""
    case, box = response.case, response.box
    final = judged and not case.question.practice
    if response.absent:
        # No zero, since it may never have been asked; no marks, since it may have been deleted.
        if final:
            return Outcome(status="needs_review", message=f"{ABSENT} {_REVIEW}")
        return Outcome(status="not_started", message="This question is not on your worksheet.")
    box = replace(box, section="", verbatim="")  # so that the same answer is judged once
    outcome = _outcome(case, box, judged)
    if not final or outcome.status in ("not_started", "needs_review"):
        return outcome
    doubt = response.doubt
    if any(_outcome(other, box, judged).credit > outcome.credit for other in response.others):
        doubt = "This answer fits another variant than the one on the worksheet."
    return outcome.identified("").held(f"{doubt} {_REVIEW}") if doubt else outcome


@lru_cache(maxsize=1024)
def _outcome(case: Case, box: BoxText, judged: bool) -> Outcome:
    question, text = case.question, box.text
    final = judged and not question.practice
    blank = is_blank(text)
    if blank and not box.elsewhere:
        return Outcome(status="not_started", message="Not answered.")
    try:
        if blank:
            raise Unreadable("The box is empty.")
        check_length(case, text)
        if judged:
            outcome = question.judge(text, case)
        else:
            outcome = replace(question.read(text), message=_READ)
    except Unreadable as error:
        lines = error.lines or (Line(text[:LONGEST_ANSWER], "", "unreadable", str(error)),)
        # What cannot be read may still be right, so it is no zero until a person has seen it.
        review = final and not error.wrong
        outcome = Outcome(
            status="needs_review" if review else "failed",
            message=f"This could not be read. {_REVIEW} {error}" if review else str(error),
            lines=lines if text else (),
            unreadable=not error.wrong,
        )
    if box.elsewhere and not (judged and outcome.status == "passed" and not box.rival):
        return _with_stray_text(outcome, final, judged)
    return replace(outcome, credit=0.0) if outcome.status == "needs_review" else outcome


def _with_stray_text(outcome: Outcome, final: bool, judged: bool) -> Outcome:
    problem = "There is more than one answer, or writing outside the box."
    if final:
        message = f"{problem} {_REVIEW}"
        return replace(outcome.held(message), chosen=(), identity="")
    fix = f"{problem} Keep one answer, inside the box."
    if not judged or outcome.status == "passed":
        return replace(outcome, status="failed", credit=0.0, message=fix, unreadable=True)
    return replace(outcome, message=f"{outcome.message} {fix}")
