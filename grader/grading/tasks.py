"""What a worker is told: the job once, then one task at a time."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from grader.results import Item, TopicResult


class Job(Struct, frozen=True, kw_only=True):
    course: str  # its folder
    topics: tuple[str, ...]
    confine: bool
    hidden: tuple[str, ...] = ()  # more folders that student code must not read
    staff: bool = True  # whether hidden checks run and graded questions are marked
    popular: tuple[str, ...] = ()  # libraries that are worth importing ahead of student code
    editions: dict[str, str] = {}  # `Topic.edition`, by topic


class FirstFailure(Struct, frozen=True, kw_only=True):
    """Ask only whether any check fails: the result holds the first such item, or none."""

    lead: str | None = None  # the function whose checks to try first
    cpu_seconds: float | None = None  # in place of the course's limit


class Task(Struct, frozen=True, kw_only=True):
    """One topic of one submission. Its result depends on nothing but this and the course."""

    topic: str
    files: dict[str, str]
    part: Literal["all", "code", "answers"] = "all"
    student: str | None = None
    seed: int | None = None  # in place of the course's
    only: str | None = None  # judge just this function
    probe: FirstFailure | None = None
    # From an earlier run on these files: the items of unchanged checks, and the others' functions.
    earlier: tuple[Item, ...] = ()
    changed_functions: tuple[str, ...] = ()


GradeTask = Callable[[Task], TopicResult]
