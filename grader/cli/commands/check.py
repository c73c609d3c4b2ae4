"""`grade check`: the public checks, on a student's own work."""

import atexit
import gc
import os
from pathlib import Path

import click

from grader.cli.options import course_option, topic_option, workspace_argument

_ALLOCATIONS_PER_COLLECTION = 200_000


@click.command("check")
@workspace_argument
@topic_option
@click.option("--watch", is_flag=True, help="Check again whenever you save. Ctrl-C stops.")
@click.option("-v", "--verbose", is_flag=True, help="Show every failure in full.")
@click.option("--html", is_flag=True, help="Also write a page with the lesson and a figure.")
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="Where that page goes."
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@course_option
def command(
    folder: Path | None,
    topic_ids: tuple[str, ...],
    watch: bool,
    verbose: bool,
    html: bool,
    out: Path | None,
    as_json: bool,
    course_folder: Path | None,
) -> None:
    """Check your work, and say what to do next.

    In a topic's folder this checks that topic, and elsewhere in a workspace all that you have
    started. The exit status is 0 if all passes, 1 if not, and 3 if the grader failed.
    """
    # Most of a check is importing. Collecting meanwhile, and at exit, frees next to nothing.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)
    from grader.cli.check_rounds import CheckOptions, run_check
    from grader.grading import ONE_THREAD
    from grader.workspace import open_workspace, page_path

    os.environ.update(ONE_THREAD)
    if watch and as_json:
        raise click.UsageError("--json prints one result, so it cannot go with --watch.")
    workspace = open_workspace(folder, course_folder)
    page = page_path(workspace, out) if html or out else None
    view = CheckOptions(watch=watch, verbose=verbose, as_json=as_json, page=page)
    raise SystemExit(run_check(workspace, workspace.chosen(topic_ids), view))
