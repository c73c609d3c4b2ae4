"""Marks a worksheet: finds each answer, has it judged, and decides what may be said of it."""

import re
from dataclasses import replace

from grader.course import Topic
from grader.questions import choices, numeric
from grader.questions.boxes import Written, additions, locate, skeleton
from grader.questions.model import (
    FORMAT,
    Derivation,
    Formula,
    Mistake,
    Numeric,
    Option,
    Question,
    Questions,
    Step,
    TrueFalse,
)
from grader.questions.outcome import Outcome, Unreadable, digest
from grader.questions.variants import (
    DEFAULT,
    PLACEHOLDER,
    all_values,
    drawn,
    recorded_variant,
    substitute,
    variant_of,
)
from grader.questions.worksheet import prompt_of, section
from grader.results import Item, Line

LONGEST_ANSWER = 20_000
_HEADER = re.compile(r"mlgrade worksheet, format (\d{1,6}), topic (\w+)")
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
    text = worksheet or ""
    name = topic.worksheet.name
    found, strangers = locate(text, {q.id: q.title for q in questions.questions})
    warnings = [
        f"{name}: the box `{label[:60]}` belongs to no question, so it was not marked."
        for label in strangers[:5]
    ]
    header = _HEADER.search(text)
    if header and int(header[1]) > FORMAT:
        warnings.append(f"{name} is in format {header[1]}, from a newer mlgrade. Upgrade this one.")
    if header and header[2] != topic.id:
        warnings.append(f"{name} holds the worksheet of another topic, `{header[2][:60]}`.")
    absent = [q.id for q in questions.questions if not found[q.id].placed and text.strip()]
    if absent:
        warnings.append(f"{name} has no answer box for {', '.join(absent)}.")
    lost = bool(strangers) or len(absent) == len(questions)
    items = []
    for number, question in enumerate(questions.questions, start=1):
        written = found[question.id]
        variants, notes = _variants(questions, question, written, text, student)
        warnings += [f"{name}: {note}" for note in notes]
        written = _with_additions(written, section(question, number, variants[0]), lost)
        if written.recovered:
            warnings.append(f"{name}: the answer to `{question.id}` is not in a box of that name.")
        items.append(_item(questions, question, written, variants, graded=graded))
    return tuple(items), tuple(dict.fromkeys(warnings))


def _item(
    questions: Questions, question: Question, written: Written, variants: list[int], *, graded: bool
) -> Item:
    """One question's item, under whichever of the `variants` serves the student best."""
    judged = question.practice or graded
    variant, explanation = variants[0], ""
    try:
        if judged and not (question.practice or questions.staff):
            raise LookupError("this is a student's copy of the course, which has no graded keys")
        outcomes = {n: _outcome(questions, question, written, n, judged) for n in variants}
        variant = max(outcomes, key=lambda n: outcomes[n].credit)
        outcome = outcomes[variant]
        # A practice question's explanation gives its key away, so it waits for an attempt.
        if judged and not (question.practice and outcome.status == "not_started"):
            explanation = _explanation(questions, question, variant, outcome)
    except Exception as error:
        message = f"Marking this question failed: {type(error).__name__}: {error}"
        outcome = Outcome(status="grader_error", message=message)
    worth = question.worth if graded else 0.0
    mistake = outcome.mistake
    grouped = judged and outcome.identity and outcome.status != "grader_error"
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
        mistake_title=_title(question, mistake) if mistake else "",
        hint=substitute(mistake.feedback.strip(), all_values(question)[variant]) if mistake else "",
        prompt=prompt_of(question, variant),
        answer="\n".join(filter(None, [written.text, written.elsewhere]))[:LONGEST_ANSWER],
        lines=outcome.lines,
        chosen=outcome.chosen,
        explanation=explanation,
        signature=digest(f"{question.id}/{outcome.identity}")[:16] if grouped else "",
    )


def _title(question: Question, mistake: Mistake) -> str:
    """The author's title for a mistake, or else what the student did."""
    if mistake.title:
        return mistake.title
    if isinstance(question, TrueFalse):
        return f"Answered {'false' if question.answer else 'true'}"
    if isinstance(mistake, Option | Step):
        verb = "Chose" if isinstance(mistake, Option) else "Used the step"
        return f"{verb} “{' '.join(mistake.text.split())}”"
    return mistake.id.replace("_", " ").capitalize()


def judge(questions: Questions, question: Question, text: str, variant: int = 0) -> Outcome:
    """The mark for one answer. Raises `Unreadable`."""
    if isinstance(question, Numeric):
        return numeric.judge_value(questions, question, variant, text)
    if isinstance(question, TrueFalse):
        return choices.judge_truth(question, text)
    if isinstance(question, Formula):
        from grader.questions.algebra import judge_formula

        return judge_formula(question, text)
    if isinstance(question, Derivation):
        from grader.questions.derivations import judge_derivation

        return judge_derivation(question, text)
    return choices.judge_letters(question, text)


def _read(question: Question, text: str) -> Outcome:
    """How an answer reads. None of these readers looks at a key."""
    if isinstance(question, Numeric):
        return numeric.read_value(question, text)[0]
    if isinstance(question, TrueFalse):
        return choices.read_truth(text)
    if isinstance(question, Formula):
        from grader.questions.algebra import read_formula

        return read_formula(question, text)[0]
    if isinstance(question, Derivation):
        from grader.questions.derivations import read_derivation

        return read_derivation(question, text)
    return choices.read_letters(question, text)


def _outcome(
    questions: Questions, question: Question, written: Written, variant: int, judged: bool
) -> Outcome:
    text, elsewhere = written.text, written.elsewhere
    final = judged and not question.practice
    as_typed = f"{variant}/{' '.join(text.split())}/{' '.join(elsewhere.split())}"
    blank = len(text) < 200 and _NO_ANSWER.fullmatch(text)
    if blank and not elsewhere:
        return Outcome(status="not_started", message="Not answered.")
    try:
        if blank:
            raise Unreadable("The box is empty.")
        if len(text) > LONGEST_ANSWER:
            raise Unreadable(f"The limit is {LONGEST_ANSWER:,} characters.", wrong=True)
        if judged:
            outcome = judge(questions, question, text, variant)
        else:
            outcome = replace(_read(question, text), message=_READ)
    except Unreadable as error:
        lines = error.lines or (Line(text[:LONGEST_ANSWER], "", "unreadable", str(error)),)
        # What cannot be read may still be right, so it is no zero until a person has seen it.
        review = final and not error.wrong
        outcome = Outcome(
            status="needs_review" if review else "failed",
            message=f"This could not be read. {_REVIEW} {error}" if review else str(error),
            lines=lines if text else (),
            identity=as_typed,
        )
    if elsewhere and not (judged and outcome.status == "passed" and not written.rival):
        return _with_stray_text(outcome, final, judged, as_typed)
    if outcome.status == "needs_review":
        return replace(outcome, credit=0.0, identity=outcome.identity or as_typed)
    return outcome


def _with_stray_text(outcome: Outcome, final: bool, judged: bool, identity: str) -> Outcome:
    problem = "There is more than one answer, or writing outside the box."
    if final:
        message = f"{problem} {_REVIEW}"
        return Outcome(
            status="needs_review", message=message, lines=outcome.lines, identity=identity
        )
    fix = f"{problem} Keep one answer, inside the box."
    if not judged or outcome.status == "passed":
        return replace(outcome, status="failed", credit=0.0, message=fix)
    return replace(outcome, message=f"{outcome.message} {fix}")


def _with_additions(written: Written, original: str, lost: bool) -> Written:
    """An empty box with an answer scribbled on the question, or somewhere unknown, is not blank."""
    if written.text:
        return written
    if written.section:
        return replace(written, elsewhere=additions(written.section, original))
    if lost and not written.placed:
        return replace(written, elsewhere="(It may be somewhere else in the file.)")
    return written


def _explanation(questions: Questions, question: Question, variant: int, outcome: Outcome) -> str:
    values = dict(all_values(question)[variant])
    text = question.explanation.strip()
    if isinstance(question, Numeric) and "answer" in PLACEHOLDER.findall(text):
        # The key may need formulas, which a blank worksheet must not have to load.
        if outcome.status == "not_started":
            return ""
        key = numeric.known_values(questions, question, variant)[0]
        values["answer"] = numeric.typed(key, digits=6)
    if isinstance(question, Derivation):
        text += f"\n\nOne way to write it:\n\n```\n{question.solution.strip()}\n```"
    return substitute(text, values)


def _variants(
    questions: Questions, question: Question, written: Written, worksheet: str, student: str | None
) -> tuple[list[int], list[str]]:
    """The variants that the student may have been answering, likeliest first, and any warnings."""
    if len(all_values(question)) == 1:
        return [0], []
    own = variant_of(student)
    usual = [drawn(questions.topic, question, code) for code in (own, DEFAULT)]
    if not written.text and not written.section:
        return usual[:1], []
    code = recorded_variant(worksheet)
    recorded = [drawn(questions.topic, question, code)] if code else []
    printed = _printed(question, written.section or worksheet, recorded + usual)
    notes = []
    if code is None:
        notes.append("its `Variant:` line is missing or altered.")
    elif student is not None and code not in (own, DEFAULT):
        notes.append(f"variant {code} is not the one drawn for {student}; it was marked as it is.")
    if printed and printed != recorded and (recorded or (student and printed[0] not in usual)):
        notes.append(f"the numbers in `{question.id}` are not those of its variant.")
    trusted = recorded if code in (own, DEFAULT) else recorded + usual
    return list(dict.fromkeys(printed + recorded if printed else trusted)), notes


def _printed(question: Question, shown: str, likely: list[int]) -> list[int]:
    """The variant whose numbers stand in the worksheet's own prompt, if there is one."""
    letters = _signed_skeleton(shown)
    for variant in (*likely, *range(len(all_values(question)))):
        if _signed_skeleton(prompt_of(question, variant)) in letters:
            return [variant]
    return []


def _signed_skeleton(text: str) -> str:
    """A skeleton that keeps what tells numbers apart."""
    pieces = re.split(r"(-?\d+(?:\.\d+)?)", text)
    return "".join(f"#{piece}#" if n % 2 else skeleton(piece) for n, piece in enumerate(pieces))
