"""An output folder stands for one assignment. This finds its gradebook, and takes turns in it."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.course import Course, find_course, load_course
from grader.course.loading import nearest_course
from grader.errors import GraderError, InputError
from grader.gradebook import Book, open_book
from grader.gradebook.sheets import reread_sheets
from grader.text import read_text, write_text

GRADEBOOK = "gradebook.sqlite"
LINK = "gradebook-link.json"
HOUSEKEEPING = ".mlgrade"  # locks, and what was last written; safe to delete

Say = Callable[[str], None]


class Link(Struct, frozen=True):
    """Left in a folder whose gradebook is elsewhere."""

    gradebook: str  # from the folder, so that a whole course can be moved
    assignment: str
    format: int = 1


class Assignment(Struct, frozen=True):
    out: Path
    book: Book
    say: Say

    @property
    def cache(self) -> Path:
        return self.out / "cache.sqlite"

    def course(self, folder: Path | None = None, *, grading: bool = False) -> Course:
        """The course that was named, else the one last used here.

        For `grading`, the course that the working folder lies in comes before the last one.
        """
        last = self.book.last_run().course
        nearby = grading and nearest_course()
        if folder is None and not nearby and last and (Path(last) / "course.toml").is_file():
            return load_course(Path(last))
        return find_course(folder)

    @contextmanager
    def turn(self, job: str) -> Iterator[None]:
        """Wait until no other command is doing `job` here. A killed one holds nobody up."""
        path = self.out / HOUSEKEEPING / f"{job}.lock"
        path.parent.mkdir(exist_ok=True)
        # SQLite's lock is the one that every system and most network drives honour.
        with closing(sqlite3.connect(path, timeout=0.5, isolation_level=None)) as lock:
            if not _acquire(lock, path):
                self.say(f"Waiting for another command that is {job} in {self.out}.")
                while not _acquire(lock, path):
                    pass
            yield


def _acquire(lock: sqlite3.Connection, path: Path) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname != "SQLITE_BUSY":
            raise GraderError(f"{path}: {error}. Delete this file, and try again.") from error
        return False
    return True


@contextmanager
def open_assignment(
    out: Path,
    gradebook: Path | None = None,
    *,
    create: bool = False,
    reread: bool = True,
    say: Say = lambda line: None,
) -> Iterator[Assignment]:
    """`reread` takes in any edits to the roster's and the extensions' files."""
    if out.exists() and not out.is_dir():
        raise InputError("this is a file. Name the folder that holds the results.", out)
    path, key = _locate(out, gradebook)
    if not path.exists() and (not create or (out / LINK).exists()):
        if path == out / GRADEBOOK:
            raise InputError("there is no gradebook here. Name the --out of `grade run`.", out)
        raise InputError("no such gradebook. Say where it is now with --gradebook.", path)
    if create:
        for folder in (out, path.parent):
            _make(folder)
    with open_book(path, key, create=create) as book:
        _make(out)
        if path != out / GRADEBOOK:
            link = Link(_relative(path, out), key)
            write_text(out / LINK, msgspec.json.encode(link).decode())
        with book.changing():
            if not (settings := book.settings()).name:
                book.save_settings(replace(settings, name=out.resolve().name))
        for sheet in reread_sheets(book) if reread else ():
            say(f"{sheet.name} has changed, and was read again.")
        yield Assignment(out, book, say)


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"this folder cannot be made ({error.strerror}).", folder) from error


def _locate(out: Path, named: Path | None) -> tuple[Path, str]:
    """The gradebook, and its key for this assignment: the way from it to the folder."""
    known, key = out / GRADEBOOK, "."
    if (out / LINK).is_file():
        try:
            link = msgspec.json.decode(read_text(out / LINK), type=Link)
        except msgspec.DecodeError as error:
            raise InputError("is damaged. Delete it, and give --gradebook.", out / LINK) from error
        known, key = (out / link.gradebook).resolve(), link.assignment
    if named is None or named.resolve() == known.resolve():
        return known, key
    if known.exists():
        raise InputError(
            f"this folder's marks are in {known}. Leave --gradebook out, or use a new folder.", out
        )
    return named, key if (out / LINK).is_file() else _relative(out, named.resolve().parent)


def _relative(path: Path, start: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), start.resolve())).as_posix()
    except ValueError:  # another drive, on Windows
        return path.resolve().as_posix()
