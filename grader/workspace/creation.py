"""Writes a workspace and resets its files. Neither ever loses a student's work."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from grader.atomic import replacing
from grader.course import Topic
from grader.errors import InputError
from grader.locations import PACKAGED_COURSE
from grader.text import decode, write_text
from grader.workspace.handouts import blank_worksheet, common_handout, topic_handout
from grader.workspace.location import Workspace, course_of, refuse_course_files, root_around
from grader.workspace.notebooks import notebook_name
from grader.workspace.state import SETTINGS, as_json, fingerprint, load_settings


class InitChanges(Struct):
    """What `initialise` did. Files are named from the workspace's root."""

    workspace: Workspace
    added: list[Topic] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # in topics that were there already
    outdated: list[str] = field(default_factory=list)  # kept, though a new handout would differ


def initialise(
    folder: Path,
    course_folder: Path | None,
    topic_ids: Sequence[str],
    student: str | None,
    *,
    notebooks: bool = False,
) -> InitChanges:
    """Write what is missing, and renew what is still just as it was handed out.

    A workspace that was once given notebooks gets one for each later topic too.
    """
    root = _root(folder)
    before = load_settings(root)
    course = course_of(before, course_folder)
    topics = course.select(topic_ids)
    student = valid_student(student) if student is not None else before.student
    settings = replace(
        before,
        student=student,
        course=None if course.root == PACKAGED_COURSE and not course_folder else str(course.root),
        pinned=course_folder is not None or (before.pinned and before.course == str(course.root)),
    )
    workspace = Workspace(root, course, settings, managed=True, here=None)
    present = workspace.present()
    held = {topic.id for topic in (*present, *topics)}
    had_notebooks = any(name.endswith(".ipynb") for name in before.handed_out)
    files = common_handout(course)
    for topic in course.topics:
        if topic in topics or (topic in present and student != before.student):
            refuse_course_files(root / topic.id, "Choose another folder.")
            if (root / topic.id).is_file():
                raise InputError("is in the way of the topic's folder. Rename it.", root / topic.id)
            notebook = _has_notebook(workspace, topic) if topic in present else had_notebooks
            wanted = notebook or (notebooks and topic in topics)
            files |= topic_handout(topic, student, held, notebook=wanted)
        elif topic in present and (root / (lesson := f"{topic.id}/{topic.lesson.name}")).is_file():
            files[lesson] = topic_handout(topic, student, held)[lesson]  # its links may now work

    changes = InitChanges(workspace, added=[topic for topic in topics if topic not in present])
    blanks = {
        f"{topic.id}/{topic.worksheet.name}": fingerprint(blank_worksheet(topic, None))
        for topic in present
    }
    handed_out = dict(before.handed_out)
    for name, content in files.items():
        path, new = root / name, content_fingerprint(content)
        found = content_fingerprint(path.read_bytes()) if path.is_file() else None
        absent = found is None and not path.exists() and not path.is_symlink()
        if absent or (found and found != new and found in (handed_out.get(name), blanks.get(name))):
            _write(path, content)
            if any(name.startswith(f"{topic.id}/") for topic in present):
                changes.written.append(name)
        elif found != new and handed_out.get(name) != new:
            if name in handed_out and name != "pytest.ini":
                changes.outdated.append(name)
            continue
        handed_out[name] = new
    settings = replace(settings, handed_out=handed_out)
    write_text(root / SETTINGS, as_json(settings))
    changes.workspace = Workspace(root, course, settings, managed=True, here=None)
    return changes


def reset(workspace: Workspace, topic: Topic, names: Sequence[str]) -> dict[Path, Path | None]:
    """Put back these files of the topic, or all. Gives those that changed, with their backups."""
    folder = workspace.folder(topic)
    refuse_course_files(folder, "`grade reset` is for a workspace, which `grade init DIR` makes.")
    if topic not in workspace.present():
        raise InputError(f"has no `{topic.id}`. {how_to_add(topic)}", workspace.root)
    held = {one.id for one in workspace.present()}
    notebook = _has_notebook(workspace, topic) or notebook_name(topic) in names
    handout = topic_handout(topic, workspace.settings.student, held, notebook=notebook)
    files = {
        name: content
        for name, content in handout.items()
        if not names or name.partition("/")[2] in names
    }
    for name in files:
        refuse_course_files(folder / name.partition("/")[2], "Replace the link with a file.")
    backups = _unused(workspace.notes / "backups" / f"{datetime.now():%Y-%m-%d-%H%M%S}")
    changed: dict[Path, Path | None] = {}
    for name, content in files.items():
        path = folder / name.partition("/")[2]
        old = path.read_bytes() if path.exists() else None
        if old != content:
            if old is not None:
                _write(backups / name, old)
            _write(path, content)
            changed[path] = None if old is None else backups / name
    if workspace.managed:
        _record(workspace, files)
    return changed


def valid_student(student: str) -> str:
    if not student.strip() or not student.isprintable():
        raise InputError("--student needs your id, as your instructor knows it.")
    return student.strip()


def how_to_add(topic: Topic) -> str:
    return f"Add it with `grade init . --topic {topic.id}` in your workspace."


def content_fingerprint(content: bytes) -> str:
    return fingerprint(decode(content))


def _has_notebook(workspace: Workspace, topic: Topic) -> bool:
    """Whether the topic has a notebook that was handed out, rather than none or the student's."""
    name = f"{topic.id}/{notebook_name(topic)}"
    return name in workspace.settings.handed_out and (workspace.root / name).is_file()


def _root(folder: Path) -> Path:
    root = folder.resolve()
    if root.exists() and not root.is_dir():
        raise InputError("is a file. Give a folder for the workspace.", folder)
    refuse_course_files(root, "Choose a folder outside them.")
    if (root / "course.toml").is_file():
        raise InputError("holds a course. Give the workspace a folder of its own.", folder)
    outer = root_around(root)
    if outer and outer != root and (root / "test_public.py").is_file():
        return outer  # `grade init .` in a topic's folder
    if outer and outer != root:
        fix = "Give that folder to add topics to it, or choose one outside it."
        raise InputError(f"is inside the workspace {outer}. {fix}", folder)
    return root


def _record(workspace: Workspace, files: Mapping[str, bytes]) -> None:
    settings = workspace.settings
    given = {name: content_fingerprint(content) for name, content in files.items()}
    settings = replace(settings, handed_out=settings.handed_out | given)
    write_text(workspace.root / SETTINGS, as_json(settings))


def _unused(path: Path) -> Path:
    names = (path.with_name(f"{path.name}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
