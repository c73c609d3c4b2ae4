"""Finished results by key, saved one by one so that a stopped run resumes. Safe to delete."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from grader.errors import GraderError
from grader.results import TopicResult

# Another run might go differently, so results with these are never saved.
TRIED_AGAIN = ("timed_out", "grader_error")
_DAMAGED = ("SQLITE_NOTADB", "SQLITE_CORRUPT")
_DECODER = msgspec.msgpack.Decoder(TopicResult)


class Cache:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, key: str) -> TopicResult | None:
        row = self._connection.execute("SELECT result FROM results WHERE key = ?", [key]).fetchone()
        try:
            return _DECODER.decode(row[0]) if row else None
        except msgspec.DecodeError:
            return None

    def put(self, key: str, result: TopicResult) -> None:
        if not any(item.status in TRIED_AGAIN for item in result.items):
            data = msgspec.msgpack.encode(result)
            self._connection.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", [key, data])


@contextmanager
def open_cache(path: Path) -> Iterator[Cache]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(_connect_or_start_afresh(path)) as connection:
            yield Cache(connection)
    except sqlite3.Error as error:
        fix = "Delete it" if error.sqlite_errorname in _DAMAGED else "Free some disk space"
        raise GraderError(
            f"{path}: results cannot be saved ({error}). {fix} and run the same command again."
        ) from error


def _connect_or_start_afresh(path: Path) -> sqlite3.Connection:
    try:
        return _connect(path)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname not in _DAMAGED:
            raise
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    return _connect(path)


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=60, isolation_level=None)
    try:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            # SQLite does not wait its turn here, and the other command is making the same change.
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, result BLOB)")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
