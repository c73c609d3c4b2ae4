"""The HTML of the pages, and of the parts that the script swaps into them."""

from collections.abc import Callable, Sequence
from functools import cache
from urllib.parse import quote, unquote

from markupsafe import Markup

from grader.course import Topic, provided_files
from grader.intake import linked_names
from grader.questions import QuestionView, Reading, mark
from grader.reports import (
    check_cards,
    count_items,
    lesson,
    macros,
    notation_guide,
    typeset_lines,
    without_remarks,
    written,
)
from grader.results import Item
from grader.web import media_type
from grader.workbench.files import ATTACHABLE, WorkspaceFiles
from grader.workspace import (
    Checked,
    Workspace,
    code_concerns,
    first_step,
    is_kept_elsewhere,
    linked_files,
    read_hints,
    read_work,
    shown_path,
    topic_statuses,
    works_to_hand_in,
)

_PAGES, _QUESTIONS = "open.html", "open_questions.html"


def home_page(workspace: Workspace) -> str:
    statuses = [one for one in topic_statuses(workspace) if one.state != "absent"]
    begun = [one for one in statuses if one.state in ("in_progress", "unchecked")]
    fresh = [one for one in statuses if one.state == "not_started"]
    up_next = next(iter(begun or fresh), None)
    return _document(workspace, "Topics", macros(_PAGES).home(workspace, statuses, up_next))


def topic_page(files: WorkspaceFiles, topic: Topic) -> str:
    files.forget()  # The watcher may not have seen the last save yet.
    workspace, worksheet = files.workspace, files.worksheet(topic)
    present = workspace.present()
    text = lesson(topic, _linker(files, topic), demote=1)
    following = next(iter(present[present.index(topic) + 1 :]), None)
    names = () if is_kept_elsewhere(workspace, files.work(topic), topic.stub.name) else topic.files
    paths = [shown_path(workspace.folder(topic) / name) for name in names]
    attachable = ",".join(ATTACHABLE)
    body = macros(_PAGES).topic(
        workspace, topic, text.html, paths, worksheet, following, attachable
    )
    return _document(workspace, topic.title, body, topic)


def hand_in_page(files: WorkspaceFiles) -> str:
    """Lists what is blank or unreadable. The script adds what the checks find in the code."""
    workspace = files.workspace
    snapshot = read_work(workspace)
    works = works_to_hand_in(snapshot)
    rows = []
    for work in works:
        topic, worksheet = work.topic, work.files.get(work.topic.worksheet.name)
        student = workspace.settings.student
        items, warnings = mark(
            topic, files.questions(topic), worksheet, student=student, graded=False
        )
        numbered = enumerate(items, start=1)
        lacking = [(n, item) for n, item in numbered if item.hidden and item.status != "passed"]
        lost = [name for name, data in linked_files(workspace, work).items() if data is None]
        rows.append((topic, lacking, lost, [*filter(None, [work.problem]), *warnings]))
    left_out = [work.topic for work in snapshot.works if work not in works]
    notes = [*snapshot.warnings, *snapshot.left_out]
    return _document(workspace, "Hand in", macros(_PAGES).hand_in(workspace, rows, left_out, notes))


def check_parts(checked: Checked) -> dict[str, str]:
    """What a check changes in the pages, by the name of the part that it goes in."""
    page, topic = macros(_PAGES), checked.topic
    code = [item for item in checked.items if item.kind == "code"]
    functions: dict[str, list[Item]] = {}
    for item in code:
        functions.setdefault(item.function or "", []).append(item)
    step = first_step(code)
    # Cards say what went wrong. The list of functions says what is not started.
    tried = [item for item in code if item.status != "not_started" or item.fault == "no_file"]
    cards = Markup(check_cards(topic, tried)) if tried and not checked.work.problem else ""
    warnings = [*filter(None, [checked.work.problem]), *checked.result.warnings]
    # A question's own card reads its box, and cannot see writing that stands beside the box.
    questions = enumerate((item for item in checked.items if item.kind != "code"), start=1)
    warnings += [
        f"Question {number}: {item.message}"
        for number, item in questions
        if item.hidden and item.status == "failed" and not item.unreadable
    ]
    rows = [(name, count_items(items), first_step(items)) for name, items in functions.items()]
    function = step.function if step and not step.failing_callees else None
    return {
        "progress": page.progress(count_items(checked.items)),
        "checks": page.checks(rows, function, cards, warnings),
        "hints": page.code_hints(function, read_hints(topic).get(function or "", ())),
        "concerns": page.code_concerns(list(code_concerns(code))),
    }


def scratch_card(question: QuestionView) -> str:
    """A practice question with other numbers, whose answer is not saved."""
    return str(macros(_QUESTIONS).question(question, 0, "", "", True))


def reading_html(files: WorkspaceFiles, topic: Topic, text: str, reading: Reading) -> str:
    """How an answer reads, with any spot that could not be read marked."""
    parts = macros(_QUESTIONS)
    if reading.blank or (reading.chosen and not reading.problem):
        return ""
    if reading.markdown:
        attached = [
            (name, _file_address(files, topic, name), media_type(name).startswith("image/"))
            for name in linked_names(text)
            if f"attachment:{name}" not in unquote(text)  # a notebook holds it
        ]
        return str(parts.prose_reading(written(reading.markdown), attached, reading.problem))
    if reading.span:
        start, end = reading.span
        return str(parts.marked_spot(text[:start], text[start:end], text[end:], reading.problem))
    told = any(line.message and line.message in reading.problem for line in reading.lines)
    lines = Markup(typeset_lines(reading.lines)) if reading.lines else ""
    return str(parts.reading(lines, "" if told else reading.problem))


def verdict_parts(item: Item) -> dict[str, str]:
    """A practice answer's badge, feedback and, if it has several, marked lines."""
    parts = macros(_QUESTIONS)
    found = {}
    if item.kind == "derivation" and item.lines:
        found["reading"] = parts.reading(Markup(typeset_lines(item.lines)), "")
        item = without_remarks(item)
    return found | {"status": parts.status(item), "verdict": parts.verdict(item)}


def _document(workspace: Workspace, title: str, body: str, topic: Topic | None = None) -> str:
    return str(macros(_PAGES).document(workspace.course.title, title, topic, body, _guide()))


@cache
def _guide() -> Markup:
    return notation_guide(demote=1).html


def _linker(files: WorkspaceFiles, topic: Topic) -> Callable[[str], str | None]:
    """Sends a lesson's links to this page's own parts, and to the other topics' pages."""
    present: Sequence[Topic] = files.workspace.present()
    addresses = {f"../{other.id}/{other.lesson.name}": f"/topics/{other.id}" for other in present}
    addresses |= {name: f"/topics/{topic.id}/given/{quote(name)}" for name in provided_files(topic)}
    addresses |= {topic.stub.name: "#code", topic.worksheet.name: "#questions"}
    return lambda link: addresses.get(link.partition("#")[0]) or _file_address(files, topic, link)


def _file_address(files: WorkspaceFiles, topic: Topic, name: str) -> str | None:
    return f"/topics/{topic.id}/files/{quote(name)}" if files.attachment(topic, name) else None
