from pathlib import Path

import click

from grader.cli.options import course_option, jobs_option, topic_option
from grader.cli.progress import progress_bar
from grader.cli.staff import gradebook_option, report_run, say
from grader.errors import InputError


@click.command()
@click.argument("submissions", type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The assignment's folder, for its gradebook, reports and grades.",
)
@topic_option
@course_option
@gradebook_option
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
@click.option("--unconfined", is_flag=True, help="Let students' code run with your own rights.")
def command(
    submissions: Path,
    out: Path,
    topic_ids: tuple[str, ...],
    course_folder: Path | None,
    gradebook: Path | None,
    jobs: int | None,
    scheduler: str | None,
    unconfined: bool,
) -> None:
    """Grade a folder of submissions, or an LMS's download.

    Run it again after a newer download, a mended check or an interruption: only what changed is
    graded, and students from earlier downloads are kept.
    """
    from grader.grading import confinement_problem
    from grader.pipeline import run_class

    if not (unconfined or scheduler) and (problem := confinement_problem()):
        raise InputError(
            f"students' code cannot be confined here: {problem.rstrip('.')}. It could read the "
            "solutions and other students' work, change your files and use the network. Grade on "
            "Linux, or accept that risk with --unconfined, best in a throwaway virtual machine."
        )
    with progress_bar("Grading") as progress:
        outcome = run_class(
            submissions,
            out,
            course_folder=course_folder,
            topic_ids=topic_ids,
            gradebook=gradebook,
            jobs=jobs,
            scheduler=scheduler,
            confine=not unconfined,
            progress=progress,
            say=say,
        )
    report_run(outcome)
