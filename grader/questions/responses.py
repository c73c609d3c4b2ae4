"""Works out, for each question, what a worksheet asked and what the student wrote."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from grader.questions.boxes import BoxText, additions, locate, read_answers, skeleton
from grader.questions.model import FORMAT, NUMBER, Case, Question, Questions
from grader.questions.variants import DEFAULT, recorded_variant, variant_of
from grader.questions.worksheet import case_for, header_of, section, term_tag

ABSENT = "This question is not on the worksheet that was handed in."
_OTHER_TERM = "This worksheet is from another term."
_OTHER_LETTERS = "The options on this worksheet have other letters than the course's."
_OTHER_NUMBERS = "The numbers on this worksheet are not the course's."


class Response(Struct, frozen=True, kw_only=True):
    """One question on one worksheet."""

    case: Case  # the variant that it was likeliest asked in
    box: BoxText
    others: tuple[Case, ...] = ()  # further variants that the worksheet points to
    doubt: str = ""  # why the key may not fit what was asked
    absent: bool = False


def answers_in(questions: Questions, worksheet: str) -> dict[str, str]:
    """The text that is marked as the answer to each question; empty where there is none."""
    found, _ = responses(questions, worksheet, None)
    return {one.case.question.id: "" if one.absent else one.box.text for one in found}


def responses(
    questions: Questions, worksheet: str, student: str | None
) -> tuple[list[Response], list[str]]:
    """A response for each question, and warnings that follow the worksheet's name."""
    asked = _asked(questions, worksheet)
    boxes, strangers = locate(worksheet, {question.id: question.title for question in asked})
    header = header_of(worksheet)
    other_term = header is not None and header.term != term_tag(questions.term)
    warnings = list(_warnings(questions, worksheet, boxes, strangers))
    shapeless = not any(box.placed for box in boxes.values())
    # Whatever may be a lost answer, so that a person can see it.
    stray = worksheet.strip() if shapeless else "\n\n".join(strangers.values())
    code = recorded_variant(worksheet)
    found = []
    for number, question in enumerate(asked, start=1):
        box = boxes[question.id]
        case, *others = _cases(questions, question, box, worksheet, code, student)
        if question.variant_count > 1 and (box.text or box.section):
            if code is None:
                warnings.append(": its `Variant:` line is missing or altered.")
            elif case is not case_for(questions, question, code):
                warnings.append(f": the numbers in `{question.id}` are not those of its variant.")
        if case.question.input().form == "prose":
            box = replace(box, text=box.verbatim)
        # A box of another name, under the same title, may be that of a question since replaced.
        replaced = box.foreign and not _holds(box.section, case.body)
        missing = bool(worksheet.strip()) and not (box.placed or box.section or shapeless)
        if box.section and not box.text and not replaced:
            box = replace(box, elsewhere=additions(box.section, section(case, number)))
        elif not (box.placed or box.section):
            box = replace(box, elsewhere=stray)
        if box.recovered and not replaced:
            warnings.append(f": the answer to `{question.id}` is not in a box of that name.")
        doubt = _OTHER_TERM if other_term else _doubt(case, box.section)
        if doubt:
            warnings.append(f": {doubt[0].lower()}{doubt[1:]}")
        absent = missing or replaced
        found.append(Response(case=case, box=box, others=tuple(others), doubt=doubt, absent=absent))
    return found, list(dict.fromkeys(warnings))


def _asked(questions: Questions, worksheet: str) -> list[Question]:
    """The questions, with a retired one in its successor's place where the worksheet is older."""
    labels = read_answers(worksheet) if questions.retired else {}
    older = {old.replaced_by: old for old in questions.retired if old.id in labels}
    return [q if q.id in labels else older.get(q.id, q) for q in questions.questions]


def _warnings(
    questions: Questions, worksheet: str, boxes: Mapping[str, BoxText], strangers: Mapping[str, str]
) -> Iterator[str]:
    for label in list(strangers)[:5]:
        yield f": the box `{label[:60]}` belongs to no question, so it was not marked."
    header = header_of(worksheet)
    if header and header.format > FORMAT:
        yield f" is in format {header.format}, from a newer mlgrade. Upgrade this one."
    if header and header.topic != questions.topic:
        yield f" holds the worksheet of another topic, `{header.topic[:60]}`."
    absent = [name for name, box in boxes.items() if not box.placed]
    if absent and worksheet.strip():
        yield f" has no answer box for {', '.join(absent)}."


def _cases(
    questions: Questions,
    question: Question,
    box: BoxText,
    worksheet: str,
    code: str | None,
    student: str | None,
) -> list[Case]:
    """The variants that the student may have been answering, likeliest first."""
    if question.variant_count == 1:
        return [questions.case(question, 0)]
    # An LMS knows students by other ids than they gave `grade init`, so any valid code is theirs.
    codes = [code] if code else [variant_of(student), DEFAULT]
    likely = list(dict.fromkeys(case_for(questions, question, code) for code in codes))
    if not box.text and not box.section:
        return likely[:1]
    printed = _printed(questions, question, box.section or worksheet, likely)
    return list(dict.fromkeys([printed, *likely[: bool(code)]])) if printed else likely


def _printed(
    questions: Questions, question: Question, shown: str, likely: Sequence[Case]
) -> Case | None:
    """The variant whose text stands on the worksheet, if there is one."""
    if likely[0].body in shown:
        return likely[0]
    every = [*likely, *(questions.case(question, n) for n in range(question.variant_count))]
    if exact := next((case for case in every if case.body in shown), None):
        return exact
    letters = _signed_skeleton(shown)
    whole = (case for case in every if _authored_skeleton(case.body) in letters)
    by_prompt = (case for case in every if _authored_skeleton(case.question.prompt) in letters)
    return next(whole, None) or next(by_prompt, None)


def _doubt(case: Case, shown: str) -> str:
    """How the question on a worksheet differs from the course's in more than wording."""
    if not shown or case.body in shown:
        return ""
    if case.question.is_relettered(shown):
        return _OTHER_LETTERS
    prompt = case.question.prompt
    same_words = skeleton(NUMBER.sub("", prompt)) in skeleton(NUMBER.sub("", shown))
    same_numbers = _authored_skeleton(prompt) in _signed_skeleton(shown)
    return _OTHER_NUMBERS if same_words and not same_numbers else ""


def _holds(shown: str, body: str) -> bool:
    return skeleton(body) in skeleton(shown)


def _signed_skeleton(text: str) -> str:
    """A skeleton that keeps what tells numbers apart."""
    pieces = NUMBER.split(text.replace("\\", "").replace("−", "-"))
    return "".join(f"#{piece}#" if n % 2 else skeleton(piece) for n, piece in enumerate(pieces))


_authored_skeleton = lru_cache(maxsize=4096)(_signed_skeleton)
