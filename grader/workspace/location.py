"""Finds the workspace, its course and the topic in hand, from a folder."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.course import Course, Topic, find_course, load_course
from grader.errors import InputError
from grader.text import read_text
from grader.workspace.state import FOLDER, SETTINGS, WorkspaceSettings, load_settings

PLUGIN = "grader.checks.plugin"


class Workspace(Struct, frozen=True):
    root: Path
    course: Course
    settings: WorkspaceSettings
    managed: bool  # made by `grade init` or `grade release`, and not just a folder with work in it
    here: Topic | None  # the topic whose folder it was opened from
    named: bool = False  # whether the user gave the folder

    @property
    def notes(self) -> Path:
        """The folder for progress, hints seen and backups."""
        return (staff_course_around(self.root) or self.root) / FOLDER

    def folder(self, topic: Topic) -> Path:
        """Where the topic's files are, or would go."""
        own = self.root / topic.id
        loose = not self.managed and not own.is_dir()
        return self.root if loose and (topic is self.here or _holds(self.root, topic)) else own

    def present(self) -> tuple[Topic, ...]:
        return tuple(
            topic
            for topic in self.course.topics
            if (self.root / topic.id).is_dir() or _holds(self.root, topic)
        )

    def chosen(self, topic_ids: Sequence[str]) -> tuple[Topic, ...]:
        """The named topics, else the one in hand. Empty means all that there are."""
        if topic_ids:
            return self.course.select([name.rstrip("/\\") for name in topic_ids])
        return (self.here,) if self.here else ()

    def strangers(self) -> list[str]:
        """Topics' folders that the course does not know, as after installing another bundle."""
        known = {topic.id for topic in self.course.topics}
        folders = (path.parent for path in self.root.glob("*/test_public.py"))
        return sorted(
            folder.name
            for folder in folders
            if folder.name not in known and (folder / f"{folder.name}.py").is_file()
        )


def open_workspace(folder: Path | None, course_folder: Path | None) -> Workspace:
    """The workspace at or above `folder`. Failing that, the folder itself stands for one."""
    start = (folder or Path.cwd()).resolve()
    if not start.is_dir():
        problem = "is not a folder" if start.exists() else "no such folder"
        raise InputError(f"{problem}. Give your workspace, or one topic's folder in it.", folder)
    root = root_around(start)
    settings = load_settings(root) if root else WorkspaceSettings()
    course = course_of(settings, course_folder)
    inside = start.relative_to(root).parts[:1] if root else (start.name,)
    here = next((topic for topic in course.topics if (topic.id,) == inside), None)
    if root:
        return Workspace(root, course, settings, True, here)
    if (start / "course.toml").is_file() and (start / "exercises").is_dir():
        start /= "exercises"
    return Workspace(start, course, settings, False, here, named=folder is not None)


def root_around(folder: Path) -> Path | None:
    for place in (folder, *folder.parents):
        if (place / SETTINGS).is_file():
            return place
        if (place / "course.toml").is_file():
            break
        # Copying a workspace's visible files leaves its settings behind.
        if (place / "pytest.ini").is_file() and PLUGIN in read_text(place / "pytest.ini"):
            return place
    return None


def course_of(settings: WorkspaceSettings, course_folder: Path | None) -> Course:
    if course_folder is None and settings.course:
        remembered, here = Path(settings.course), Path.cwd()
        nearer = any((place / "course.toml").is_file() for place in (here, *here.parents))
        if (remembered / "course.toml").is_file() and (settings.pinned or not nearer):
            return load_course(remembered)
    return find_course(course_folder)


def staff_course_around(path: Path) -> Path | None:
    """The course whose own exercises or solutions `path` lies in, if any."""
    path = path.resolve()
    for place in (path, *path.parents):
        if place.name in ("exercises", "solutions") and (place.parent / "course.toml").is_file():
            return place.parent
    return None


def refuse_course_files(path: Path, fix: str) -> None:
    if staff_course_around(path):
        raise InputError(f"is among the course's own files, which stay as they are. {fix}", path)


def _holds(folder: Path, topic: Topic) -> bool:
    return any((folder / f"{topic.id}{suffix}").is_file() for suffix in (".py", ".md", ".ipynb"))
