"""The SQLite file: its schema, its transactions and its failures."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grader.errors import GraderError, InputError

SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"MLGB")
_WAIT_SECONDS = 600

_SCHEMA = """
CREATE TABLE assignment (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
    settings TEXT NOT NULL, last_run TEXT NOT NULL, revision TEXT NOT NULL);
CREATE TABLE download (
    assignment INTEGER NOT NULL REFERENCES assignment, source TEXT NOT NULL,
    notices TEXT NOT NULL, PRIMARY KEY (assignment, source));
CREATE TABLE work (digest TEXT PRIMARY KEY, files TEXT NOT NULL);
CREATE TABLE attempt (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL REFERENCES assignment,
    student TEXT NOT NULL, aliases TEXT NOT NULL, layout TEXT NOT NULL, name TEXT NOT NULL,
    submitted_at TEXT, late INTEGER NOT NULL, serial INTEGER, source TEXT NOT NULL,
    rank INTEGER NOT NULL, notices TEXT NOT NULL, recorded_at TEXT NOT NULL);
CREATE TABLE part (
    attempt INTEGER NOT NULL REFERENCES attempt, topic TEXT NOT NULL,
    work TEXT REFERENCES work, withheld INTEGER NOT NULL,
    marks TEXT, stale INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (attempt, topic));
CREATE TABLE item (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL REFERENCES assignment,
    body TEXT NOT NULL);
CREATE TABLE adjustment (
    assignment INTEGER NOT NULL REFERENCES assignment, number INTEGER NOT NULL,
    body TEXT NOT NULL, undone_at TEXT, PRIMARY KEY (assignment, number));
CREATE TABLE decision (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL REFERENCES assignment,
    body TEXT NOT NULL);
CREATE TABLE move (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL REFERENCES assignment,
    body TEXT NOT NULL)
"""


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a gradebook, making it if the file is absent or empty."""
    if path.is_file() and path.stat().st_size == 1:  # SQLite would take it for empty
        raise InputError(_NOT_A_GRADEBOOK, path)
    try:
        # The default journal keeps a gradebook one file, which can be copied and shared as it is.
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            db.execute("PRAGMA foreign_keys = ON")
            with transaction(db):
                blank = _is_blank(db)
            if blank:
                _create(db)
            _check_version(db, path)
            yield db
    except sqlite3.DatabaseError as error:
        raise _explained(error, path) from error
    except UnicodeEncodeError as error:
        name = ascii(error.object[-200:])
        raise InputError(
            f"{name} is not valid Unicode, so it cannot be kept. Rename it."
        ) from error


@contextmanager
def transaction(db: sqlite3.Connection, *, write: bool = False) -> Iterator[None]:
    """All or nothing. Inside another transaction, it is part of that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


def _is_blank(db: sqlite3.Connection) -> bool:
    return not (
        _pragma(db, "application_id") or db.execute("SELECT 1 FROM sqlite_master").fetchone()
    )


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def _create(db: sqlite3.Connection) -> None:
    with transaction(db, write=True):
        if _is_blank(db):  # unless another command came first
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


_NOT_A_GRADEBOOK = (
    "this is not an mlgrade gradebook, and it was left as it is. "
    "Move it away, or name another file with --gradebook."
)


def _check_version(db: sqlite3.Connection, path: Path) -> None:
    if _pragma(db, "application_id") != APPLICATION_ID:
        raise InputError(_NOT_A_GRADEBOOK, path)
    if (version := _pragma(db, "user_version")) > SCHEMA_VERSION:
        raise InputError(
            f"a newer mlgrade wrote this gradebook (schema {version}; this one reads up to "
            f"{SCHEMA_VERSION}). Upgrade mlgrade. The file was left as it is.",
            path,
        )


def _explained(error: sqlite3.DatabaseError, path: Path) -> Exception:
    name = getattr(error, "sqlite_errorname", "")
    if name == "SQLITE_NOTADB":
        return InputError(_NOT_A_GRADEBOOK, path)
    if name.startswith("SQLITE_CORRUPT"):
        return InputError(f"this gradebook is damaged ({error}). Restore a copy of it.", path)
    if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return InputError(f"{error}. Check that it is a file that you may write to.", path)
    return GraderError(
        f"{path}: {error}. What was saved before is intact; mend that and run the command again."
    )
