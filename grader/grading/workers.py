"""Worker processes, and a local pool of them. A worker that dies is replaced."""

import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import pairwise
from queue import SimpleQueue
from typing import Protocol

import msgspec

from grader.errors import GraderError, InputError
from grader.grading.answers import WORKSHEET_OVERRAN, held
from grader.grading.messages import Reply, receive, send
from grader.grading.tasks import Job, Task
from grader.locations import PACKAGE
from grader.results import TopicResult

_ATTEMPTS = 3
# Checks work on small arrays, and idle BLAS threads spin on cores that other processes need.
ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")}
# The worker must be this very package, wherever the coordinator found it.
_START = (
    "import sys, runpy; sys.path.append(sys.argv[1]);"
    " runpy.run_module('grader.grading.worker_main', run_name='__main__')"
)

Results = Generator[tuple[int, TopicResult], None, None]


class Worker:
    """One process that grades a job's tasks, one at a time."""

    def __init__(self, job: Job, core: int | None = None) -> None:
        self._job = job
        self.core = core
        self._process: subprocess.Popen[bytes] | None = None
        self._abandoned = False

    def grade(self, task: Task) -> TopicResult:
        """The task's result. If it kills worker after worker, every item is a grader error."""
        for _ in range(_ATTEMPTS):
            if (reply := self._ask(task)).result:
                return reply.result
            if reply.overran:
                break
        blank = self._ask(Task(topic=task.topic, files={}, part=task.part)).result
        if blank is None:
            raise GraderError(f"grading failed: {reply.failure}. Results so far are saved.")
        message = f"Grading failed {_ATTEMPTS} times: {reply.failure}."
        return held(blank, WORKSHEET_OVERRAN if reply.overran else message)

    def dismiss(self) -> None:
        """Tell it to stop, and do not wait."""
        if self._process and self._process.stdin:
            with suppress(OSError):
                self._process.stdin.close()

    def close(self) -> None:
        self.dismiss()
        if process := self._process:
            self._process = None
            assert process.stdout
            with process.stdout:
                process.stdout.read()
            process.wait()

    def abandon(self) -> None:
        """From another thread: stop now, even in the middle of a task."""
        self._abandoned = True
        if process := self._process:
            process.kill()

    def _ask(self, task: Task) -> Reply:
        if self._abandoned:
            raise GraderError("grading was stopped.")
        fresh = self._process is None
        process = self._process = self._process or _start(self.core)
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
        if reply and reply.fatal:
            raise GraderError(reply.fatal)
        if sys.platform != "win32" and process.returncode == -signal.SIGPROF:
            return Reply(overran=True)
        return reply or Reply(failure=f"the worker ended with status {process.returncode}")


def _start(core: int | None) -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _START, str(PACKAGE.parent), str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # The seed, so that a check that walks a set walks it alike.
        env=os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0"},
    )
    if core is not None and sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(process.pid, {core})
    return process


class Pool(Protocol):
    def map(self, tasks: Sequence[Task], *, alone: bool = False) -> Results:
        """Yield each task's position and result as it finishes. `alone`: one task at a time."""


def usable_cores() -> list[int]:
    linux = sys.platform == "linux"
    return sorted(os.sched_getaffinity(0) if linux else range(os.cpu_count() or 1))


class LocalPool:
    """A worker for each core, each started when it first has a task."""

    def __init__(self, job: Job, jobs: int | None) -> None:
        cores = usable_cores()
        size = jobs or len(cores)
        # A worker and its sandbox take turns, and waking each other across cores is slow. With
        # fewer workers than cores, the system is better left to choose the idle ones.
        self._workers = [Worker(job, cores[n] if size == len(cores) else None) for n in range(size)]
        # A worker ends with the thread that started it, so these last as long as the pool.
        self._threads = ThreadPoolExecutor(size)

    def map(self, tasks: Sequence[Task], *, alone: bool = False) -> Results:
        workers = self._workers[-1:] if alone else self._workers[: len(tasks)]
        if len(workers) < len(self._workers):
            for worker in workers:
                worker.core = None
        shares = _Shares(len(tasks), len(workers))
        finished: SimpleQueue[tuple[int, TopicResult] | BaseException] = SimpleQueue()

        def drive(number: int, worker: Worker) -> None:
            try:
                while (position := shares.take(number)) is not None:
                    finished.put((position, worker.grade(tasks[position])))
            except BaseException as error:
                finished.put(error)

        try:
            for number, worker in enumerate(workers):
                self._threads.submit(drive, number, worker)
            for _ in tasks:
                outcome = finished.get()
                if isinstance(outcome, BaseException):
                    raise outcome
                yield outcome
        except BaseException:
            for worker in self._workers:
                worker.abandon()
            self._threads.shutdown()
            raise

    def close(self) -> None:
        for worker in self._workers:
            worker.dismiss()
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()


class _Shares:
    """Gives each worker a stretch of neighbouring tasks, and then the end of the longest left."""

    def __init__(self, tasks: int, workers: int) -> None:
        ends = [tasks * number // max(workers, 1) for number in range(workers + 1)]
        self._left = [deque(range(start, end)) for start, end in pairwise(ends)]
        self._taking = threading.Lock()

    def take(self, worker: int) -> int | None:
        with self._taking:
            if own := self._left[worker]:
                return own.popleft()
            longest = max(self._left, key=len)
            return longest.pop() if longest else None


def grade_locally(job: Job, tasks: Sequence[Task], jobs: int | None = None) -> Results:
    """Yield each task's position and result as it finishes."""
    with closing(LocalPool(job, jobs)) as pool:
        yield from pool.map(tasks)
