"""Cache keys: digests of everything that a topic's code marks and answer marks depend on."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.course import Course, Topic, provided_files, staff_files
from grader.grading.tasks import Task
from grader.locations import PACKAGE, files_in

_ENGINE_PARTS = (
    *("checks", "course", "formulas", "grading", "questions", "sandbox"),
    *("results.py", "timer.py"),
)
_UNNAMED = r"autouse|fixture\(.*name=|def (?:pytest|setup|teardown)_"
# In `check_digests`, the entry for a check that is not a top-level function.
OTHER_CHECKS = ""


class TopicDigests(Struct, frozen=True):
    code: str  # all that the checks depend on, but their own two files
    answers: str


@cache
def engine_digest() -> str:
    """The code that decides marks. Two machines that share it grade alike."""
    parts = (PACKAGE / part for part in _ENGINE_PARTS)
    files = (file for part in parts for file in (files_in(part) if part.is_dir() else [part]))
    return _digest_files(files, PACKAGE)


def topic_digests(course: Course, topic: Topic, confine: bool) -> TopicDigests:
    # Rewording the lesson or the hints changes no mark, so it regrades nobody.
    apart = {course.file, topic.public_checks, topic.hidden_checks}
    for each in (topic, *topic.imports):
        apart |= {each.lesson, each.hints, each.figure, each.waivers, *_question_files(each)}
    files = [file for file in staff_files(course, [topic]) if file not in apart]
    provided = list(provided_files(topic))
    settings = (course.seed, course.limits, topic.forbidden, topic.files, provided, confine)
    questions = [file for file in _question_files(topic) if file.is_file()]
    asked = (topic.title, topic.term, topic.edition, _digest_files(questions, course.root))
    engine = engine_digest(), _versions()
    return TopicDigests(
        code=_digest([engine, settings, _digest_files(files, course.root)]),
        answers=_digest([engine, asked]),
    )


def topic_digest(course: Course, topic: Topic, confine: bool) -> str:
    """Changes whenever any mark of the topic might."""
    checks = [file for file in (topic.public_checks, topic.hidden_checks) if file.is_file()]
    return _digest([topic_digests(course, topic, confine), _digest_files(checks, course.root)])


def check_digests(topic: Topic) -> dict[str, str]:
    """By check, in order: a digest of it, the functions that it names and its file's other code."""
    files = [file for file in (topic.public_checks, topic.hidden_checks) if file.is_file()]
    sources = {file.name: file.read_bytes() for file in files}
    digests = {OTHER_CHECKS: _digest(sources)}
    bodies: dict[str, list[ast.stmt]] = {}
    for name, source in sources.items():
        with suppress(SyntaxError, ValueError):  # a worker says what is wrong with it
            bodies[name] = ast.parse(source).body
    public = topic.public_checks
    for name, body in bodies.items():
        imports_public = name != public.name and public.stem.encode() in sources[name]
        code = _code_by_check([*(bodies.get(public.name, []) if imports_public else []), *body])
        own = [node.name for node in body if isinstance(node, ast.FunctionDef)]
        for check in filter(code.__contains__, own):
            digests[check.removeprefix("test_")] = _digest([name, code[check]])[:16]
    return digests


def task_key(digests: TopicDigests, task: Task) -> str:
    files = sorted((name, text.encode(errors="replace")) for name, text in task.files.items())
    course = digests.code if task.part == "code" else digests.answers
    return _digest([course, task.part, task.topic, task.student, files])


def _code_by_check(body: list[ast.stmt]) -> dict[str, list[str]]:
    """For each test function, all the code among these statements that it may depend on."""
    common: list[str] = []
    functions: dict[str, str] = {}
    for statement in body:
        code = ast.unparse(statement)
        # pytest calls an autouse fixture or a hook without any check naming it.
        if isinstance(statement, ast.FunctionDef) and not re.search(_UNNAMED, code):
            functions[statement.name] = functions.get(statement.name, "") + code
        else:
            common.append(code)
    words = {name: set(re.findall(r"\w+", code)) for name, code in functions.items()}
    running = (
        code for code in common if not code.startswith(("from ", "import ")) or " as " in code
    )
    everywhere = set(re.findall(r"\w+", "\n".join(running))) & functions.keys()
    found = {}
    for check in (name for name in functions if name.startswith("test")):
        used = {check, *everywhere}
        while more := {word for name in used for word in words[name] & functions.keys()} - used:
            used |= more
        found[check] = [*common, *(functions[name] for name in sorted(used))]
    return found


def _question_files(topic: Topic) -> list[Path]:
    return [topic.questions, topic.worksheet, topic.exercise / "questions.json"]


@cache
def _versions() -> list[str]:
    """The versions of Python and of every installed library, as students may import any."""
    # The folders' names hold the versions, and listing them is ten times quicker than metadata.
    folders = (Path(entry) for entry in sys.path if entry and Path(entry).is_dir())
    installed = (folder for folder in folders if folder.name.endswith("-packages"))
    return [sys.version, *sorted(p.name for folder in installed for p in folder.glob("*.*-info"))]


def _digest_files(files: Iterable[Path], root: Path) -> str:
    return _digest([(file.relative_to(root).as_posix(), _digest_file(file)) for file in files])


def _digest_file(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value)).hexdigest()
