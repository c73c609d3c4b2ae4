"""A worker process: reads a job, then answers tasks until its input closes."""

import gc
import os
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import IO

import msgspec
from msgspec.structs import replace

from grader.course import load_course
from grader.errors import GraderError, InputError
from grader.grading.answers import WORKSHEET_SECONDS
from grader.grading.messages import Reply, receive, send
from grader.grading.tasks import GradeTask, Job, Task
from grader.grading.topic import with_grader
from grader.sandbox import SandboxError, confinement_problem, end_with_parent


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the coordinator decides what Ctrl-C means
    _follow(coordinator=int(sys.argv[2]))
    tasks, replies = _private_streams()
    try:
        if (data := receive(tasks)) is not None:
            _serve(msgspec.msgpack.decode(data, type=Job), tasks, replies)
    except InputError as error:
        send(replies, Reply(input_error=str(error)))
    except SandboxError as error:
        send(replies, Reply(fatal=str(error)))
    except BrokenPipeError:
        return
    except Exception as error:
        send(replies, Reply(failure=_describe(error)))


def _follow(coordinator: int) -> None:
    """End this process when the coordinator does, even in the middle of a task."""

    def watch() -> None:
        while os.getppid() == coordinator:
            time.sleep(0.2)
        os._exit(1)

    if sys.platform == "linux":
        end_with_parent()
        if os.getppid() != coordinator:
            os._exit(1)
    elif sys.platform != "win32":
        threading.Thread(target=watch, daemon=True).start()


def _end_after(cpu_seconds: float) -> None:
    """Have the system kill this process after `cpu_seconds`, even inside C code. 0 cancels."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def _private_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes off standard input and output, where a check's `print` would corrupt them."""
    tasks, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    os.close(nowhere)
    return tasks, replies


def _serve(job: Job, tasks: IO[bytes], replies: IO[bytes]) -> None:
    if job.confine and (problem := confinement_problem()):
        raise InputError(
            f"a worker cannot confine student code: {problem} Use another machine, or accept the"
            " risk with --unconfined."
        )

    def answer(grade: GradeTask) -> None:
        gc.freeze()  # spare the collector everything that was imported
        while (data := receive(tasks)) is not None:
            task = msgspec.msgpack.decode(data, type=Task)
            _end_after(1.5 * WORKSHEET_SECONDS if task.part == "answers" else 0)
            send(replies, Reply(grade(task)))

    course = load_course(Path(job.course))
    hidden = [Path(folder) for folder in job.hidden]
    topics = [
        replace(topic, edition=job.editions.get(topic.id, ""))
        for topic in course.select(job.topics)
    ]
    with_grader(
        course,
        topics,
        answer,
        staff=job.staff,
        confine=job.confine,
        hidden=hidden,
        popular=job.popular,
    )


def _describe(error: Exception) -> str:
    if isinstance(error, GraderError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"


if __name__ == "__main__":
    main()
    sys.stderr.flush()
    os._exit(0)  # unloading pytest and numpy takes longer than grading ten submissions
