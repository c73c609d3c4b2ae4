from pathlib import Path

import click

from grader.cli.options import course_option
from grader.cli.staff import folder_argument, gradebook_option, report_standings, say
from grader.errors import InputError


@click.command()
@folder_argument
@course_option
@gradebook_option
def command(out: Path, course_folder: Path | None, gradebook: Path | None) -> None:
    """Write the reports and grades again from the gradebook."""
    from grader.pipeline import open_assignment, publish

    with open_assignment(out, gradebook, say=say) as assignment:
        current = publish(assignment, assignment.course(course_folder))
    if not current.people.ids:
        raise InputError("nothing is graded here yet. Use `grade run` first.", out)
    report_standings(current, out)
