"""`grader.check`: runs the checks of `grade check`, and returns a report that notebooks render."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.course import Topic
from grader.errors import InputError, did_you_mean
from grader.text import read_text
from grader.workspace.checker import CheckRun, with_checker, worth_running
from grader.workspace.definitions import names_bound, source_of
from grader.workspace.feedback import feedback_rows
from grader.workspace.figures import painter
from grader.workspace.location import Workspace, open_workspace
from grader.workspace.progress import remember
from grader.workspace.rows import as_text, listed
from grader.workspace.work import Snapshot, TopicWork, read_work


class CheckReport:
    """What a check found. It prints as text, and a notebook renders it with its figures."""

    def __init__(self, outcome: CheckRun, focus: Sequence[str] = ()) -> None:
        self._outcome = outcome
        self._focus = focus  # the definitions that were passed, whose checks alone are rendered
        self._text = as_text(feedback_rows(outcome))

    @property
    def passed(self) -> bool:
        """Whether `grade check` would exit with 0."""
        return self._outcome.exit_status == 0

    def to_dict(self) -> dict[str, Any]:
        """The results, with the keys that `grade check --json` prints."""
        return msgspec.json.decode(msgspec.json.encode(self._outcome.result), type=dict[str, Any])

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html

    @cached_property
    def _html(self) -> str:
        from grader.reports import function_fragment, result_fragment

        if focused := [i for i in self._outcome.result.items if i.function in self._focus]:
            return function_fragment(self._outcome.checked[0].topic, focused)
        course, checked = self._outcome.workspace.course, self._outcome.checked
        with painter(course) as paint:
            figures = paint([one.work for one in checked])
        topics = [one.topic for one in checked]
        return result_fragment(course, topics, self._outcome.result, figures)


def check_here(
    topic_id: str | None,
    functions: Sequence[Callable[..., object]],
    folder: str | PathLike[str] | None,
    course: str | PathLike[str] | None,
) -> CheckReport:
    if not isinstance(topic_id, str | None):
        raise InputError('name the topic first, as in `grader.check("TOPIC", my_function)`.')
    workspace = open_workspace(Path(folder) if folder else None, Path(course) if course else None)
    topics = workspace.chosen([topic_id] if topic_id else [])
    if functions and not topics:
        raise InputError("name the topic that these functions belong to.")
    reading = _with(functions, workspace, topics[0]) if functions else read_work(workspace, topics)
    works = reading.works if topics else worth_running(reading.works)
    needed = [work.topic for work in works]
    checked = with_checker(workspace, needed, lambda check: tuple(map(check, works)))
    if not functions:
        remember(workspace, checked)
    unstarted = tuple(work.topic for work in reading.works if work not in works)
    focus = [function.__name__ for function in functions]
    return CheckReport(CheckRun(workspace, checked, unstarted, reading.warnings), focus)


def _with(
    functions: Sequence[Callable[..., object]], workspace: Workspace, topic: Topic
) -> Snapshot:
    """The saved work, or else the stub, with these functions and classes defined after it."""
    stub = read_text(topic.stub)
    expected = re.findall(r"^(?:def|class) (\w+)", stub, re.MULTILINE)
    names = [getattr(function, "__name__", type(function).__name__) for function in functions]
    for name in names:
        if name not in expected:
            fix = did_you_mean(name, expected) or f" It has {listed(expected, 20)}."
            raise InputError(f"`{topic.id}` has no function or class `{name}`.{fix}")
    if topic in workspace.present():
        reading = read_work(workspace, [topic])
    else:
        reading = Snapshot((TopicWork(topic, {}, started=True),), (), ())
    [work] = reading.works
    saved = work.files.get(topic.stub.name, stub)
    if names_bound(saved) is None:  # a syntax error there says nothing about these definitions
        saved = stub
    code = f"{saved}\n\n{source_of(functions, names_bound(saved) or ())}"
    work = replace(work, files={**work.files, topic.stub.name: code}, started=True)
    note = (
        f"{listed(f'`{name}`' for name in names)} came from this session. `grade submit` hands in"
        f" saved files only: {topic.stub.name}, or a notebook called {topic.id}.ipynb."
    )
    return replace(reading, works=(work,), warnings=(*reading.warnings, note))
