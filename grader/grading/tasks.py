"""What a worker is told: the job once, then one task at a time."""

from msgspec import Struct


class Job(Struct, frozen=True, kw_only=True):
    course: str  # its folder
    topics: tuple[str, ...]
    confine: bool
    hidden: tuple[str, ...] = ()  # more folders that student code must not read
    staff: bool = True  # whether hidden checks run and graded questions are marked


class Probe(Struct, frozen=True, kw_only=True):
    """Ask only whether any check fails: the result holds the first such item, or none."""

    lead: str | None = None  # the function whose checks to try first
    cpu_seconds: float | None = None  # in place of the course's limit


class Task(Struct, frozen=True, kw_only=True):
    """One topic of one submission. Its result depends on nothing but this and the course."""

    topic: str
    files: dict[str, str]
    student: str | None = None
    seed: int | None = None  # in place of the course's
    only: str | None = None  # judge just this function
    probe: Probe | None = None
