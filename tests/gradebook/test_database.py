import sqlite3
from contextlib import closing

import pytest

from grader.errors import GraderError, InputError
from grader.gradebook import open_book
from tests.gradebook.classes import handed_in


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statement)


def newer(path):
    with open_book(path, ".", create=True):
        pass
    execute(path, "PRAGMA user_version = 99")


def truncated(path):
    with open_book(path, ".", create=True):
        pass
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (newer, "a newer mlgrade wrote this gradebook .schema 99"),
        (truncated, "damaged"),
        (lambda path: path.write_text("id,score\n" * 50), "not an mlgrade gradebook"),
        (lambda path: path.write_text("x"), "not an mlgrade gradebook"),
        (lambda path: execute(path, "CREATE TABLE grade (id)"), "not an mlgrade gradebook"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(tmp_path, make, message):
    path = tmp_path / "gradebook.sqlite"
    make(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message), open_book(path, ".", create=True):
        pass
    assert path.read_bytes() == before


def test_a_full_disk_loses_nothing_that_was_saved(hw):
    hw.run(handed_in("a"))
    big = handed_in("a", words="1 1" + " " * 10**5)
    with pytest.raises(GraderError, match="full"), open_book(hw.book.path, ".") as book:
        book.db.execute("PRAGMA max_page_count = 1")
        type(hw)(book, hw.course, hw.folder).run(handed_in("b"), big)
    assert hw.grades == {"a": 10}


def test_assignments_in_one_file_do_not_mix(hw):
    hw.run(handed_in("a"))
    hw.adjust("a", "add", value=1)
    with open_book(hw.book.path, "hw2", create=True) as book:
        other = type(hw)(book, hw.course, hw.folder)
        assert other.run(handed_in("a", words="0 0"), handed_in("b")) == {"a": 5, "b": 10}
    assert hw.grades == {"a": 11}


def test_a_path_that_is_not_unicode_is_named(hw):
    with pytest.raises(InputError, match="Rename it"), open_book(hw.book.path, ".") as book:
        type(hw)(book, hw.course, hw.folder).run(handed_in("a"), source="caf\udce9.zip")


def test_students_text_stays_text(hw):
    student = "a'); DROP TABLE attempt; --"
    assert hw.run(handed_in(student, name='"\0é')) == {student: 10}
    assert hw.standings.rows[0].student.name == '"\0é'
