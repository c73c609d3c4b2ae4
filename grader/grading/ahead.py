"""Marks worksheets on a second core while this process loads pytest, which takes about as long."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NoReturn

import msgspec

from grader.course import Course
from grader.grading.answers import answer_marker
from grader.grading.messages import receive, send
from grader.grading.tasks import Task
from grader.grading.workers import usable_cores
from grader.results import TopicResult


@contextmanager
def marking_ahead(
    course: Course, tasks: Sequence[Task]
) -> Iterator[Callable[[Task], TopicResult | None]]:
    """Yield a function that waits for the next task's marks, as a student may see them.

    It gives None if it has none, for whatever reason, and the caller then does the marking.
    """
    # A spawned process would spend the time saved on its imports. Forking is safe only like this.
    alone = sys.platform == "linux" and threading.active_count() == 1
    if not (tasks and alone and len(usable_cores()) > 1):
        yield lambda task: None
        return
    reading, writing = os.pipe()
    if not (child := os.fork()):
        os.close(reading)
        _mark(course, tasks, writing)
    os.close(writing)
    waiting = deque(tasks)

    def collect(task: Task) -> TopicResult | None:
        if not waiting or task != waiting[0]:
            return None
        waiting.popleft()
        data = receive(results)
        return msgspec.msgpack.decode(data, type=TopicResult) if data else None

    try:
        with os.fdopen(reading, "rb") as results:
            yield collect
    finally:
        with suppress(ProcessLookupError, ChildProcessError):  # where SIGCHLD is ignored
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _mark(course: Course, tasks: Sequence[Task], pipe: int) -> NoReturn:
    try:
        with os.fdopen(pipe, "wb") as results:
            mark = answer_marker([course.topic(task.topic) for task in tasks], staff=False)
            for task in tasks:
                send(results, mark(task))
    finally:
        os._exit(0)  # The parent meets any error again, and reports it.
