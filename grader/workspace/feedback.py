"""What `grade check` says: the first thing to fix, where each part stands, and what is next."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grader.course import Topic, borrowed_functions
from grader.intake import linked_names
from grader.reports import TO_FIX, missing_file
from grader.results import Item, Line
from grader.workspace.checker import Checked, CheckRun
from grader.workspace.handin import lost_files
from grader.workspace.location import Workspace
from grader.workspace.plain_text import plain, plain_maths
from grader.workspace.progress import first_step, progress_of, topic_after
from grader.workspace.rows import TextRow, Tone, block, counted, listed
from grader.workspace.work import is_kept_elsewhere

_MOST_PRINTED_LINES = 10
_LONGEST_LINE = 300
_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\([^)\n]{0,300}\)")
_MARKS: dict[str, tuple[str, Tone]] = {
    "passed": ("✓", "good"),
    "not_started": ("·", "quiet"),
    "blocked": ("·", "quiet"),
    "needs_review": ("?", "warning"),
    "grader_error": ("!", "warning"),
}
_WRONG: tuple[str, Tone] = "✗", "bad"
_LINE_NOTES: dict[str, tuple[str, Tone]] = {
    "sound": ("", "good"),
    "broken": ("  ← broken step", "bad"),
    "unreadable": ("  ← unreadable", "bad"),
    "undecided": ("  ← undecided", "warning"),
    "ignored": ("  ← ignored", "quiet"),
}


def feedback_rows(outcome: CheckRun, *, verbose: bool = False) -> list[TextRow]:
    workspace, checked = outcome.workspace, outcome.checked
    lead = min(checked, key=_urgency)
    first = None if lead.work.problem else first_step(lead.items)
    missing = {
        workspace.folder(one.topic) / name: item
        for one in checked
        for item in one.items
        if (name := missing_file(item)) and not one.work.problem
    }
    sections = [[TextRow(shown_path(path), "bad", label="Missing:") for path in missing]]
    sections.append(list(_lead(workspace, lead, first)))
    if verbose or len(checked) == 1:
        sections += [list(_topic(one, first, verbose)) for one in checked]
    else:
        sections.append(list(_overview(checked)))
    if outcome.unstarted:
        names = listed(topic.id for topic in outcome.unstarted)
        sections.append([TextRow(f"Not started: {names}.", "quiet")])
    told = first.message if first else None
    warnings = [text for text in dict.fromkeys(outcome.result.warnings) if text != told]
    warnings += [
        f"{one.topic.id}: {lost}." for one in checked for lost in lost_files(workspace, one.work)
    ]
    sections.append([row for text in warnings for row in block(text, "warning", 0, "Warning:")])
    step = _restore(next(iter(missing.values()))) if missing else _next(outcome, lead, first)
    sections.append([TextRow(step, "strong", label="Next:")])
    return [row for section in sections if section for row in (TextRow(), *section)][1:]


def shown_path(path: Path) -> str:
    """The path relative to the working folder, or absolute if that is two or more folders up."""
    with suppress(ValueError):  # on another drive
        relative = os.path.relpath(path)
        if relative.count("..") <= 1:
            return relative
    return str(path)


def lesson_of(workspace: Workspace, topic: Topic) -> str:
    lesson = workspace.folder(topic) / topic.lesson.name
    return shown_path(lesson) if lesson.is_file() else f"the lesson on {topic.id}"


def _urgency(checked: Checked) -> int:
    if checked.work.problem or any(item.status in TO_FIX for item in checked.items):
        return 0
    return 2 if checked.passed else 1


def _lead(workspace: Workspace, checked: Checked, item: Item | None) -> Iterator[TextRow]:
    if checked.work.problem:
        yield TextRow(f"the files of {checked.topic.id}", "bad", label="Fix first:")
        yield from block(checked.work.problem, indent=2)
    elif item and (cause := _cause_elsewhere(checked, item)):
        name, home = cause
        yield TextRow(f"`{name}` in your code for {home.id}", "bad", label="Fix first:")
        yield TextRow(f"`{item.function}` calls it, and it does not pass its own checks.", indent=2)
    elif item and item.status in TO_FIX:
        subject = "the syntax error" if _is_syntax_error(item) else _name(checked, item)
        yield TextRow(f"{subject} in {_place(workspace, checked, item)}", "bad", label="Fix first:")
        if not _is_syntax_error(item):
            yield TextRow(plain(item.title), "strong", 2)
        yield from _details(item, 2)


def _cause_elsewhere(checked: Checked, item: Item) -> tuple[str, Topic] | None:
    """A failing function of another topic that this item's function calls, with that topic."""
    homes = borrowed_functions(checked.topic) if item.failing_callees else {}
    return next(((name, homes[name]) for name in item.failing_callees if name in homes), None)


def _is_syntax_error(item: Item) -> bool:
    return item.fault == "syntax"


def _details(item: Item, indent: int) -> Iterator[TextRow]:
    """Rows for what the check observed, followed by any hint."""
    yield from _lines(item, indent)
    yield from block(item.message, indent=indent)
    yield from (
        TextRow(line, "quiet", indent, verbatim=True) for line in item.traceback.splitlines()
    )
    if item.output.strip():
        lines = item.output.rstrip().split("\n")
        cut = f", ending with these {_MOST_PRINTED_LINES}" * (len(lines) > _MOST_PRINTED_LINES)
        yield TextRow(f"Your code printed {counted(len(lines), 'line')}{cut}:", indent=indent)
        for line in lines[-_MOST_PRINTED_LINES:]:
            yield TextRow(_cut(line), "quiet", indent + 2, "|", verbatim=True)
    if item.mistake_title:
        yield TextRow(plain(item.mistake_title), "advice", indent, "Likely cause:")
    # A check's advice is about wrong values, and would mislead where the code raised an error.
    if advice := item.hint or ("" if item.traceback else item.advice):
        yield from block(plain(advice), "advice", indent, "Hint:")


def _lines(item: Item, indent: int) -> Iterator[TextRow]:
    if short := _short_reading(item):
        yield TextRow(short, "quiet", indent, "Read as:")
    elif len(item.lines) > 1 or any(line.latex for line in item.lines):
        for number, line in enumerate(item.lines, start=1):
            if line.is_layout:
                continue
            note, tone = _LINE_NOTES.get(line.status, ("", "quiet"))
            if line.status == "ignored" and not line.latex:
                note = "  ← prose"
            yield from block("\n".join(_as_read(line)) + note, tone, indent, f"{number}:")
            if line.message not in item.message:
                yield from block(line.message, "quiet", indent + 3)


def _short_reading(item: Item) -> str:
    readable = len(item.lines) == 1 and item.lines[0].status != "unreadable"
    formulas = _as_read(item.lines[0]) if readable else []
    return ", ".join(item.chosen) or (formulas[0] if len(formulas) == 1 else "")


def _as_read(line: Line) -> list[str]:
    """Each of the line's formulas, or else its text."""
    return [_cut(plain_maths(formula)) for formula in line.formulas] or [_cut(line.text.strip())]


def _extent(answer: str) -> str:
    """What a written answer holds, since nothing in it is read as a formula."""
    names = [f"`{name}`" for name in linked_names(answer)]
    words = counted(len(_PICTURE.sub("", answer).split()), "word")
    return f"{words}, with {listed(names)}" if names else words


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"


def _topic(checked: Checked, first: Item | None, verbose: bool) -> Iterator[TextRow]:
    yield TextRow(f"{plain(checked.topic.title)}: {progress_of(checked)}", "strong")
    if checked.work.problem:
        return
    functions: dict[str, list[Item]] = {}
    for item in checked.items:
        if item.function:
            functions.setdefault(item.function, []).append(item)
    width = max(map(len, functions), default=0)
    for name, items in functions.items():
        yield from _function(name.ljust(width), items, first, verbose)
    questions = [item for item in checked.items if item.kind != "code"]
    for number, item in enumerate(questions, start=1):
        if item.status != "not_started":
            yield from _question(number, item, item is first, verbose)
    blank = [str(n) for n, item in enumerate(questions, start=1) if item.status == "not_started"]
    if blank:
        which = f"Question{'s' * (len(blank) > 1)} {listed(blank, 20)}: not answered"
        none = f"{checked.topic.worksheet.name}: nothing answered"
        yield TextRow(none if len(blank) == len(questions) else which, "quiet", 2, "·")
    if any(item.hidden and item.status == "passed" for item in questions):
        yield TextRow("An answer that is only read here is marked after you submit.", "quiet", 2)
    if checked.topic.figure.is_file() and any(
        i.function and i.status == "passed" for i in checked.items
    ):
        yield TextRow("`grade check --html` or `grade open` shows this topic's figure.", "quiet", 2)


def _function(
    name: str, items: Sequence[Item], first: Item | None, verbose: bool
) -> Iterator[TextRow]:
    worst = first_step(items) or items[0]
    mark, tone = _MARKS.get(worst.status, _WRONG)
    passed = sum(item.status == "passed" for item in items)
    standing = f"{passed}/{counted(len(items), 'check')}"
    if worst.status == "not_started":
        standing = f"{standing}, unfinished" if passed else "not started"
    yield TextRow(f"{name}  {standing}", tone, 2, mark)
    if worst.status in ("blocked", "grader_error"):
        yield from block(f"{worst.message} {plain(worst.blocked_by)}".strip(), "quiet", 6)
    elif worst.failing_callees:
        callees = listed(f"`{callee}`" for callee in worst.failing_callees)
        yield TextRow(f"It calls {callees}, so put that right first.", "quiet", 6)
    for item in items:
        if item.measure and item.status == "passed":
            yield TextRow(item.measure.summary, "quiet", 6)
        if item.status in TO_FIX and not (first and _same_fault(item, first)):
            yield TextRow(plain(item.title), "bad", 6, _WRONG[0])
            if verbose:
                yield from _details(item, 8)


def _same_fault(item: Item, other: Item) -> bool:
    return item is other or (item.line is not None and item.line == other.line)


def _question(number: int, item: Item, is_first: bool, verbose: bool) -> Iterator[TextRow]:
    mark, tone = _MARKS.get(item.status, _WRONG)
    if item.status == "passed" and item.kind == "written":
        then = "for a person to mark" if item.hidden else "to compare with this model answer"
        mark, tone, verdict = "○", "plain", f"{_extent(item.answer)}, {then}"
    elif item.status == "passed" and item.hidden:
        mark, tone, verdict = "○", "plain", f"read as {_short_reading(item) or 'follows'}"
    elif item.unreadable:
        mark, tone, verdict = "?", "warning", "unreadable"
    elif item.status in TO_FIX and item.hidden:
        verdict = "cannot be marked as it stands"
    else:
        verdicts = {"passed": "right", "partial": "partly right", "failed": "not right"}
        verdict = verdicts.get(item.status, "not judged")
    yield TextRow(f"Question {number}, {plain(item.title)}: {verdict}", tone, 2, mark)
    if item.status != "passed":
        yield from () if is_first and item.status in TO_FIX else _details(item, 6)
    elif item.hidden or verbose or item.kind == "written":
        yield from () if item.hidden and _short_reading(item) else _lines(item, 6)
        yield from block(plain(item.explanation), "quiet", 6)


def _overview(checked: Sequence[Checked]) -> Iterator[TextRow]:
    width = max(len(one.topic.id) for one in checked)
    for one in checked:
        mark, tone = (_WRONG, _MARKS["not_started"], _MARKS["passed"])[_urgency(one)]
        standing = str(progress_of(one))
        if any(item.status == "grader_error" for item in one.items):
            mark, tone = _MARKS["grader_error"]
            standing += ", and the grader failed"
        yield TextRow(f"{one.topic.id:{width}}  {one.work.problem or standing}", tone, 0, mark)
    yield TextRow("Add --verbose for each failure, and for how your answers were read.", "quiet")


def _restore(item: Item) -> str:
    fresh = f"grade reset {item.topic} --only {'code' if item.kind == 'code' else 'worksheet'}"
    return f"put {missing_file(item)} back, or get a fresh one with `{fresh}`."


def _next(outcome: CheckRun, lead: Checked, item: Item | None) -> str:
    workspace, topic = outcome.workspace, lead.topic
    if lead.work.problem:
        return "put that right, and check again."
    if item is None:
        finished = [one.topic for one in outcome.checked]
        following = next(iter(outcome.unstarted), None) or topic_after(workspace, finished)
        done = "all of that passes; hidden checks will try harder cases."
        if following is None:
            return f"{done} `grade submit` writes the zip to hand in."
        return f"{done} Go on to {lesson_of(workspace, following)}, or hand in with `grade submit`."
    subject = f"{_name(lead, item)} in {_place(workspace, lead, item)}"
    if item.status == "grader_error":
        return f"the grader failed on {subject}. Check again; if it recurs, tell your instructor."
    if item.status == "needs_review":
        return f"the grader cannot judge {subject}. Try smaller steps, or ask your instructor."
    if cause := _cause_elsewhere(lead, item):
        return f"see what `{cause[0]}` lacks, with `grade check --topic {cause[1].id}`."
    if _is_syntax_error(item):
        return f"fix the syntax error in {_place(workspace, lead, item)}."
    verb = "fix" if item.status in TO_FIX else "write" if item.kind == "code" else "answer"
    if not lead.work.started:
        verb = f"read {lesson_of(workspace, topic)}, then {verb}"
    elif item.kind == "code" and topic.hints.is_file():
        named = "" if Path.cwd() == workspace.folder(topic) else f" {topic.id}"
        return f"{verb} {subject}. Stuck? `grade hint{named}`"
    return f"{verb} {subject}."


def _name(checked: Checked, item: Item) -> str:
    if item.function:
        return f"`{item.function}`"
    return f"question {[one for one in checked.items if one.kind != 'code'].index(item) + 1}"


def _place(workspace: Workspace, checked: Checked, item: Item) -> str:
    """The file and line, as editors and terminals make links of them."""
    name = checked.topic.id + (".py" if item.function else ".md")
    path, text = workspace.folder(checked.topic) / name, checked.work.files.get(name)
    if text is None:
        return shown_path(path)
    if is_kept_elsewhere(workspace, checked.work, name):
        return f"your {'code' if item.function else 'worksheet'} for {checked.topic.id}"
    if item.line:
        return f"{shown_path(path)}:{item.line}"
    start = rf"(def|class) +{item.function}" if item.function else rf"\W*answer +{item.id}"
    lines = enumerate(text.split("\n"), start=1)
    found = [number for number, line in lines if re.match(rf"{start}\b", line)]
    return shown_path(path) + (f":{found[-1]}" if found else "")
