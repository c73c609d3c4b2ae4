"""Grades one topic of one submission, in this process, with the code in a sandbox."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from grader import sandbox
from grader.course import Course, Topic, import_names, provided_files, require_libraries
from grader.grading.answers import answer_marker
from grader.grading.helpers import own_code
from grader.grading.tasks import GradeTask, Task
from grader.results import Item, TopicResult

if TYPE_CHECKING:
    from grader.checks.engine import Judge

T = TypeVar("T")


def with_grader(
    course: Course,
    topics: Sequence[Topic],
    body: Callable[[GradeTask], T],
    *,
    staff: bool,
    confine: bool,
    hidden: Sequence[Path] = (),
    popular: Sequence[str] = (),
) -> T:
    """Call `body` with a function that grades tasks. pytest owns the loop, hence the callback."""
    secret = [course.root / "solutions", course.root / "exercises", *hidden]
    require_libraries(topics)
    with sandbox.Sandbox(
        confine=confine, hidden=secret, libraries=import_names(topics), popular=popular
    ) as box:
        # Only now, so that the warm process imports numpy while this one imports pytest.
        from grader.checks.engine import Judge, Suite, beside, with_suite

        mark_answers = answer_marker(topics, staff=staff)
        provided = {topic.id: provided_files(topic) for topic in topics}
        # A failure may come from an imported topic's code, which only that topic's checks can tell.
        imported = [other for topic in topics for other in topic.imports]
        judged = list({topic.id: topic for topic in (*imported, *topics)}.values())

        def in_session(suite: Suite) -> T:
            judges = {topic.id: Judge(topic, suite, course.limits, staff=staff) for topic in judged}

            def grade(task: Task) -> TopicResult:
                if task.part == "answers":
                    return mark_answers(task)
                with beside(provided[task.topic]):
                    code = _grade_code(course, judges, box, task, provided[task.topic])
                if task.probe or task.only or task.part == "code":
                    return code
                answers = mark_answers(task)
                warnings = code.warnings + answers.warnings
                return replace(code, items=code.items + answers.items, warnings=warnings)

            return body(grade)

        return with_suite(course, judged, in_session, hidden=staff)


def _grade_code(
    course: Course,
    judges: Mapping[str, "Judge"],
    box: sandbox.Sandbox,
    task: Task,
    provided: Mapping[str, Path],
) -> TopicResult:
    from grader.checks.engine import Earlier, Examination

    judge = judges[task.topic]
    if not judge.checks or f"{task.topic}.py" not in task.files:
        return TopicResult(topic=task.topic, items=tuple(judge.not_handed_in()))
    code, replaced = own_code(task.files, provided)
    seed = course.seed if task.seed is None else task.seed
    limits = sandbox.CallLimits(
        cpu_seconds=course.limits.cpu_seconds, memory_mb=course.limits.memory_mb
    )

    def fails(function: str, home: str) -> bool:
        with box.open(code, home, limits, judge.topic.forbidden, provided) as other:
            return judges[home].fails(function, other, seed)

    borrowed = {
        name: partial(fails, name, home.id)
        for name, home in judge.borrowed.items()
        if home.stub.name in code and not task.only
    }
    items: list[Item]
    box.prove()
    with box.open(code, task.topic, limits, judge.topic.forbidden, provided) as program:
        if task.probe:
            items = judge.first_failure(program, seed, task.probe.lead, task.probe.cpu_seconds)
        else:
            earlier = Earlier(task.earlier, task.changed_functions)
            items = Examination(judge, program, code, seed, borrowed).items(task.only, earlier)
        warnings = (*replaced, *program.warnings)
    return TopicResult(
        topic=task.topic, items=tuple(items), warnings=warnings, isolation=box.isolation
    )
