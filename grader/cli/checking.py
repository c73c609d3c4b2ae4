"""Runs `grade check` once, or on every save, and presents what it finds."""

import importlib
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

import click

from grader.cli import screen
from grader.course import Topic
from grader.workspace import Workspace
from grader.workspace.checking import Check, Outcome, with_checker, worth_running
from grader.workspace.feedback import feedback
from grader.workspace.figures import painter, write_page
from grader.workspace.progress import remember
from grader.workspace.reading import Reading, Work, read_work
from grader.workspace.rows import Row
from grader.workspace.state import as_json
from grader.workspace.watching import changes


@dataclass(frozen=True)
class View:
    watch: bool
    verbose: bool
    as_json: bool
    page: Path | None


def run_check(workspace: Workspace, topics: Sequence[Topic], view: View) -> int:
    """The exit status."""
    reading = read_work(workspace, topics)
    first = list(reading.works) if topics or view.as_json else worth_running(reading.works)

    with painter(workspace.course) if view.page else nullcontext() as paint:

        def one_round(check: Check, reading: Reading, works: Sequence[Work]) -> Outcome:
            checked = tuple(map(check, works))
            remember(workspace, checked)
            unstarted = tuple(work.topic for work in reading.works if work not in works)
            outcome = Outcome(workspace, checked, unstarted, reading.warnings)
            _present(outcome, view)
            if view.page and paint:
                write_page(view.page, outcome, paint(works))
                screen.show([Row(view.page.as_uri(), "strong", label="Page:")], err=view.as_json)
            if view.watch:
                waiting = f"Checked at {time.strftime('%X')}. Save to check again; Ctrl-C stops."
                screen.show([Row(), Row(waiting, "quiet"), Row()])
            return outcome

        def in_session(check: Check) -> int:
            outcome = one_round(check, reading, first)
            if not view.watch:
                return outcome.exit_status
            with suppress(KeyboardInterrupt):
                # While the student reads, so that the first formula is answered as soon as code is.
                importlib.import_module("grader.questions.derivations")
                for changed in changes(workspace, reading, _complain):
                    one_round(check, changed, changed.works)
            return 0

        needed = reading.works if view.watch else first
        return with_checker(workspace, [work.topic for work in needed], in_session)


def _present(outcome: Outcome, view: View) -> None:
    if view.as_json:
        click.echo(as_json(outcome.result), nl=False)
        return
    rows = feedback(outcome, verbose=view.verbose)
    if view.watch:
        screen.clear()
    screen.show(rows)


def _complain(problem: str) -> None:
    screen.show([Row(problem, "warning", label="Warning:")])
