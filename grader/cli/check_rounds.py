"""Runs `grade check` once, or on every save, and presents what it finds."""

import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

import click
from msgspec import Struct

from grader.cli import screen
from grader.course import Topic
from grader.workspace import (
    Checked,
    Checker,
    CheckRun,
    Snapshot,
    TextRow,
    TopicWork,
    Workspace,
    as_json,
    changes,
    feedback_rows,
    page_writer,
    read_work,
    remember,
    with_checker,
    worth_running,
)


class CheckOptions(Struct, frozen=True):
    watch: bool
    verbose: bool
    as_json: bool
    page: Path | None


def run_check(workspace: Workspace, topics: Sequence[Topic], options: CheckOptions) -> int:
    """Check the topics, or all that are started, and return the exit status."""
    snapshot = read_work(workspace, topics)
    first = list(snapshot.works) if topics or options.as_json else worth_running(snapshot.works)
    latest: dict[str, Checked] = {}
    page = options.page

    with page_writer(workspace, page, refresh=options.watch) if page else nullcontext() as write:

        def one_round(check: Checker, now: Snapshot, works: Sequence[TopicWork]) -> CheckRun:
            """Check `works`. The terminal shows those, and the page every topic checked so far."""
            checked = tuple(map(check, works))
            remember(workspace, checked)
            latest.update((one.topic.id, one) for one in checked)
            unstarted = tuple(work.topic for work in now.works if work.topic.id not in latest)
            run = CheckRun(workspace, checked, unstarted, now.warnings)
            _present(run, options)
            if page and write:
                whole = tuple(latest[w.topic.id] for w in now.works if w.topic.id in latest)
                write(CheckRun(workspace, whole, unstarted, now.warnings))
                screen.show([TextRow(page.as_uri(), "strong", label="Page:")], err=options.as_json)
            if options.watch:
                waiting = f"Checked at {time.strftime('%X')}. Save to check again; Ctrl-C stops."
                screen.show([TextRow(), TextRow(waiting, "quiet"), TextRow()])
            return run

        def in_session(check: Checker) -> int:
            run = one_round(check, snapshot, first)
            if not options.watch:
                return run.exit_status
            with suppress(KeyboardInterrupt):
                # While the student reads, so that the first formula is answered as soon as code is.
                import grader.formulas  # noqa: F401

                for now, changed in changes(workspace, snapshot, _complain):
                    one_round(check, now, changed)
            return 0

        needed = snapshot.works if options.watch else first
        return with_checker(workspace, [work.topic for work in needed], in_session, first)


def _present(run: CheckRun, options: CheckOptions) -> None:
    if options.as_json:
        click.echo(as_json(run.result), nl=False)
        return
    rows = feedback_rows(run, verbose=options.verbose)
    if options.watch:
        screen.clear()
    screen.show(rows)


def _complain(problem: str) -> None:
    screen.show([TextRow(problem, "warning", label="Warning:")])
