"""One SQLite file with every attempt, its marks, and what the staff decided."""

from grader.gradebook.book import Book, open_book
from grader.gradebook.model import Adjustment, Decision, LastRun, Move, Penalty, Settings
from grader.gradebook.people import People, Student, Work, identify
from grader.gradebook.recording import Arrivals, record_download, record_marks
from grader.gradebook.standing import Standing, Standings, standings

__all__ = [
    "Adjustment",
    "Arrivals",
    "Book",
    "Decision",
    "LastRun",
    "Move",
    "Penalty",
    "People",
    "Settings",
    "Standing",
    "Standings",
    "Student",
    "Work",
    "identify",
    "open_book",
    "record_download",
    "record_marks",
    "standings",
]
