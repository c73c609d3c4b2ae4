"""What reading a class's submissions yields."""

from collections.abc import Mapping

from msgspec import Struct

from grader.results import Notice
from grader.submission import Submission


class Intake(Struct, frozen=True):
    layout: str  # folders, single, canvas, moodle, blackboard, brightspace or gradescope
    submissions: tuple[Submission, ...]  # each student's latest attempt, by id
    earlier: tuple[Submission, ...]  # superseded attempts, by id and then oldest first
    notices: tuple[Notice, ...]
    # By student id, the topics left out of `work` because a file is corrupt, oversized or
    # ambiguous. They are ungraded, which is not zero.
    withheld: Mapping[str, frozenset[str]] = {}
    # By student id, what else the download calls them: an email, or the id before a roster's.
    aliases: Mapping[str, tuple[str, ...]] = {}
