import pytest

from grader.gradebook import open_book
from tests.gradebook.classes import Class


@pytest.fixture
def hw(tmp_path, tiny_course):
    with open_book(tmp_path / "gradebook.sqlite", ".", create=True) as book:
        book.db.execute("PRAGMA synchronous = OFF")
        yield Class(book, tiny_course, tmp_path)
