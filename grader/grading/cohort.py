"""Grades a class: reuses what is cached, and saves the rest as it finishes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.course import Course, Topic, require_libraries
from grader.errors import InputError
from grader.grading.cache import CachedResult, open_cache, worth_saving
from grader.grading.keys import OTHER_CHECKS, check_digests, task_key, topic_digests
from grader.grading.libraries import popular_libraries
from grader.grading.tasks import Job, Task
from grader.grading.workers import LocalPool, Pool
from grader.results import Item, StudentResult, TopicResult, combine
from grader.submission import Submission


class Graded(Struct, frozen=True):
    results: list[StudentResult]  # in the order of the submissions
    fresh: int  # topics of submissions that were graded in this run
    reused: int  # and those whose saved result still held


def confinement_problem() -> str | None:
    """Why student code cannot be confined on this machine, or None if it can."""
    from grader import sandbox

    return sandbox.confinement_problem()


def grade_class(
    course: Course,
    topics: Sequence[Topic],
    submissions: Sequence[Submission],
    *,
    cache: Path,
    jobs: int | None = None,
    scheduler: str | None = None,
    confine: bool = True,
    hidden: Sequence[Path] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Graded:
    require_solutions(topics)
    require_libraries(topics)
    digests = {topic.id: topic_digests(course, topic, confine) for topic in topics}
    checks = {topic.id: check_digests(topic) for topic in topics}
    tasks: dict[str, Task] = {}  # identical work is graded once

    def keys_of(submission: Submission, topic: Topic) -> list[str]:
        own = {task_key(digests[topic.id], task): task for task in _tasks(submission, topic)}
        tasks.update(own)
        return list(own)

    def checks_of(task: Task) -> dict[str, str]:
        return checks[task.topic] if task.part == "code" else {}

    keys = [[keys_of(submission, topic) for topic in topics] for submission in submissions]
    done: dict[str, TopicResult] = {}
    with open_cache(cache) as saved:
        waiting: dict[str, Task] = {}
        # Like tasks go together, so that each worker loads and remembers less.
        for key, task in sorted(tasks.items(), key=lambda pair: (pair[1].part, pair[1].topic)):
            entry = saved.get(key)
            if entry and entry.whole and list(entry.checks.items()) == [*checks_of(task).items()]:
                done[key] = entry.result
            else:
                waiting[key] = _resumed(task, entry, checks_of(task))
        reused = sum(all(key in done for key in parts) for own in keys for parts in own)

        def grade(pool: Pool, batch: dict[str, Task], *, alone: bool) -> None:
            order = list(batch)
            with closing(pool.map(list(batch.values()), alone=alone)) as results:
                for position, result in results:
                    key = order[position]
                    saved.put(key, worth_saving(result, checks_of(tasks[key])))
                    done[key] = result
                    progress(len(done), len(tasks))
            saved.save()

        if waiting:
            progress(len(done), len(tasks))
            needed = {task.topic for task in waiting.values()}
            job = Job(
                course=str(course.root),
                topics=tuple(sorted(needed)),
                confine=confine,
                hidden=tuple(str(path.resolve()) for path in hidden),
                popular=popular_libraries(waiting.values()),
                editions={topic.id: topic.edition for topic in topics},
            )
            with _open_pool(job, jobs, scheduler) as pool:
                grade(pool, waiting, alone=False)
                # A busy machine slows code down, so a timeout counts only if it happens alone too.
                slow = (key for key in waiting if _timed_out(done[key]))
                again = {k: _resumed(tasks[k], saved.get(k), checks_of(tasks[k])) for k in slow}
                grade(pool, again, alone=True)

    combined = [
        combine(submission.id, [done[key] for parts in own for key in parts], submission.name)
        for submission, own in zip(submissions, keys, strict=True)
    ]
    return Graded(combined, len(submissions) * len(topics) - reused, reused)


def require_solutions(topics: Sequence[Topic]) -> None:
    for topic in topics:
        if not topic.reference.is_file():
            raise InputError(
                "no such file, so this is a students' copy of the course. Give --course the"
                " staff's copy, or use `grade check`.",
                topic.reference,
            )


def _tasks(submission: Submission, topic: Topic) -> tuple[Task, Task]:
    """The code and the worksheet, which are graded and saved apart."""
    files, sheet = dict(submission.work.get(topic.id, {})), topic.worksheet.name
    answers = {sheet: files.pop(sheet)} if sheet in files else {}
    # Only a worksheet's variant depends on who wrote it.
    student = submission.id if answers else None
    return (
        Task(topic=topic.id, files=files, part="code"),
        Task(topic=topic.id, files=answers, part="answers", student=student),
    )


def _resumed(task: Task, entry: CachedResult | None, checks: dict[str, str]) -> Task:
    """The task with those of its saved items whose checks are unchanged."""
    if entry is None or task.part != "code":
        return task

    def holds(item: Item) -> bool:
        name = item.id if item.id in entry.checks else OTHER_CHECKS
        return entry.checks[name] == checks.get(name)

    items = entry.result.items
    changed = {item.function or "" for item in items if not holds(item)}
    return replace(task, earlier=tuple(filter(holds, items)), changed_functions=tuple(changed))


def _timed_out(result: TopicResult) -> bool:
    return any(item.fault == "timed_out" for item in result.items)


def _open_pool(job: Job, jobs: int | None, scheduler: str | None) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return closing(LocalPool(job, jobs))
    from grader.grading.cluster import open_cluster

    return open_cluster(job, scheduler)
