"""Runs the course's public checks on a student's work."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader import sandbox
from grader.course import Topic
from grader.errors import GraderError
from grader.grading import GradeTask, Task, with_grader
from grader.results import UNSETTLED, Item, StudentResult, TopicResult, combine, for_student
from grader.workspace.location import Workspace
from grader.workspace.work import TopicWork
from grader.workspace.worksheet_marks import worksheet_marks

T = TypeVar("T")


class Checked(Struct, frozen=True):
    """One topic's results, fit for the student's eyes."""

    work: TopicWork
    result: StudentResult

    @property
    def topic(self) -> Topic:
        return self.work.topic

    @property
    def items(self) -> tuple[Item, ...]:
        return self.result.items

    @property
    def passed(self) -> bool:
        return not self.work.problem and all(item.status == "passed" for item in self.items)


class CheckRun(Struct, frozen=True):
    """All that one `grade check` found."""

    workspace: Workspace
    checked: tuple[Checked, ...]
    unstarted: tuple[Topic, ...] = ()  # still as handed out, so not worth running
    warnings: tuple[str, ...] = ()

    @property
    def result(self) -> StudentResult:
        parts = [
            TopicResult(
                topic=one.topic.id,
                items=one.items,
                warnings=(self.warnings if one is self.checked[0] else ()) + one.result.warnings,
                isolation=one.result.isolation,
            )
            for one in self.checked
        ]
        return combine(self.workspace.settings.student or self.workspace.root.name, parts)

    @property
    def exit_status(self) -> int:
        if any(item.status == "grader_error" for one in self.checked for item in one.items):
            return 3
        return int(bool(self.unstarted) or not all(one.passed for one in self.checked))


Checker = Callable[[TopicWork], Checked]


def with_checker(
    workspace: Workspace,
    topics: Sequence[Topic],
    body: Callable[[Checker], T],
    first: Sequence[TopicWork] = (),
) -> T:
    """Call `body` with a function that checks work on any of `topics`, as often as it likes.

    `first` is work that it is about to check, on which a start is made.
    """

    def in_session(grade: GradeTask) -> T:
        last_code: dict[str, tuple[Task, TopicResult]] = {}

        def graded_code(task: Task) -> TopicResult:
            """The last result again if the code is the same, so that an answer reruns no check."""
            before, result = last_code.get(task.topic, (None, None))
            if result is None or task != before or any(i.status in UNSETTLED for i in result.items):
                result = grade(task)
                last_code[task.topic] = task, result
            return result

        def check(work: TopicWork) -> Checked:
            topic = work.topic
            files = {n: text for n, text in work.files.items() if n != topic.worksheet.name}
            code = graded_code(Task(topic=topic.id, files=files, part="code"))
            answers = marks(work, grade)
            warnings = code.warnings + answers.warnings
            result = replace(code, items=code.items + answers.items, warnings=warnings)
            if work.problem:
                result = _held_back(result, work.problem)
            return Checked(work, for_student(combine(work.topic.id, [result])))

        return body(check)

    try:
        with worksheet_marks(workspace, first) as marks:
            course = workspace.course
            return with_grader(course, topics, in_session, staff=False, confine=can_confine())
    except sandbox.SandboxError as error:
        raise GraderError(str(error)) from error


def can_confine() -> bool:
    return sandbox.confinement_problem() is None


def worth_running(works: Sequence[TopicWork]) -> list[TopicWork]:
    """The topics that are started, or the first if none is, so that the check says how to begin."""
    return [work for work in works if work.started] or list(works[:1])


def _held_back(result: TopicResult, problem: str) -> TopicResult:
    items = tuple(replace(item, status="blocked", message=problem) for item in result.items)
    return replace(result, items=items)
