"""Worker processes, and a local pool of them. A worker that dies is replaced."""

import os
import subprocess
import sys
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from queue import SimpleQueue

import msgspec
from msgspec.structs import replace

from grader.errors import GraderError, InputError
from grader.grading.frames import Reply, receive, send
from grader.grading.tasks import Job, Task
from grader.locations import PACKAGE
from grader.results import TopicResult

_ATTEMPTS = 3
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL")
# The worker must be this very package, wherever the coordinator found it.
_START = (
    "import sys, runpy; sys.path.append(sys.argv[1]);"
    " runpy.run_module('grader.grading.serve', run_name='__main__')"
)

Results = Generator[tuple[int, TopicResult], None, None]


class Worker:
    """One process that grades a job's tasks, one at a time."""

    def __init__(self, job: Job, core: int | None = None) -> None:
        self._job = job
        self._core = core
        self._process: subprocess.Popen[bytes] | None = None
        self._abandoned = False

    def grade(self, task: Task) -> TopicResult:
        """The task's result. If it kills worker after worker, every item is a grader error."""
        for _ in range(_ATTEMPTS):
            if (reply := self._ask(task)).result:
                return reply.result
        blank = self._ask(Task(topic=task.topic, files={})).result
        if blank is None:
            raise GraderError(f"grading failed: {reply.failure}. Results so far are saved.")
        message = f"Grading failed {_ATTEMPTS} times: {reply.failure}."
        items = (replace(item, status="grader_error", message=message) for item in blank.items)
        return replace(blank, items=tuple(items))

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError):
                process.communicate()  # closing its input is what stops it

    def abandon(self) -> None:
        """From another thread: stop now, even in the middle of a task."""
        self._abandoned = True
        if process := self._process:
            process.kill()

    def _ask(self, task: Task) -> Reply:
        if self._abandoned:
            raise GraderError("grading was stopped.")
        fresh = self._process is None
        process = self._process = self._process or _start(self._core)
        assert process.stdin and process.stdout
        with suppress(OSError):  # it may have left a reason before it went
            if fresh:
                send(process.stdin, self._job)
            send(process.stdin, task)
        data = receive(process.stdout)
        reply = msgspec.msgpack.decode(data, type=Reply) if data else None
        if reply and reply.result:
            return reply
        self.close()
        if reply and reply.input_error:
            raise InputError(reply.input_error)
        return reply or Reply(failure=f"the worker ended with status {process.returncode}")


def _start(core: int | None) -> "subprocess.Popen[bytes]":
    environment = os.environ | {f"{name}_NUM_THREADS": "1" for name in _ONE_THREAD}
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _START, str(PACKAGE.parent)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment | {"PYTHONHASHSEED": "0"},  # a check that walks a set walks it alike
    )
    if core is not None and sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(process.pid, {core})
    return process


def _pool(job: Job, jobs: int | None, most: int) -> list[Worker]:
    linux = sys.platform == "linux"
    cores = sorted(os.sched_getaffinity(0) if linux else range(os.cpu_count() or 1))
    size = min(jobs or len(cores), most)
    # A worker and its sandbox take turns, and waking each other across cores is slow. With fewer
    # workers than cores, the system is better left to choose the idle ones.
    if size == len(cores):
        return [Worker(job, core) for core in cores]
    return [Worker(job) for _ in range(size)]


def grade_locally(job: Job, tasks: Sequence[Task], jobs: int | None = None) -> Results:
    """Yield each task's position and result as it finishes."""
    workers = _pool(job, jobs, len(tasks))
    waiting = enumerate(tasks)
    taking = threading.Lock()
    finished: SimpleQueue[tuple[int, TopicResult] | BaseException] = SimpleQueue()

    def take() -> tuple[int, Task] | None:
        with taking:
            return next(waiting, None)

    def drive(worker: Worker) -> None:
        try:
            for position, task in iter(take, None):
                finished.put((position, worker.grade(task)))
        except BaseException as error:
            finished.put(error)
        finally:
            worker.close()

    threads = [threading.Thread(target=drive, args=(worker,), daemon=True) for worker in workers]
    for thread in threads:
        thread.start()
    try:
        for _ in tasks:
            outcome = finished.get()
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome
    except BaseException:
        for worker in workers:
            worker.abandon()
        raise
    finally:
        for thread in threads:
            thread.join()
