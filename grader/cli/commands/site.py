from pathlib import Path

import click

from grader.cli.options import course_option, topic_option


@click.command()
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="Where to write."
)
@topic_option
@course_option
def command(out: Path, topic_ids: tuple[str, ...], course_folder: Path | None) -> None:
    """Write the lessons and questions as a static site.

    The site holds no solution, hidden check or graded key, and needs no server.
    """
    from grader.course import find_course
    from grader.reports import write_site

    course = find_course(course_folder)
    click.echo(f"Open {write_site(out, course, course.select(topic_ids))}")
